package index

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// EdgeKind says how one symbol bears on another.
type EdgeKind = resolve.EdgeKind

// The kinds of edge. A name in an extends or implements clause has an edge of
// that kind, and is a reference as well.
const (
	Contains   = resolve.Contains
	Imports    = resolve.Imports
	ReExports  = resolve.ReExports
	Calls      = resolve.Calls
	References = resolve.References
	Extends    = resolve.Extends
	Implements = resolve.Implements
	// Unresolved is a use that could not be followed, mostly for want of its
	// receiver's type. Such edges are given only when asked for.
	Unresolved = resolve.Unresolved
)

// Tier says what found an edge.
type Tier string

// The tiers: the index's own resolver, and a language server.
const (
	BuiltIn Tier = "builtin"
	Exact   Tier = "exact"
)

// Edge is one use, at Line and Column of From's file. Either end may be a
// [WholeFile], and To may be foreign.
type Edge struct {
	Kind         EdgeKind
	From, To     Symbol
	Line, Column int
	Tier         Tier
}

// Outgoing returns the edges that leave s, of the given kinds or else of all.
// It needs the level Edges.
func (v *View) Outgoing(s Symbol, kinds ...EdgeKind) []Edge {
	var edges []Edge
	if wants(kinds, Contains) {
		for _, member := range v.Members(s) {
			edges = append(edges, Edge{Contains, s, member, member.Line, member.Column, BuiltIn})
		}
	}
	for _, part := range v.Parts(s) {
		edges = append(edges, v.edgesOf(part.File, func(e resolve.Edge) bool { return e.From == part.Index && wants(kinds, e.Kind) })...)
	}
	for _, impl := range v.symbolsOf(v.resolver().Impls(v.declOf(s))) {
		edges = append(edges, v.edgesOf(impl.File, func(e resolve.Edge) bool {
			return e.From == impl.Index && e.Kind == Implements && wants(kinds, e.Kind)
		})...)
	}
	if wants(kinds, Implements) && v.isGoType(s) && s.Kind != model.Interface {
		edges = append(edges, v.implemented(s)...)
	}
	return edges
}

// Incoming returns the edges that reach s, of the given kinds or else of all.
// It needs the level Edges.
func (v *View) Incoming(s Symbol, kinds ...EdgeKind) []Edge {
	var edges []Edge
	if s.Index != model.None && wants(kinds, Contains) {
		edges = append(edges, Edge{Contains, v.Container(s), s, s.Line, s.Column, BuiltIn})
	}
	var users []string
	for _, part := range v.Parts(s) {
		users = append(users, v.usersOf(part.File)...)
	}
	slices.Sort(users)
	key := v.targetOf(s).Key
	for _, path := range slices.Compact(users) {
		edges = append(edges, v.edgesOf(path, func(e resolve.Edge) bool { return e.To.Key == key && wants(kinds, e.Kind) })...)
	}
	if wants(kinds, Implements) && v.isGoType(s) && s.Kind == model.Interface {
		edges = append(edges, v.implementers(s)...)
	}
	return edges
}

func (v *View) usersOf(path string) []string {
	v.require(Edges)
	return column[string](v.session, `SELECT path FROM users JOIN files ON id = file WHERE target = ? ORDER BY path`, int64(resolve.FileKey(path)))
}

// Possible returns the unresolved uses of a name: any of them may mean any
// symbol of that name. It needs the level Edges.
func (v *View) Possible(name string) []Edge {
	var edges []Edge
	for _, path := range v.usersOf(unknownPath(name)) {
		edges = append(edges, v.edgesOf(path, func(e resolve.Edge) bool { return e.Kind == Unresolved && e.To.Name == name })...)
	}
	return edges
}

// FileEdges returns the edges written in a file, by line. It needs the level Edges.
func (v *View) FileEdges(path string, kinds ...EdgeKind) []Edge {
	return v.edgesOf(path, func(e resolve.Edge) bool { return wants(kinds, e.Kind) })
}

func wants(kinds []EdgeKind, kind EdgeKind) bool {
	return len(kinds) == 0 && kind != Unresolved || slices.Contains(kinds, kind)
}

func (v *View) storedEdges(path string) []resolve.Edge {
	v.require(Edges)
	row, _ := v.File(path)
	return load(v.session, edgeList, `SELECT edges FROM links WHERE file = ?`, row.ID)
}

func (v *View) edgesOf(path string, keep func(resolve.Edge) bool) []Edge {
	var edges []Edge
	for _, e := range v.edges.Get(path, v.storedEdges) {
		if !keep(e) {
			continue
		}
		to, ok := v.symbolOfTarget(e.To)
		if !ok { // only an exact edge can outlive its target
			continue
		}
		edge := Edge{e.Kind, v.symbolAt(v.file(path), e.From), to, e.Line, e.Column, BuiltIn}
		if e.Kind == Implements && edge.From.Kind == model.Impl {
			edge.From = v.Container(edge.From)
		}
		if e.Exact {
			edge.Tier = Exact
		}
		edges = append(edges, edge)
	}
	return edges
}

func (v *View) symbolOfTarget(t resolve.Target) (Symbol, bool) {
	if t.Path == "" {
		return foreignSymbol(t.Package, t.Name), true
	}
	f := v.file(t.Path)
	i, ok := f.IndexOf(t.Key)
	return v.symbolAt(f, i), ok
}
