package sqlite

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/cache/cachedir"
)

// useCopy goes on with a copy of the store in memory, because the file cannot be
// written. What the cache holds is then still found, and a run can save its checkpoints.
func (db *DB) useCopy(ctx context.Context, unwritable error) error {
	_ = db.disconnect()                           // nothing more is wanted of the file
	name := "file:/" + rand.Text() + "?vfs=memdb" // shared by this process's connections while one is open
	c, err := newConn(name)
	if err != nil {
		return err
	}
	if c.session, err = c.pool.Conn(context.WithoutCancel(ctx)); err == nil {
		err = copyInto(ctx, db.path, name)
	}
	if err == nil {
		err = db.migrate(c)
	}
	if err != nil {
		_ = c.close() // it holds nothing
		if cachedir.FaultOf(err) == cachedir.Unwritable {
			return searchdocs.Errorf(searchdocs.TypeSession, searchdocs.CodeDisk, "%s can be neither written nor read: %w", db.path, err).
				WithHint("It is made for its owner alone. Run as that user, let this one read it, or set SEARCH_DOCS_CACHE_DIR to another folder.")
		}
		return err
	}
	db.conn, db.unwritable = c, unwritable
	return nil
}

// copyInto copies the database at path, which it only reads, to an empty one.
func copyInto(ctx context.Context, path, target string) error {
	options := "mode=ro"
	if log, err := os.Stat(path + "-wal"); err != nil || log.Size() == 0 {
		options += "&immutable=1" // or SQLite would have to make the log, and its index
	}
	source, err := sql.Open("sqlite3", dataSource(path, options))
	if err != nil {
		return err
	}
	_, err = source.ExecContext(ctx, `VACUUM INTO ?`, target)
	return errors.Join(err, source.Close())
}

// WarnIfUnsaved says once, if the store is a copy in memory, that what was just saved will not last.
func (db *DB) WarnIfUnsaved(c *Conn) {
	if db.unwritable != nil && c.Due("unsaved", math.MaxInt) {
		db.opts.Warn("The cache " + filepath.Dir(db.path) + " is read-only, so runs and sessions last only as long as this process.")
	}
}

// openCopy works on a temporary copy of a file in a read-only folder, because
// even a query may add to it.
func openCopy(ctx context.Context, dir, key, format, tables string) (*Derived, error) {
	scratch, err := os.MkdirTemp("", "search-docs-index-")
	if err != nil {
		return nil, searchdocs.Errorf(searchdocs.TypeAST, searchdocs.CodeDisk, "the cache is read-only, and there is no temporary folder for an index: %w", err).
			WithHint("Set TMPDIR or SEARCH_DOCS_CACHE_DIR to a folder that you can write to.")
	}
	d, err := openInPlace(ctx, scratch, key, format, tables)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(scratch))
	}
	d.scratch = scratch
	original := filepath.Join(dir, filepath.Base(d.path))
	err = copyFile(original, d.path)
	if err == nil && disk.Exists(original+"-wal") {
		err = copyFile(original+"-wal", d.path+"-wal")
	}
	if err != nil {
		_ = removeAll(d.path) // it is made again
	}
	return d, nil
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
