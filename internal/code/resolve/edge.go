package resolve

import (
	"cmp"
	"slices"
)

// EdgeKind says how one symbol bears on another.
type EdgeKind string

// The kinds of edge. Contains is never stored, since the facts say it.
const (
	Contains   EdgeKind = "contains"
	Imports    EdgeKind = "imports"
	ReExports  EdgeKind = "re-exports"
	Calls      EdgeKind = "calls"
	References EdgeKind = "references"
	Extends    EdgeKind = "extends"
	Implements EdgeKind = "implements"
	// Unresolved is a use that could not be followed, mostly for want of its receiver's type.
	Unresolved EdgeKind = "unresolved"
)

// Edge is one resolved use in a file.
type Edge struct {
	Kind EdgeKind
	// From is the index of the symbol that it is written in, or syntax.None.
	From         int
	To           Target
	Line, Column int
	// Exact says that a language server gave it.
	Exact bool
}

// Target is a file or symbol of the source, or else a name in another package.
type Target struct {
	Path string
	Key  Key

	Package, Name string
}

// SortEdges puts edges in the order in which they are written.
func SortEdges(edges []Edge) {
	slices.SortStableFunc(edges, func(a, b Edge) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
}
