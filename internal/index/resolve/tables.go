package resolve

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/syntax"
)

// The scopes that are no package or namespace.
const (
	scriptGlobals    = "script:globals"
	rustMacros       = "rust:macros"
	rustImpls        = "rust:impls"
	csharpExtensions = "csharp:extensions"
	csharpExtended   = "csharp:extended"
	csharpUsings     = "csharp:usings"
	// goPackageClause owns the names of the packages in a folder.
	goPackageClause = "package "
)

// eachEntry calls fn for what f adds to the scopes that it shares with other
// files: symbol i, or the file itself if i is syntax.None.
func (f *File) eachEntry(fn func(key tableKey, i int)) {
	home := ""
	switch {
	case f.Language == syntax.Go:
		home = goScope(f)
		fn(tableKey{home, goPackageClause, f.Package}, syntax.None)
	case f.Language == syntax.Java:
		home = scopeName(syntax.Java, f.Package)
	case f.Language == syntax.CSharp && slices.ContainsFunc(f.Imports, func(imp syntax.Import) bool { return imp.Global }):
		fn(tableKey{scope: csharpUsings}, syntax.None)
	case strings.HasSuffix(f.Path, ".d.ts") && len(f.Imports)+len(f.Exports) == 0:
		home = scriptGlobals
	}
	for i := range f.Symbols {
		switch s := &f.Symbols[i]; {
		case home != "" && s.Parent == syntax.None:
			fn(tableKey{home, s.Container, s.Name}, i)
		case s.Kind == syntax.Impl:
			fn(tableKey{rustImpls, "", s.Name}, i)
		case s.Kind == syntax.Macro:
			fn(tableKey{rustMacros, "", s.Name}, i)
		case s.Flags.Has(syntax.Extension):
			fn(tableKey{csharpExtensions, "", s.Name}, i)
			fn(tableKey{csharpExtended, "", lastName(s.Container)}, i)
		case f.Language == syntax.CSharp && f.atTop(i):
			fn(tableKey{scopeName(syntax.CSharp, f.namespace(s.Parent)), "", s.Name}, i)
		}
	}
}

func (f *File) entriesOf(key tableKey) []Decl {
	f.entriesOnce.Do(func() {
		f.entries = map[tableKey][]Decl{}
		f.eachEntry(func(key tableKey, i int) { f.entries[key] = append(f.entries[key], Decl{File: f, Index: i}) })
	})
	return f.entries[key]
}

// Share is one file's part in a package, a namespace or the like.
type Share struct {
	Scope, Path string
	// Answers are the lookups there to which the file may add, so that it need not
	// be loaded for any other.
	Answers []Lookup
}

// Shares returns what f adds to each scope.
func (f *File) Shares() []Share {
	var shares []Share
	at := map[string]int{}
	f.eachEntry(func(key tableKey, _ int) {
		if _, ok := at[key.scope]; !ok {
			at[key.scope], shares = len(shares), append(shares, Share{Scope: key.scope, Path: f.Path})
		}
		share := &shares[at[key.scope]]
		share.Answers = append(share.Answers, key.hash().lookup())
	})
	return shares
}

// atTop reports whether only namespaces enclose symbol i, which is not one itself.
func (f *File) atTop(i int) bool {
	s := &f.Symbols[i]
	return s.Kind != syntax.Module && (s.Parent == syntax.None || f.Symbols[s.Parent].Kind == syntax.Module)
}

// namespace returns the full name of the C# namespace at or around symbol i.
func (f *File) namespace(i int) string {
	for ; i != syntax.None; i = f.Symbols[i].Parent {
		if f.Symbols[i].Kind == syntax.Module {
			return f.Qualified[i]
		}
	}
	return ""
}

// slot is a name within a symbol, or within the file.
type slot struct {
	in   int
	name string
}

// fileTables finds a file's facts by name.
type fileTables struct {
	children map[slot][]Decl
	attached map[string]map[string][]Decl
	imports  map[slot][]syntax.Import
	exports  map[slot][]syntax.Export
	locals   map[int]bool // the symbols that declare something local
}

func (f *File) index() *fileTables {
	f.indexOnce.Do(func() {
		t := fileTables{map[slot][]Decl{}, map[string]map[string][]Decl{}, map[slot][]syntax.Import{}, map[slot][]syntax.Export{}, map[int]bool{}}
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
	s := d.symbol()
	if s.Flags.Has(syntax.Local) {
		t.locals[s.Parent] = true
	}
	switch {
	case s.Kind == syntax.Impl, d.File.Language == syntax.Go && s.Parent == syntax.None: // found through a scope
	case attached(s) && !d.parent().is(syntax.Impl):
		if t.attached[s.Container] == nil {
			t.attached[s.Container] = map[string][]Decl{}
		}
		t.attached[s.Container][s.Name] = append(t.attached[s.Container][s.Name], d)
	default:
		t.children[slot{s.Parent, s.Name}] = append(t.children[slot{s.Parent, s.Name}], d)
	}
}

func boundName(imp syntax.Import) string {
	name, _, _ := strings.Cut(imp.Local, ".")
	return name
}

// hasLocals reports whether symbol i, or one around it, declares a local symbol.
func (f *File) hasLocals(i int) bool {
	for ; i != syntax.None; i = f.Symbols[i].Parent {
		if f.index().locals[i] {
			return true
		}
	}
	return false
}

// IndexOf returns the first symbol with that key, or syntax.None for the file's own.
func (f *File) IndexOf(key Key) (int, bool) {
	f.keysOnce.Do(func() {
		f.byKey = map[Key]int{FileKey(f.Path): syntax.None}
		for i, key := range slices.Backward(f.Keys) {
			f.byKey[key] = i
		}
	})
	i, ok := f.byKey[key]
	if !ok {
		return syntax.None, false
	}
	return i, true
}

func (f *File) whole() Decl { return Decl{File: f, Index: syntax.None} }

func (f *File) filter(pass func(i int) bool) []Decl {
	var decls []Decl
	for i := range f.Symbols {
		if pass(i) {
			decls = append(decls, Decl{File: f, Index: i})
		}
	}
	return decls
}

// exportedNames returns the names of the exported symbols at the top of f.
func (f *File) exportedNames() []string {
	var names []string
	for i := range f.Symbols {
		s := &f.Symbols[i]
		atTop := s.Parent == syntax.None && f.Language != syntax.CSharp || f.Language == syntax.CSharp && f.atTop(i)
		if atTop && s.Flags.Has(syntax.Exported) && !attached(s) && s.Kind != syntax.Impl {
			names = append(names, s.Name)
		}
	}
	return names
}

// symbol returns nil for a file or a foreign name.
func (d Decl) symbol() *syntax.Symbol {
	if d.File == nil || d.Index == syntax.None {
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
	if d.Index == syntax.None {
		return FileKey(d.File.Path)
	}
	return d.File.Keys[d.Index]
}

func (d Decl) sameSymbol(other Decl) bool {
	return d == other || d.File != nil && other.File != nil && d.key() == other.key()
}

func (d Decl) is(kind syntax.Kind) bool { return d.symbol() != nil && d.symbol().Kind == kind }

func (d Decl) isCallable() bool { return d.symbol() != nil && d.symbol().Kind.IsCallable() }
