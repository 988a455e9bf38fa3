package resolve

import (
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

// scope is a package, a namespace or the like: what several files declare together.
type scope struct {
	paths     []string
	declaring map[Lookup][]string
}

// tableKey is a name in a scope. Only a Go method has an owner.
type tableKey struct{ scope, owner, name string }

func (k tableKey) hash() hash { return hashOf(k.scope, k.owner, k.name) }

func scopeName(language model.Language, name string) string { return string(language) + " " + name }

func (r *Resolver) scope(name string) *scope {
	return r.scopes.Get(name, func(name string) *scope {
		s := &scope{declaring: map[Lookup][]string{}}
		for _, share := range r.source.Shares(name) {
			s.paths = append(s.paths, share.Path)
			for _, lookup := range share.Answers {
				if paths := s.declaring[lookup]; len(paths) == 0 || paths[len(paths)-1] != share.Path {
					s.declaring[lookup] = append(paths, share.Path)
				}
			}
		}
		return s
	})
}
