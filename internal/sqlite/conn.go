package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	_ "github.com/mattn/go-sqlite3" // the driver
)

// Conn is one SQLite connection and its prepared statements. Statements take
// no context: each is short, and the driver starts a goroutine to watch one.
type Conn struct {
	pool       *sql.DB
	session    *sql.Conn
	statements map[string]*sql.Stmt
	file       fs.FileInfo    // which file was opened
	seen       time.Time      // when it was last found at its path
	ready      bool           // whether it has been migrated
	uses       map[string]int // by chore
}

// dial opens the file at path without reading it.
func dial(path string) (*Conn, error) {
	if err := createPrivate(path); err != nil {
		return nil, err
	}
	file, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	// The busy timeout is short because a context cannot end it; DB.Do retries.
	c, err := newConn(dataSource(path, "_busy_timeout=100"))
	if err == nil {
		c.file = file
	}
	return c, err
}

func newConn(name string) (*Conn, error) {
	pool, err := sql.Open("sqlite3", name)
	if err != nil {
		return nil, err
	}
	return &Conn{pool: pool, statements: map[string]*sql.Stmt{}, uses: map[string]int{}}, nil
}

// dataSource names a file to the driver, whatever characters its path has.
func dataSource(path, options string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/")
	}
	return (&url.URL{Scheme: "file", Path: path, RawQuery: options}).String()
}

// createPrivate makes a missing file for its owner alone, since questions may
// quote private code. It never opens an existing one: closing that would drop
// the POSIX locks that other connections in this process hold on it.
func createPrivate(path string) error {
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	// A log that outlived its store, which another process may still map, is not this one's.
	_, _ = os.Remove(path+"-wal"), os.Remove(path+"-shm")
	return f.Close()
}

// isAt reports whether path still names the file that was opened.
func (c *Conn) isAt(path string) bool {
	now, err := os.Stat(path)
	return err == nil && os.SameFile(c.file, now)
}

// wasJustAt is isAt for a burst of calls, in which it looks once a millisecond.
// A write that it lets through might as well have come just before the file went.
func (c *Conn) wasJustAt(path string) bool {
	if time.Since(c.seen) < time.Millisecond {
		return true
	}
	if !c.isAt(path) {
		return false
	}
	c.seen = time.Now()
	return true
}

func (c *Conn) close() error {
	var errs []error
	for _, statement := range c.statements {
		errs = append(errs, statement.Close())
	}
	if c.session != nil {
		errs = append(errs, c.session.Close())
	}
	return errors.Join(append(errs, c.pool.Close())...)
}

func (c *Conn) prepare(text string) (*sql.Stmt, error) {
	if statement, ok := c.statements[text]; ok {
		return statement, nil
	}
	statement, err := c.session.PrepareContext(context.Background(), text)
	if err == nil {
		c.statements[text] = statement
	}
	return statement, err
}

// Exec runs one statement.
func (c *Conn) Exec(text string, args ...any) error {
	_, err := c.Change(text, args...)
	return err
}

// Change runs one statement and counts the rows that it changed.
func (c *Conn) Change(text string, args ...any) (int, error) {
	statement, err := c.prepare(text)
	if err != nil {
		return 0, err
	}
	result, err := statement.Exec(args...)
	if err != nil {
		return 0, err
	}
	n, err := result.RowsAffected()
	return int(n), err
}

// transact takes the write lock first: a transaction that asks for it after
// reading fails at once if another process wrote in between.
func (c *Conn) transact(op func() error) error {
	if err := c.Exec(`BEGIN IMMEDIATE`); err != nil {
		return err
	}
	err := op()
	if err == nil {
		err = c.Exec(`COMMIT`)
	}
	if err != nil {
		_ = c.Exec(`ROLLBACK`) // fails only when SQLite has rolled back already
	}
	return err
}

// Query returns every row of a statement, never nil.
func Query[T any](c *Conn, scan func(*sql.Rows, *T) error, text string, args ...any) ([]T, error) {
	statement, err := c.prepare(text)
	if err != nil {
		return nil, err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	found := []T{}
	for rows.Next() {
		var row T
		if err := scan(rows, &row); err != nil {
			return nil, err
		}
		found = append(found, row)
	}
	return found, rows.Err()
}

// ScanInt scans a row of one number.
func ScanInt(rows *sql.Rows, n *int64) error { return rows.Scan(n) }

// Due reports whether it is time for a chore, such as pruning a table: at the
// first call on a connection, and at every nth after that.
func (c *Conn) Due(chore string, n int) bool {
	c.uses[chore]++
	return (c.uses[chore]-1)%n == 0
}

// Version returns SQLite's version. It fails in a program that was built without cgo.
func Version(ctx context.Context) (version string, err error) {
	pool, err := sql.Open("sqlite3", ":memory:")
	if err != nil {
		return "", err
	}
	defer pool.Close()
	err = pool.QueryRowContext(ctx, "SELECT sqlite_version()").Scan(&version)
	return version, err
}
