// Package store keeps what outlives a process, all of it under one cache folder.
//
// A [DB] is one SQLite file holding runs, sessions, the catalog, memories and
// small cached values. A [Cache] holds snapshots: immutable folders of source
// files, which need no SQLite. Any number of processes may share both, and a
// process may be killed at any moment without harming either.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"time"
)

// Options configures a [DB]. The zero value works.
type Options struct {
	// Warn is told when a damaged store was set aside. It must not use the DB.
	Warn func(message string)
	// MaxRuns is how many runs are kept. The default is 1,000.
	MaxRuns int
	// MaxSessions is how many sessions are kept. The default is 1,000.
	MaxSessions int
	// Now replaces the clock, for tests.
	Now func() time.Time
}

const (
	defaultMaxRuns     = 1000
	defaultMaxSessions = 1000
	// busyPatience is how long a call waits for other processes' writes.
	busyPatience = 30 * time.Second
)

// DB is the SQLite store. It is safe for concurrent use.
type DB struct {
	path string
	opts Options

	// turn is a mutex that a context can give up on. SQLite has one writer at a
	// time anyway, and queueing here is far cheaper than its sleep-and-retry.
	turn chan struct{}
	conn *conn // nil until first used
}

// New returns the store in cacheDir. It does no I/O: the file is opened, and
// made if need be, on first use.
func New(cacheDir string, opts Options) *DB {
	opts.MaxRuns = cmp.Or(max(opts.MaxRuns, 0), defaultMaxRuns)
	opts.MaxSessions = cmp.Or(max(opts.MaxSessions, 0), defaultMaxSessions)
	if opts.Now == nil {
		opts.Now = time.Now
	}
	if opts.Warn == nil {
		opts.Warn = func(string) {}
	}
	return &DB{path: filepath.Join(cacheDir, "store.db"), opts: opts, turn: make(chan struct{}, 1)}
}

// Path returns the name of the store's file.
func (db *DB) Path() string { return db.path }

// Check opens the store and reads all of it, so that damage is found now.
func (db *DB) Check(ctx context.Context) error {
	return db.do(ctx, func(c *conn) error {
		verdicts, err := query(c, func(r *sql.Rows, s *string) error { return r.Scan(s) }, `PRAGMA quick_check(1)`)
		if err == nil && verdicts[0] != "ok" {
			return errors.Join(errDamaged, errors.New(verdicts[0]))
		}
		return err
	})
}

// Close releases the file. A later call opens it again.
func (db *DB) Close() error {
	db.turn <- struct{}{}
	defer func() { <-db.turn }()
	if err := db.disconnect(); err != nil {
		return db.explain(err)
	}
	return nil
}

func (db *DB) disconnect() error {
	if db.conn == nil {
		return nil
	}
	c := db.conn
	db.conn = nil
	return c.close()
}

// do runs op, which must be safe to repeat: it runs again while another process
// holds the store, and once more on a new store if this one proves damaged.
func (db *DB) do(ctx context.Context, op func(*conn) error) error {
	select {
	case db.turn <- struct{}{}:
		defer func() { <-db.turn }()
	case <-ctx.Done():
		return db.explain(ctx.Err())
	}
	started, replaced := time.Now(), false
	for ctx.Err() == nil {
		err := db.connect(ctx)
		if err == nil {
			err = op(db.conn)
		}
		switch fault := faultOf(err); {
		case err == nil:
			return nil
		case fault == faultBusy && time.Since(started) < busyPatience:
			time.Sleep(time.Millisecond) // SQLite does not wait for every kind of lock
		case fault == faultDamaged && !replaced && db.conn != nil:
			replaced = true
			if err := db.replace(ctx, err); err != nil {
				return db.explain(err)
			}
		default:
			return db.explain(err)
		}
	}
	return db.explain(ctx.Err())
}

// doIfStored is do for an op that has nothing to find in a store not yet made.
// Looking something up then creates no file.
func (db *DB) doIfStored(ctx context.Context, op func(*conn) error) error {
	if _, err := os.Stat(db.path); errors.Is(err, os.ErrNotExist) && ctx.Err() == nil {
		return nil
	}
	return db.do(ctx, op)
}

// write is do within one transaction.
func (db *DB) write(ctx context.Context, op func(*conn) error) error {
	return db.do(ctx, func(c *conn) error { return c.transact(func() error { return op(c) }) })
}

func (db *DB) now() int64 { return db.opts.Now().UnixNano() }

func instant(nanos int64) time.Time { return time.Unix(0, nanos).UTC() }
