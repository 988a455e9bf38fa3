package sqlite

import (
	"context"
	"database/sql"
	"time"

	"github.com/searchdocs/searchdocs/internal/base/disk"
)

// Each kind of cached value keeps its newest, within these bounds.
const (
	cachedValues = 5000
	cachedBytes  = 64 << 20

	kindLookup = "lookup"
	kindReply  = "reply"
)

// PutLookup remembers what a moving name, such as a branch or "latest", stood for.
func (db *DB) PutLookup(ctx context.Context, key string, value []byte) error {
	return db.putCached(ctx, kindLookup, key, value)
}

// Lookup returns what [DB.PutLookup] saved, however old. The caller judges by
// savedAt, since a stale answer is still the best one when the network is down.
func (db *DB) Lookup(ctx context.Context, key string) (value []byte, savedAt time.Time, ok bool, err error) {
	return db.cached(ctx, kindLookup, key)
}

// PutReply remembers a model's reply. The key should be a digest of the request.
func (db *DB) PutReply(ctx context.Context, key string, reply []byte) error {
	return db.putCached(ctx, kindReply, key, reply)
}

// Reply returns what [DB.PutReply] saved.
func (db *DB) Reply(ctx context.Context, key string) (reply []byte, ok bool, err error) {
	reply, _, ok, err = db.cached(ctx, kindReply, key)
	return reply, ok, err
}

// ClearCached forgets every lookup and reply.
func (db *DB) ClearCached(ctx context.Context) error {
	if !disk.Exists(db.path) {
		return nil
	}
	return db.Write(ctx, func(c *Conn) error { return c.Exec(`DELETE FROM cached`) })
}

func (db *DB) putCached(ctx context.Context, kind, key string, value []byte) error {
	return db.Write(ctx, func(c *Conn) error {
		if len(value) > cachedBytes/4 { // it would push out too much, and its old value is now wrong
			return c.Exec(`DELETE FROM cached WHERE kind = ? AND key = ?`, kind, key)
		}
		err := c.Exec(`REPLACE INTO cached (kind, key, saved, size, value) VALUES (?, ?, ?, ?, ?)`,
			kind, key, db.Now(), len(key)+len(value), value)
		if err != nil {
			return err
		}
		over, err := Query(c, ScanInt, `SELECT count(*) > ? OR sum(size) > ? FROM cached WHERE kind = ?`, cachedValues, cachedBytes, kind)
		if err != nil || over[0] == 0 {
			return err
		}
		// Going a tenth below the bounds makes this sort rare.
		return c.Exec(`
			DELETE FROM cached WHERE rowid IN (
				SELECT id FROM (
					SELECT rowid AS id, count(*) OVER newer AS n, sum(size) OVER newer AS bytes
					FROM cached WHERE kind = ? WINDOW newer AS (ORDER BY saved DESC, rowid DESC))
				WHERE n > ? OR bytes > ?)`, kind, cachedValues*9/10, cachedBytes*9/10)
	})
}

func (db *DB) cached(ctx context.Context, kind, key string) ([]byte, time.Time, bool, error) {
	type row struct {
		saved int64
		value []byte
	}
	var found []row
	err := db.DoIfStored(ctx, func(c *Conn) (err error) {
		found, err = Query(c, func(rows *sql.Rows, r *row) error { return rows.Scan(&r.saved, &r.value) },
			`SELECT saved, value FROM cached WHERE kind = ? AND key = ?`, kind, key)
		return err
	})
	if err != nil || len(found) == 0 {
		return nil, time.Time{}, false, err
	}
	return found[0].value, Instant(found[0].saved), true, nil
}
