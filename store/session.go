package store

import (
	"context"
	"database/sql"
	"time"
)

// Session is a stored conversation.
type Session struct {
	ID string
	// Data is opaque to the store.
	Data []byte
	// Expires is when the session is forgotten, unless it is saved again. The
	// default is 30 minutes after saving.
	Expires time.Time
}

const sessionIdle = 30 * time.Minute

// SaveSession stores session. It drops those that have expired, and the least
// recently used beyond [Options.MaxSessions]. No snapshot goes with them.
func (db *DB) SaveSession(ctx context.Context, session Session) error {
	if session.Expires.IsZero() {
		session.Expires = db.opts.Now().Add(sessionIdle)
	}
	return db.write(ctx, func(c *conn) error {
		err := c.exec(`REPLACE INTO sessions (id, expires, used, data) VALUES (?, ?, ?, ?)`,
			session.ID, session.Expires.UnixNano(), db.now(), session.Data)
		if err != nil {
			return err
		}
		if err := c.exec(`DELETE FROM sessions WHERE expires <= ?`, db.now()); err != nil {
			return err
		}
		return c.exec(`
			DELETE FROM sessions WHERE rowid IN
			(SELECT rowid FROM sessions ORDER BY used LIMIT max(0, (SELECT count(*) FROM sessions) - ?))`, db.opts.MaxSessions)
	})
}

// LoadSession returns the session with the given id and counts that as a use.
// It reports false for one that is unknown or has expired.
func (db *DB) LoadSession(ctx context.Context, id string) (Session, bool, error) {
	var found []Session
	err := db.doIfStored(ctx, func(c *conn) (err error) {
		found, err = query(c, scanSession,
			`UPDATE sessions SET used = ?1 WHERE id = ?2 AND expires > ?1 RETURNING id, expires, data`, db.now(), id)
		return err
	})
	if err != nil || len(found) == 0 {
		return Session{}, false, err
	}
	return found[0], true, nil
}

// DeleteSession forgets a session. An unknown id is no error.
func (db *DB) DeleteSession(ctx context.Context, id string) error {
	return db.doIfStored(ctx, func(c *conn) error { return c.exec(`DELETE FROM sessions WHERE id = ?`, id) })
}

func scanSession(rows *sql.Rows, session *Session) error {
	var expires int64
	err := rows.Scan(&session.ID, &expires, &session.Data)
	session.Expires = instant(expires)
	return err
}
