package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/searchdocs/searchdocs/internal/database"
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
		session.Expires = database.Instant(db.file().Now()).Add(sessionIdle)
	}
	return db.file().Write(ctx, func(c *database.Conn) error {
		err := c.Exec(`REPLACE INTO sessions (id, expires, used, data) VALUES (?, ?, ?, ?)`,
			session.ID, session.Expires.UnixNano(), db.file().Now(), session.Data)
		if err != nil {
			return err
		}
		if err := c.Exec(`DELETE FROM sessions WHERE expires <= ?`, db.file().Now()); err != nil {
			return err
		}
		return c.Exec(`
			DELETE FROM sessions WHERE rowid IN
			(SELECT rowid FROM sessions ORDER BY used LIMIT max(0, (SELECT count(*) FROM sessions) - ?))`, db.opts.MaxSessions)
	})
}

// LoadSession returns the session with the given id and counts that as a use.
// It reports false for one that is unknown or has expired.
func (db *DB) LoadSession(ctx context.Context, id string) (Session, bool, error) {
	var found []Session
	err := db.file().DoIfStored(ctx, func(c *database.Conn) (err error) {
		found, err = database.Query(c, scanSession,
			`UPDATE sessions SET used = ?1 WHERE id = ?2 AND expires > ?1 RETURNING id, expires, data`, db.file().Now(), id)
		return err
	})
	if err != nil || len(found) == 0 {
		return Session{}, false, err
	}
	return found[0], true, nil
}

// DeleteSession forgets a session. An unknown id is no error.
func (db *DB) DeleteSession(ctx context.Context, id string) error {
	return db.file().DoIfStored(ctx, func(c *database.Conn) error { return c.Exec(`DELETE FROM sessions WHERE id = ?`, id) })
}

func scanSession(rows *sql.Rows, session *Session) error {
	var expires int64
	err := rows.Scan(&session.ID, &expires, &session.Data)
	session.Expires = database.Instant(expires)
	return err
}
