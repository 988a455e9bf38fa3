package index

import (
	"cmp"
	"database/sql"
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/index/pack"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// raise works out the levels that the view lacks. Its transaction can write.
func (v *View) raise(level Level) error {
	if v.at.level < Symbols || v.at.level >= level {
		return v.failure() // another writer came first
	}
	if v.at.level < Edges {
		v.link()
	}
	if level >= Ranks {
		v.files.Clear() // ranking needs no facts, and much memory of its own
		v.rank()
	}
	v.exec(`UPDATE state SET level = ?`, level)
	return v.failure()
}

// userRow says that file has an edge into the file whose key is target.
type userRow struct{ target, file int64 }

// link resolves the files that have no edges yet.
func (v *View) link() {
	files := v.selectFiles(`WHERE id IN (SELECT file FROM nodes EXCEPT SELECT file FROM lookups) ORDER BY path`)
	type linked struct {
		edges, lookups []byte
		users          []userRow
	}
	var users []userRow
	resolver := resolve.New(source{v})
	v.fail(inOrder(v.ctx, len(files),
		func(i int) linked {
			path := files[i].Path
			edges, lookups := resolver.Link(v.ctx, v.file(path), v.Refs(path))
			return linked{pack.Encode(edges, edgeList), pack.Encode(lookups, lookupList), userRows(files[i].ID, edges)}
		},
		func(i int, l linked) error {
			v.exec(`INSERT INTO links VALUES (?, ?)`, files[i].ID, l.edges)
			v.exec(`INSERT INTO lookups VALUES (?, ?)`, files[i].ID, l.lookups)
			users = append(users, l.users...)
			return v.failure()
		}))
	v.insertUsers(users)
}

func userRows(file int64, edges []resolve.Edge) []userRow {
	var rows []userRow
	seen := map[string]bool{"": true}
	for _, e := range edges {
		target := e.To.Path
		if e.Kind == Unresolved {
			target = unknownPath(e.To.Name)
		}
		if !seen[target] {
			seen[target] = true
			rows = append(rows, userRow{int64(resolve.FileKey(target)), file})
		}
	}
	if slices.ContainsFunc(edges, func(e resolve.Edge) bool { return e.Exact }) {
		rows = append(rows, userRow{int64(resolve.FileKey(exactPath)), file})
	}
	return rows
}

// unknownPath stands for the unknown file of a name, and is no real file's path.
func unknownPath(name string) string { return "/" + name }

func (s *session) insertUsers(rows []userRow) {
	slices.SortFunc(rows, func(a, b userRow) int { return cmp.Or(cmp.Compare(a.target, b.target), cmp.Compare(a.file, b.file)) })
	insertAll(s, "users", rows, func(row userRow) []any { return []any{row.target, row.file} })
}

// dropEdges deletes the edges that leave a file, and returns them.
func (s *session) dropEdges(file int64) []resolve.Edge {
	edges := load(s, edgeList, `DELETE FROM links WHERE file = ? RETURNING edges`, file)
	for _, row := range userRows(file, edges) {
		s.exec(`DELETE FROM users WHERE target = ? AND file = ?`, row.target, row.file)
	}
	return edges
}

// unlink leaves a file to be resolved when edges are next needed.
func (s *session) unlink(file int64) {
	s.dropEdges(file)
	s.exec(`DELETE FROM lookups WHERE file = ?`, file)
}

// unlinkDependants unlinks the files that looked up something which has changed.
func (s *session) unlinkDependants(changes *resolve.Changes) int {
	changed := changes.Lookups()
	if len(changed) == 0 {
		return 0
	}
	var (
		file   int64
		blob   sql.RawBytes
		stale  []int64
		damage error
	)
	s.each(`SELECT file, lookups FROM lookups`, nil, []any{&file, &blob}, func() {
		lookups, err := pack.Decode(blob, lookupList)
		damage = cmp.Or(damage, err)
		if resolve.Overlap(lookups, changed) {
			stale = append(stale, file)
		}
	})
	s.fail(damage)
	for _, file := range stale {
		s.unlink(file)
	}
	return len(stale)
}

func lookupList(c *pack.Codec, lookups *[]resolve.Lookup) { pack.List(c, lookups, pack.Bits32) }

func edgeList(c *pack.Codec, edges *[]resolve.Edge) {
	pack.List(c, edges, func(c *pack.Codec, e *resolve.Edge) {
		pack.Word(c, &e.Kind)
		pack.Int(c, &e.From)
		pack.Int(c, &e.Line)
		pack.Int(c, &e.Column)
		pack.Bool(c, &e.Exact)
		if pack.Word(c, &e.To.Path); e.To.Path != "" {
			pack.Bits64(c, &e.To.Key)
			return
		}
		pack.Word(c, &e.To.Package)
		pack.Word(c, &e.To.Name)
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
