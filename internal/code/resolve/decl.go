package resolve

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Decl is a symbol of File, or File itself if Index is syntax.None. With no File
// it is a Name that another Package declares.
type Decl struct {
	File  *File
	Index int

	Package, Name string
}

// symbol returns nil for a file or a foreign name.
func (d Decl) symbol() *model.Declaration {
	if d.File == nil || d.Index == model.None {
		return nil
	}
	return &d.File.Symbols[d.Index]
}

// parent returns what encloses d; a file encloses itself.
func (d Decl) parent() Decl {
	if s := d.symbol(); s != nil {
		d.Index = s.Parent
	}
	return d
}

func (d Decl) key() Key {
	if d.Index == model.None {
		return FileKey(d.File.Path)
	}
	return d.File.Keys[d.Index]
}

func (d Decl) sameSymbol(other Decl) bool {
	return d == other || d.File != nil && other.File != nil && d.File.Source == other.File.Source && d.key() == other.key()
}

func (d Decl) is(kind model.Kind) bool { return d.symbol() != nil && d.symbol().Kind == kind }

func (d Decl) isCallable() bool { return d.symbol() != nil && d.symbol().Kind.IsCallable() }

// distinct returns a new list with one declaration for each symbol.
func distinct(decls []Decl) []Decl {
	var list []Decl
	for _, d := range decls {
		if len(list) < maxParts && !slices.ContainsFunc(list, d.sameSymbol) {
			list = append(list, d)
		}
	}
	return list
}

// keep returns the symbols that pass, leaving decls as it is.
func keep(decls []Decl, pass func(*model.Declaration) bool) []Decl {
	var kept []Decl
	for _, d := range decls {
		if pass(d.symbol()) {
			kept = append(kept, d)
		}
	}
	return kept
}

func (d Decl) site() model.Site {
	site := model.Site{Source: d.File.Source, File: d.File.Path}
	if s := d.symbol(); s != nil {
		site.Line, site.Column = s.Line, s.Column
	}
	return site
}
