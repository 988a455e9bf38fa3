package index

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/mattn/go-sqlite3"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/cache/cachedir"
)

const (
	// lockPoll is how often a lock that another process holds is tried again.
	lockPoll = 10 * time.Millisecond
	// pageBytes suits rows that are mostly blobs of some kilobytes.
	pageBytes = "8192"
)

// database is an SQLite file that may be thrown away and made again. The file
// appears with its tables in place, so one that lacks them is damaged.
type database struct {
	stem   string // the path that the names of all its files start with
	path   string
	tables string
	inUse  *flock.Flock
	// scratch is the temporary folder that stands in for a read-only one, if any.
	scratch string

	mu   sync.Mutex
	pool *sql.DB
	file fs.FileInfo // of the file that pool is on
}

func openDatabase(ctx context.Context, dir, key, format, tables string) (*database, error) {
	if cachedir.ReadOnly(dir) {
		return openCopy(ctx, dir, key, format, tables)
	}
	return openInPlace(ctx, dir, key, format, tables)
}

// openCopy works on a temporary copy of a file in a read-only folder, because
// even a query may add to it.
func openCopy(ctx context.Context, dir, key, format, tables string) (*database, error) {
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

func openInPlace(ctx context.Context, dir, key, format, tables string) (*database, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	stem := filepath.Join(dir, key)
	d := &database{stem: stem, path: stem + "." + digest(format+tables) + ".db", tables: tables, inUse: flock.New(stem + ".lock")}
	if _, err := d.inUse.TryRLockContext(ctx, lockPoll); err != nil {
		return nil, err
	}
	now := time.Now()
	_ = os.Chtimes(d.inUse.Path(), now, now) // only tells pruning what was used last
	return d, nil
}

func (d *database) close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return errors.Join(d.disconnect(), d.inUse.Close(), os.RemoveAll(d.scratch))
}

func (d *database) disconnect() error {
	pool := d.pool
	if d.pool = nil; pool == nil {
		return nil
	}
	return pool.Close()
}

// connect returns a pool on the file that is there now, making it if need be.
// The caller holds d.mu.
func (d *database) connect(ctx context.Context) (*sql.DB, error) {
	file, err := os.Stat(d.path)
	if err == nil && d.pool != nil && os.SameFile(file, d.file) {
		return d.pool, nil
	}
	_ = d.disconnect() // the file that it was on is gone
	if errors.Is(err, fs.ErrNotExist) {
		file, err = d.create(ctx)
	}
	if err != nil {
		return nil, err
	}
	d.file = file
	d.pool, err = sql.Open("sqlite3", dataSource(d.path)+"?mode=rw&_busy_timeout=10000&_synchronous=NORMAL&_cache_size=-16000")
	return d.pool, err
}

func dataSource(path string) string {
	return "file:" + strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23").Replace(filepath.ToSlash(path))
}

func (d *database) create(ctx context.Context) (fs.FileInfo, error) {
	unlock, err := d.lock(ctx, ".create")
	if err != nil {
		return nil, err
	}
	defer unlock()
	if file, err := os.Stat(d.path); err == nil {
		return file, nil
	}
	draft := d.path + "-new"
	if err := removeAll(draft, draft+"-wal", draft+"-shm", d.path+"-wal", d.path+"-shm"); err != nil {
		return nil, err
	}
	pool, err := sql.Open("sqlite3", dataSource(draft)+"?_synchronous=OFF")
	if err != nil {
		return nil, err
	}
	_, err = pool.ExecContext(ctx, "PRAGMA page_size="+pageBytes+"; PRAGMA journal_mode=OFF;"+d.tables+"; PRAGMA journal_mode=WAL")
	if err := errors.Join(err, pool.Close()); err != nil {
		return nil, err
	}
	if err := os.Rename(draft, d.path); err != nil {
		return nil, err
	}
	return os.Stat(d.path)
}

// discard deletes the file that was found damaged, unless another has replaced it.
func (d *database) discard(ctx context.Context) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	unlock, err := d.lock(ctx, ".create")
	if err != nil {
		return err
	}
	defer unlock()
	file, err := os.Stat(d.path)
	damaged := err == nil && d.pool != nil && os.SameFile(file, d.file)
	if _ = d.disconnect(); !damaged {
		return nil
	}
	return removeAll(d.path)
}

// lock waits for an exclusive file lock. SQLite's own wait cannot be cancelled.
func (d *database) lock(ctx context.Context, suffix string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(d.stem), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(d.stem + suffix)
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// begin starts a transaction that its caller alone ends: one that watched ctx
// would cost a goroutine for every query.
func (d *database) begin(ctx context.Context) (*sql.Tx, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	pool, err := d.connect(ctx)
	if err != nil {
		return nil, err
	}
	return pool.BeginTx(context.WithoutCancel(ctx), nil)
}

// read runs fn on one unchanging state of the file.
func (d *database) read(ctx context.Context, fn func(*sql.Tx) error) error {
	tx, err := d.begin(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	return fn(tx)
}

// write runs fn as the only writer, and commits unless it fails.
func (d *database) write(ctx context.Context, fn func(*sql.Tx) error) error {
	unlock, err := d.lock(ctx, ".write")
	if err != nil {
		return err
	}
	defer unlock()
	return d.read(ctx, func(tx *sql.Tx) error {
		if err := fn(tx); err != nil {
			return err
		}
		return tx.Commit()
	})
}

func removeAll(paths ...string) error {
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func isDamage(err error) bool {
	if cause, ok := errors.AsType[sqlite3.Error](err); ok {
		return cause.Code == sqlite3.ErrCorrupt || cause.Code == sqlite3.ErrNotADB ||
			strings.HasPrefix(cause.Error(), "no such table") || strings.HasPrefix(cause.Error(), "unsupported file format")
	}
	return errors.Is(err, ErrDamaged)
}

func isDiskFault(err error) bool {
	if cause, ok := errors.AsType[sqlite3.Error](err); ok {
		return cause.Code == sqlite3.ErrFull || cause.Code == sqlite3.ErrIoErr || cause.Code == sqlite3.ErrReadonly ||
			cause.Code == sqlite3.ErrCantOpen || cause.Code == sqlite3.ErrPerm
	}
	_, known := errors.AsType[*searchdocs.Error](err)
	_, onPath := errors.AsType[*fs.PathError](err)
	return onPath && !known
}
