package resolve

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// atTop reports whether only namespaces enclose symbol i, which is not one itself.
func (f *File) atTop(i int) bool {
	s := &f.Symbols[i]
	return s.Kind != model.Module && (s.Parent == model.None || f.Symbols[s.Parent].Kind == model.Module)
}

// Namespace returns the full name of the namespace at or around symbol i. In a file
// that declares none as a symbol, that is its package.
func (f *File) Namespace(i int) string {
	for ; i != model.None; i = f.Symbols[i].Parent {
		if f.Symbols[i].Kind == model.Module {
			return f.Qualified[i]
		}
	}
	if slices.ContainsFunc(f.Symbols, func(s model.Declaration) bool { return s.Kind == model.Module }) {
		return ""
	}
	return f.Package
}

// slot is a name within a symbol, or within the file.
type slot struct {
	in   int
	name string
}

// fileTables finds a file's facts by name.
type fileTables struct {
	children     map[slot][]Decl
	attached     map[string]map[string][]Decl
	imports      map[slot][]model.Import
	exports      map[slot][]model.Export
	placed       map[[2]int]int // by the line and column of their names
	constructors map[int][]Decl
}

func (f *File) index() *fileTables {
	f.indexOnce.Do(func() {
		t := fileTables{map[slot][]Decl{}, map[string]map[string][]Decl{}, map[slot][]model.Import{}, map[slot][]model.Export{}, map[[2]int]int{}, map[int][]Decl{}}
		for i := range f.Symbols {
			t.addSymbol(Decl{File: f, Index: i})
		}
		for _, imp := range f.Imports {
			at := slot{imp.In, boundName(imp)}
			t.imports[at] = append(t.imports[at], imp)
		}
		for _, e := range f.Exports {
			t.exports[slot{e.In, e.Name}] = append(t.exports[slot{e.In, e.Name}], e)
		}
		f.tables = t
	})
	return &f.tables
}

func (t *fileTables) addSymbol(d Decl) {
	s := d.Declaration()
	if _, taken := t.placed[[2]int{s.Line, s.Column}]; !taken && s.Kind != model.Impl {
		t.placed[[2]int{s.Line, s.Column}] = d.Index
	}
	if s.Kind == model.Constructor {
		t.constructors[s.Parent] = append(t.constructors[s.Parent], d)
	}
	switch {
	case s.Kind == model.Impl: // found through a scope
	case attached(s) && !d.Parent().Is(model.Impl):
		if t.attached[s.Container] == nil {
			t.attached[s.Container] = map[string][]Decl{}
		}
		t.attached[s.Container][s.Name] = append(t.attached[s.Container][s.Name], d)
	default:
		t.children[slot{s.Parent, s.Name}] = append(t.children[slot{s.Parent, s.Name}], d)
	}
}

func boundName(imp model.Import) string {
	name, _, _ := strings.Cut(imp.Local, ".")
	return name
}

// IndexOf returns the first symbol with that key, or syntax.None for the file's own.
func (f *File) IndexOf(key Key) (int, bool) {
	f.keysOnce.Do(func() {
		f.byKey = map[Key]int{FileKey(f.Path): model.None}
		for i, key := range slices.Backward(f.Keys) {
			f.byKey[key] = i
		}
	})
	i, ok := f.byKey[key]
	if !ok {
		return model.None, false
	}
	return i, true
}

func (f *File) filter(pass func(i int) bool) []Decl {
	var decls []Decl
	for i := range f.Symbols {
		if pass(i) {
			decls = append(decls, Decl{File: f, Index: i})
		}
	}
	return decls
}

// Whole returns the file as a module.
func (f *File) Whole() Decl { return Decl{File: f, Index: model.None} }
