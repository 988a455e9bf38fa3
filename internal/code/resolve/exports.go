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
	f := r.load(path)
	q := r.ask(f)
	var exports []Export
	for _, name := range slices.Compact(slices.Sorted(slices.Values(q.language.offered(q, f)))) {
		if decls := q.exported(f, name); len(decls) > 0 {
			exports = append(exports, Export{name, symbolsOf(decls)})
		}
	}
	return exports
}

func (q *query) exported(f *File, name string) []Decl {
	if name == model.All {
		return q.foreignStars(f)
	}
	return q.language.exported(q, f, name)
}

// moduleMember is what name stands for in a language whose files are modules.
func (q *query) moduleMember(f *File, name string) []Decl {
	return q.targets(q.member(valueOf(f.whole()), name, anything))
}

func (f *File) declaredAtTop(name string) []Decl {
	return f.filter(func(i int) bool { return f.Symbols[i].Name == name && f.atTop(i) })
}

// exportedNames returns the names of the exported symbols at the top of f.
func (f *File) exportedNames() []string {
	var names []string
	for i := range f.Symbols {
		s := &f.Symbols[i]
		atTop := s.Parent == model.None && f.Language != model.CSharp || f.Language == model.CSharp && f.atTop(i)
		if atTop && s.Flags.Has(model.Exported) && !attached(s) && s.Kind != model.Impl {
			names = append(names, s.Name)
		}
	}
	return names
}

// starClosure returns f and the modules of the source whose names it all passes on.
func (q *query) starClosure(f *File) []Decl {
	modules := []Decl{f.whole()}
	seen := map[Decl]bool{f.whole(): true}
	for i := 0; i < len(modules); i++ {
		for _, d := range q.stars(modules[i]) {
			if d.File != nil && !seen[d] {
				modules, seen[d] = append(modules, d), true
			}
		}
	}
	return modules
}

// stars returns the modules that module exports whole.
func (q *query) stars(module Decl) []Decl {
	var decls []Decl
	for _, e := range q.exportsOf(module, model.All) {
		decls = append(decls, q.module(module, e.From).decls...)
	}
	if module.File.Language == model.Python && len(module.File.Exports) == 0 {
		for _, imp := range q.importsOf(module, model.All) {
			decls = append(decls, q.module(module, imp.From).decls...)
		}
	}
	return decls
}

// foreignStars returns the other packages whose names f all passes on.
func (q *query) foreignStars(f *File) []Decl {
	var decls []Decl
	for _, module := range q.starClosure(f) {
		decls = append(decls, slices.DeleteFunc(q.stars(module), func(d Decl) bool { return d.File != nil })...)
	}
	return distinct(decls)
}
