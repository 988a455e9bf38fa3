package index

import (
	"cmp"
	"context"
	"database/sql"
	"sync"

	"github.com/searchdocs/searchdocs/internal/index/memo"
	"github.com/searchdocs/searchdocs/internal/index/pack"
	"github.com/searchdocs/searchdocs/internal/index/project"
	"github.com/searchdocs/searchdocs/internal/index/resolve"
	"github.com/searchdocs/searchdocs/internal/syntax"
)

// Level says how much of the graph a reader needs. Each includes those before.
type Level int

// The levels of the graph.
const (
	// Symbols is the files and what they declare, with members, parents and exports.
	Symbols Level = iota + 1
	// Edges adds who uses what.
	Edges
	// Ranks adds PageRank.
	Ranks
)

// Read calls fn with a view of the graph as of the last Refresh by any process,
// first working out what the level needs. fn is called again if the index turns
// out to be damaged, after it has been rebuilt.
func (ix *Index) Read(ctx context.Context, level Level, fn func(*View) error) error {
	err := ix.read(ctx, level, fn)
	if isDamage(err) {
		if _, err = ix.rebuild(ctx, nil); err == nil {
			err = ix.read(ctx, level, fn)
		}
	}
	return ix.explain(err)
}

func (ix *Index) read(ctx context.Context, level Level, fn func(*View) error) error {
	for {
		var have Level
		err := ix.db.read(ctx, func(tx *sql.Tx) error {
			v := newView(newSession(ctx, tx))
			v.wanted = level
			if have = v.at.level; have < level {
				return v.failure()
			}
			v.show(fn)
			return v.failure()
		})
		switch {
		case err != nil || have >= level:
			return err
		case have < Symbols:
			_, err = ix.refresh(ctx, nil)
		default:
			err = ix.db.write(ctx, func(tx *sql.Tx) error { return newView(newSession(ctx, tx)).raise(level) })
		}
		if err != nil {
			return err
		}
	}
}

// show runs fn. A view that has failed gives nothing where there was something
// before, so its fault comes first and explains whatever fn made of that, even
// an index out of range.
func (v *View) show(fn func(*View) error) {
	defer func() {
		if v.failure() != nil {
			_ = recover()
		}
	}()
	v.fail(fn(v))
}

// View is the graph at one generation, valid until the function given to
// [Index.Read] returns. Its methods return no error: after a failure they give
// nothing, and Read reports it. It is safe for concurrent use, and what it
// returns must not be changed.
type View struct {
	*session
	at     state
	wanted Level

	rows       memo.Map[string, File]
	files      memo.Map[string, *resolve.File]
	symbols    memo.Map[string, []Symbol]
	edges      memo.Map[string, []resolve.Edge]
	identities func() map[resolve.Key]resolve.Key
	resolver   func() *resolve.Resolver
}

func newView(s *session) *View {
	v := &View{session: s, at: s.state()}
	v.identities = sync.OnceValue(v.loadIdentities)
	v.resolver = sync.OnceValue(func() *resolve.Resolver { return resolve.New(source{v}) })
	return v
}

// Tx returns the view's transaction, for an [Extension] to read its tables.
func (v *View) Tx() *sql.Tx { return v.tx }

// Generation changes whenever the files of the index do.
func (v *View) Generation() int64 { return v.at.generation }

// Projects returns the projects and workspaces of the source.
func (v *View) Projects() project.Set { return v.projects() }

// File describes one file of the source.
type File struct {
	// ID is the [Document.ID] of its content.
	ID       int64           `json:"-"`
	Path     string          `json:"file"`
	Language syntax.Language `json:"language"`
	Size     int64           `json:"size"`
	Hash     []byte          `json:"-"`
	Lines    int             `json:"lines,omitempty"`
	Symbols  int             `json:"symbols,omitempty"`
	// HasErrors says that part of it did not parse.
	HasErrors bool `json:"hasErrors,omitempty"`
	// Skipped says why it was left out, if it was.
	Skipped syntax.Reason `json:"skipped,omitempty"`
}

func (v *View) selectFiles(clause string, args ...any) []File {
	var (
		f     File
		files []File
	)
	v.each(`SELECT id, path, language, size, hash, lines, symbols, errors, skipped FROM files `+clause, args,
		[]any{&f.ID, &f.Path, &f.Language, &f.Size, &f.Hash, &f.Lines, &f.Symbols, &f.HasErrors, &f.Skipped},
		func() { files = append(files, f) })
	return files
}

func first[T any](list []T) (item T, ok bool) {
	if len(list) == 0 {
		return item, false
	}
	return list[0], true
}

// Files returns every file, skipped ones too, in order of path.
func (v *View) Files() []File { return v.selectFiles(`ORDER BY path`) }

// File returns the file at path.
func (v *View) File(path string) (File, bool) {
	f := v.rows.Get(path, func(path string) File {
		f, _ := first(v.selectFiles(`WHERE path = ?`, path))
		return f
	})
	return f, f.ID != 0
}

// Facts returns the facts of a file without their Refs. They are empty for a
// file that is plain text, skipped or unknown.
func (v *View) Facts(path string) *syntax.File { return v.file(path).File }

// Refs returns the uses of names in a file, unresolved.
func (v *View) Refs(path string) []syntax.Ref {
	row, _ := v.File(path)
	return load(v.session, pack.Refs, `SELECT refs FROM refs WHERE file = ?`, row.ID)
}

func (v *View) file(path string) *resolve.File {
	return v.files.Get(path, func(path string) *resolve.File {
		row, _ := v.File(path)
		facts := load(v.session, pack.Declarations, `SELECT facts FROM declarations WHERE file = ?`, row.ID)
		facts.Language, facts.Lines = row.Language, row.Lines
		return resolve.NewFile(path, &facts)
	})
}

// source shows the resolver what is stored.
type source struct{ *View }

func (s source) Paths() []string {
	return column[string](s.session, `SELECT path FROM files ORDER BY path`)
}

func (s source) Load(path string) *resolve.File { return s.file(path) }

func (s source) Shares(scope string) []resolve.Share {
	var (
		shares []resolve.Share
		path   string
		blob   []byte
		damage error
	)
	s.each(`SELECT path, answers FROM scopes WHERE scope = ? ORDER BY path`, []any{scope}, []any{&path, &blob}, func() {
		answers, err := pack.Decode(blob, lookupList)
		shares, damage = append(shares, resolve.Share{Scope: scope, Path: path, Answers: answers}), cmp.Or(damage, err)
	})
	s.fail(damage)
	return shares
}
