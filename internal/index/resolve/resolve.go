// Package resolve follows the names that a file uses to their declarations.
package resolve

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/index/project"
	"github.com/searchdocs/searchdocs/internal/syntax"
)

type fileTables struct{}

type Source interface {
	Paths() []string
	Load(path string) *File
	InScope(scope string) []string
	Projects() project.Set
}

type Resolver struct{}
type Lookup uint32
type Changes struct{}

func New(Source) *Resolver                                    { return &Resolver{} }
func (*Resolver) Link(*File, []syntax.Ref) ([]Edge, []Lookup) { return nil, nil }
func (*Resolver) Impls(Decl) []Decl                           { return nil }
func (*Resolver) Members(Decl) []Decl                         { return nil }
func (*Resolver) Container(d Decl) Decl {
	return Decl{File: d.File, Index: d.File.Symbols[d.Index].Parent}
}
func (*Resolver) Parents(Decl) (a, b []Decl)       { return nil, nil }
func (*Resolver) Resolve(Decl, syntax.Expr) []Decl { return nil }
func (*Resolver) Exports(*File) []Export           { return nil }
func (*Changes) Add(*File)                         {}
func (*Changes) Remove(*File)                      {}
func (*Changes) Layout(a, b []string)              {}
func (*Changes) Projects(a, b project.Set)         {}
func (*Changes) Lookups() map[Lookup]bool          { return nil }
func (*File) Scopes() []string                     { return nil }
func (f *File) IndexOf(k Key) (int, bool)          { i := slices.Index(f.Keys, k); return i, i >= 0 }
