package resolve

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Export is a name that a module offers.
type Export struct {
	// Name is model.All for all the names of a foreign package.
	Name string
	// Symbols are its declarations, a whole file for a module, or one foreign symbol.
	Symbols []model.Symbol
}

// Exports returns what a file offers, through re-exports, in order of name. Where
// a package is a folder, that is what the package offers.
func (r *Resolver) Exports(path string) []Export {
	f := r.File(path)
	q := r.Ask(f)
	var exports []Export
	for _, name := range slices.Compact(slices.Sorted(slices.Values(q.offered(f)))) {
		if decls := q.exported(f, name); len(decls) > 0 {
			exports = append(exports, Export{name, symbolsOf(decls)})
		}
	}
	return exports
}

// Export returns the symbols of one of a file's [Resolver.Exports], and follows no other.
func (r *Resolver) Export(path, name string) []model.Symbol {
	f := r.File(path)
	if q := r.Ask(f); slices.Contains(q.offered(f), name) {
		return symbolsOf(q.exported(f, name))
	}
	return nil
}

func (q *Query) offered(f *File) []string {
	if q.rules.Offered != nil {
		return q.rules.Offered(q, f)
	}
	return f.ExportedNames()
}

func (q *Query) exported(f *File, name string) []Decl {
	if name == model.All {
		return q.foreignStars(f)
	}
	if q.rules.Exported != nil {
		return q.rules.Exported(q, f, name)
	}
	return f.filter(func(i int) bool { return f.Symbols[i].Name == name && f.atTop(i) })
}

// ModuleMember is what name stands for in a language whose files are modules.
func (q *Query) ModuleMember(f *File, name string) []Decl {
	return q.targets(q.Member(ValueOf(f.Whole()), name, WantAny))
}

// ExportedNames returns the names of the exported symbols at the top of f.
func (f *File) ExportedNames() []string {
	var names []string
	for i := range f.Symbols {
		s := &f.Symbols[i]
		atTop := s.Parent == model.None && !f.rules.HasNamespaces || f.rules.HasNamespaces && f.atTop(i)
		if atTop && s.Flags.Has(model.Exported) && !attached(s) && s.Kind != model.Impl {
			names = append(names, s.Name)
		}
	}
	return names
}

// StarClosure returns f and the modules whose names it all passes on.
func (q *Query) StarClosure(f *File) []Decl {
	modules := []Decl{f.Whole()}
	seen := map[Decl]bool{f.Whole(): true}
	for i := 0; i < len(modules); i++ {
		for _, d := range q.Stars(modules[i]) {
			if d.File != nil && !seen[d] {
				modules, seen[d] = append(modules, d), true
			}
		}
	}
	return modules
}

// Stars returns the modules that module exports whole.
func (q *Query) Stars(module Decl) []Decl {
	var decls []Decl
	for _, e := range q.ExportsOf(module, model.All) {
		decls = append(decls, q.Module(module, e.From).Decls...)
	}
	for _, imp := range q.ImportsOf(module, model.All) {
		if q.rules.PassesOn != nil && q.rules.PassesOn(module.File, imp) {
			decls = append(decls, q.Module(module, imp.From).Decls...)
		}
	}
	return decls
}

// foreignStars returns the other packages whose names f all passes on.
func (q *Query) foreignStars(f *File) []Decl {
	var decls []Decl
	for _, module := range q.StarClosure(f) {
		decls = append(decls, slices.DeleteFunc(q.Stars(module), func(d Decl) bool { return d.File != nil })...)
	}
	return Distinct(decls)
}
