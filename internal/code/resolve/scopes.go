package resolve

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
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
	case f.Language == model.Go:
		home = goScope(f)
		fn(tableKey{home, goPackageClause, f.Package}, model.None)
	case f.Language == model.Java:
		home = scopeName(model.Java, f.Package)
	case f.Language == model.CSharp && slices.ContainsFunc(f.Imports, func(imp model.Import) bool { return imp.Global }):
		fn(tableKey{scope: csharpUsings}, model.None)
	case strings.HasSuffix(f.Path, ".d.ts") && len(f.Imports)+len(f.Exports) == 0:
		home = scriptGlobals
	}
	for i := range f.Symbols {
		switch s := &f.Symbols[i]; {
		case home != "" && s.Parent == model.None:
			fn(tableKey{home, s.Container, s.Name}, i)
		case s.Kind == model.Impl:
			fn(tableKey{rustImpls, "", s.Name}, i)
		case s.Kind == model.Macro:
			fn(tableKey{rustMacros, "", s.Name}, i)
		case s.Flags.Has(model.Extension):
			fn(tableKey{csharpExtensions, "", s.Name}, i)
			fn(tableKey{csharpExtended, "", model.LastName(s.Container)}, i)
		case f.Language == model.CSharp && f.atTop(i):
			fn(tableKey{scopeName(model.CSharp, f.namespace(s.Parent)), "", s.Name}, i)
		}
	}
}

// tableKey is a name in a scope. Only a Go method has an owner.
type tableKey struct{ scope, owner, name string }

func scopeName(language model.Language, name string) string { return string(language) + " " + name }

// scope is a package, a namespace or the like: what several files declare together.
type scope struct {
	paths   []string
	entries map[tableKey][]Decl
}

func (r *Resolver) scope(name string) *scope {
	language, _, _ := strings.Cut(strings.ReplaceAll(name, ":", " "), " ")
	group := language
	if language == string(model.Go) {
		group = name
	}
	all := r.scopes.Get(group, func(string) map[string]*scope {
		paths := slices.DeleteFunc(slices.Clone(r.source.Paths), func(p string) bool {
			switch model.Language(language) {
			case model.Go:
				return path.Dir(p) != goDir(name) || path.Ext(p) != ".go"
			case model.Rust:
				return path.Ext(p) != ".rs"
			case model.Java:
				return path.Ext(p) != ".java"
			case model.CSharp:
				return path.Ext(p) != ".cs"
			}
			return !strings.HasSuffix(p, ".d.ts")
		})
		scopes := map[string]*scope{}
		for _, f := range r.loadAll(paths) {
			f.eachEntry(func(key tableKey, i int) {
				s := scopes[key.scope]
				if s == nil {
					s = &scope{entries: map[tableKey][]Decl{}}
					scopes[key.scope] = s
				}
				if len(s.paths) == 0 || s.paths[len(s.paths)-1] != f.Path {
					s.paths = append(s.paths, f.Path)
				}
				s.entries[key] = append(s.entries[key], Decl{File: f, Index: i})
			})
		}
		return scopes
	})
	return cmp.Or(all[name], &scope{})
}
