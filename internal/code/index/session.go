package index

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/index/pack"
)

// session runs statements in one transaction. Like a bufio.Writer it keeps its
// first error and then does nothing, so that only its owner has to check.
type session struct {
	ctx context.Context
	tx  *sql.Tx

	mu         sync.Mutex
	statements map[string]*sql.Stmt
	err        error
}

func newSession(ctx context.Context, tx *sql.Tx) *session {
	return &session{ctx: ctx, tx: tx, statements: map[string]*sql.Stmt{}}
}

// fail records err, if it is the first.
func (s *session) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err = err
	}
}

// failure returns the first error, or the context's.
func (s *session) failure() error {
	s.fail(s.ctx.Err())
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

// run hands the prepared query to fn, which must not use the session.
func (s *session) run(query string, fn func(*sql.Stmt) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err = s.ctx.Err()
	}
	if s.err == nil && s.statements[query] == nil {
		s.statements[query], s.err = s.tx.Prepare(query) // closed with the transaction
	}
	if s.err == nil {
		s.err = fn(s.statements[query])
	}
}

func (s *session) exec(query string, args ...any) {
	s.run(query, func(statement *sql.Stmt) error {
		_, err := statement.Exec(args...)
		return err
	})
}

// each scans every row into columns and then calls fn, which must not use the session.
func (s *session) each(query string, args, columns []any, fn func()) {
	s.run(query, func(statement *sql.Stmt) error {
		rows, err := statement.Query(args...)
		if err != nil {
			return err
		}
		defer func() { _ = rows.Close() }()
		for rows.Next() {
			if err := rows.Scan(columns...); err != nil {
				return ErrDamaged // a column holds another type than was written
			}
			fn()
		}
		return rows.Err()
	})
}

// insertAll adds rows to a table, many to a statement.
func insertAll[T any](s *session, table string, rows []T, values func(T) []any) {
	const rowsPerStatement = 100
	for chunk := range slices.Chunk(rows, rowsPerStatement) {
		var args []any
		for _, row := range chunk {
			args = append(args, values(row)...)
		}
		row := "(?" + strings.Repeat(",?", len(args)/len(chunk)-1) + ")"
		s.exec("INSERT OR IGNORE INTO "+table+" VALUES "+row+strings.Repeat(","+row, len(chunk)-1), args...)
	}
}

// column returns the only column of every row.
func column[T any](s *session, query string, args ...any) []T {
	var (
		value  T
		values []T
	)
	s.each(query, args, []any{&value}, func() { values = append(values, value) })
	return values
}

// load decodes the blob that query selects, or returns the zero value if there is none.
func load[T any](s *session, fields func(*pack.Codec, *T), query string, args ...any) (value T) {
	for _, blob := range column[[]byte](s, query, args...) {
		value = decode(s, blob, fields)
	}
	return value
}

func decode[T any](s *session, blob []byte, fields func(*pack.Codec, *T)) T {
	value, err := pack.Decode(blob, fields)
	s.fail(err)
	return value
}

// state is the one row that describes the index as a whole.
type state struct {
	generation int64
	listing    []byte
	level      Level
	lastFile   int64
}

func (s *session) state() state {
	var st state
	found := false
	s.each(`SELECT generation, listing, level, last_file FROM state`, nil,
		[]any{&st.generation, &st.listing, &st.level, &st.lastFile}, func() { found = true })
	if !found {
		s.fail(ErrDamaged)
	}
	return st
}
func first[T any](list []T) (item T, ok bool) {
	if len(list) == 0 {
		return item, false
	}
	return list[0], true
}
