package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/searchdocs/searchdocs"
)

// Run is the last checkpoint of one run of a state machine. Nobody owns a run,
// so it can be resumed the moment its process dies.
type Run struct {
	ID        string
	Machine   string // which state machine it belongs to
	State     string
	Query     string
	SessionID string
	// Finished says that nothing is left to resume.
	Finished bool
	// Checkpoint is opaque to the store.
	Checkpoint []byte
	// Created and Updated default to the time of saving. A run keeps its first Created.
	Created, Updated time.Time
}

const (
	runLifetime = 30 * 24 * time.Hour
	// savesPerPrune spreads the cost of pruning over many checkpoints.
	savesPerPrune = 256
)

// SaveRun stores run in one commit, in place of its earlier checkpoint. Now and
// then it also prunes runs: those idle for 30 days, and the oldest beyond
// [Options.MaxRuns], finished ones first.
func (db *DB) SaveRun(ctx context.Context, run Run) error {
	orNow := func(t time.Time) int64 {
		if t.IsZero() {
			return db.now()
		}
		return t.UnixNano()
	}
	return db.do(ctx, func(c *conn) error {
		if c.saves%savesPerPrune == 0 {
			if err := db.pruneRuns(c); err != nil {
				return err
			}
		}
		c.saves++
		return c.exec(`
			INSERT INTO runs (id, machine, state, query, session_id, finished, created, updated, checkpoint)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
			ON CONFLICT (id) DO UPDATE SET machine = excluded.machine, state = excluded.state,
				query = excluded.query, session_id = excluded.session_id, finished = excluded.finished,
				updated = excluded.updated, checkpoint = excluded.checkpoint`,
			run.ID, run.Machine, run.State, run.Query, run.SessionID, run.Finished, orNow(run.Created), orNow(run.Updated), run.Checkpoint)
	})
}

// pruneRuns waits for a tenth too many before it sorts the table, so that a
// short-lived process usually pays only for a count.
func (db *DB) pruneRuns(c *conn) error {
	stale := db.now() - int64(runLifetime)
	due, err := query(c, scanInt, `
		SELECT (SELECT count(*) FROM runs) > ? OR coalesce((SELECT updated FROM runs ORDER BY seq LIMIT 1) < ?, 0)`,
		db.opts.MaxRuns+db.opts.MaxRuns/10, stale)
	if err != nil || due[0] == 0 {
		return err
	}
	// An unfinished run counts as a day younger, so that abandoned ones do not crowd out the rest for good.
	return c.exec(`
		DELETE FROM runs WHERE updated < ?
		OR seq IN (SELECT seq FROM runs ORDER BY updated + iif(finished, 0, ?) DESC, seq DESC LIMIT -1 OFFSET ?)`,
		stale, int64(24*time.Hour), db.opts.MaxRuns)
}

// LoadRun returns the run with the given id, or a RUN_NOT_FOUND error.
func (db *DB) LoadRun(ctx context.Context, id string) (Run, error) {
	runs, err := db.selectRuns(ctx, `checkpoint FROM runs WHERE id = ?`, id)
	if err != nil {
		return Run{}, err
	}
	if len(runs) == 0 {
		return Run{}, searchdocs.Errorf(searchdocs.TypeSession, searchdocs.CodeRunNotFound, "there is no run %q", id).
			WithHint("`search-docs runs` lists the runs that are kept.")
	}
	return runs[0], nil
}

// Runs lists up to limit runs, newest first, without their checkpoints. A limit
// of zero lists them all.
func (db *DB) Runs(ctx context.Context, limit int) ([]Run, error) {
	return db.selectRuns(ctx, `NULL FROM runs ORDER BY created DESC, seq DESC LIMIT ?`, sqlLimit(limit))
}

func (db *DB) selectRuns(ctx context.Context, rest string, arg any) ([]Run, error) {
	runs := []Run{}
	err := db.doIfStored(ctx, func(c *conn) (err error) {
		runs, err = query(c, scanRun, `SELECT id, machine, state, query, session_id, finished, created, updated, `+rest, arg)
		return err
	})
	return runs, err
}

func scanRun(rows *sql.Rows, run *Run) error {
	var created, updated int64
	err := rows.Scan(&run.ID, &run.Machine, &run.State, &run.Query, &run.SessionID, &run.Finished, &created, &updated, &run.Checkpoint)
	run.Created, run.Updated = instant(created), instant(updated)
	return err
}
