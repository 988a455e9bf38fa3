package sqlite

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/cache/cachedir"
)

// migrations are applied in the order of their names. SQLite's user_version
// counts those that a store has had.
//
//go:embed migrations/*.sql
var migrations embed.FS

// connect leaves db.conn on the file now at db.path, which is not the one
// opened before if that was deleted, or set aside by another process.
func (db *DB) connect(ctx context.Context) error {
	if db.unwritable != nil || db.conn != nil && db.conn.ready && db.conn.wasJustAt(db.path) {
		return nil
	}
	_ = db.disconnect() // nothing more is wanted of the old file
	lock, err := cachedir.Acquire(ctx, db.path+".lock", cachedir.Exclusive)
	if err != nil {
		return err
	}
	defer lock.Release()
	if db.conn, err = dial(db.path); err != nil {
		return err
	}
	if db.conn.session, err = db.conn.pool.Conn(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	if err := db.migrate(db.conn); err != nil {
		return err
	}
	db.conn.ready = true
	return nil
}

// migrate brings the store to today's format. A newer one is left untouched.
func (db *DB) migrate(c *Conn) error {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	versions, err := Query(c, ScanInt, `PRAGMA user_version`)
	if err != nil {
		return err
	}
	version := int(versions[0])
	switch {
	case version < 0:
		return fmt.Errorf("%w: its format is %d", cachedir.ErrDamaged, version)
	case version > len(names):
		return searchdocs.Errorf(searchdocs.TypeSession, searchdocs.CodeStoreTooNew,
			"%s was written by a newer searchdocs: its format is %d, and this version reads up to %d", db.path, version, len(names)).
			WithHint("Upgrade searchdocs, or set SEARCH_DOCS_CACHE_DIR to another folder.")
	}
	if _, err := c.session.ExecContext(context.Background(), `PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 8388608`); err != nil {
		return err
	}
	for i, name := range names[version:] {
		script, err := migrations.ReadFile(name)
		if err != nil {
			return err
		}
		err = c.transact(func() error {
			_, err := c.session.ExecContext(context.Background(), fmt.Sprintf("%s\nPRAGMA user_version = %d", script, version+i+1))
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// replace sets the damaged store aside, so that the next connect makes a new one.
func (db *DB) replace(ctx context.Context, damage error) error {
	lock, err := cachedir.Acquire(ctx, db.path+".lock", cachedir.Exclusive)
	if err != nil {
		return err
	}
	defer lock.Release()
	first := db.conn.isAt(db.path)
	_ = db.disconnect() // a damaged file may not close cleanly
	if !first {
		return nil // another process has replaced it
	}
	aside := filepath.Join(filepath.Dir(db.path), "store-damaged-"+db.opts.Now().UTC().Format("20060102T150405.000000000")+".db")
	// The log goes first: left behind by a kill, it would damage the new store.
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Rename(db.path+suffix, aside+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	db.opts.Warn(fmt.Sprintf("The store was damaged (%v) and has been set aside as %s. "+
		"Its runs, sessions and added catalog entries are not in the new one; cached sources are unharmed.", damage, aside))
	return nil
}
