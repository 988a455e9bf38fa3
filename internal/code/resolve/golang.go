package resolve

import (
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/project"
)

// golang is Go. Build constraints are ignored: a name stands for its declaration
// on every platform, unless the file that uses it has its own.
type golang struct{}

func goScope(f *File) string { return scopeName(model.Go, path.Dir(f.Path)) }

func goDir(scope string) string { return strings.TrimPrefix(scope, scopeName(model.Go, "")) }

func (golang) module(q *query, at Decl, from string) value {
	for _, dir := range q.projectsOf(project.Go).GoFolders(at.File.Path, from) {
		if q.leadFile(dir) != "" {
			return value{spaces: []string{scopeName(model.Go, dir)}}
		}
	}
	return foreign(from, "")
}

func (g golang) global(q *query, at Decl, name string, w want) value {
	f := at.File
	if decls := g.visible(f, q.inTable(goScope(f), "", name)); len(decls) > 0 {
		if own := slices.IndexFunc(decls, func(d Decl) bool { return d.File == f }); own >= 0 {
			return valueOf(decls[own])
		}
		return valueOf(decls...)
	}
	if v := q.starred(f.whole(), name, w); v.known() {
		return v
	}
	// A package need not be named as its path ends.
	for _, imp := range f.Imports {
		if module := q.module(f.whole(), imp.From); !imp.Renamed && len(module.spaces) > 0 && len(q.inTable(module.spaces[0], goPackageClause, name)) > 0 {
			return module
		}
	}
	return value{}
}

// visible keeps what is in the package of f. Tests add to a package only what
// no other file declares.
func (golang) visible(f *File, decls []Decl) []Decl {
	return preferUntested(decls, func(d Decl) bool { return d.File.Package == f.Package })
}

func preferUntested(decls []Decl, pass func(Decl) bool) []Decl {
	var plain, tested []Decl
	for _, d := range decls {
		switch {
		case !pass(d):
		case strings.HasSuffix(d.File.Path, "_test.go"):
			tested = append(tested, d)
		default:
			plain = append(plain, d)
		}
	}
	if len(plain) > 0 {
		return plain
	}
	return tested
}

func (golang) inModule(q *query, module value, name string, _ want) value {
	if len(module.spaces) == 0 || !token.IsExported(name) {
		return value{}
	}
	return valueOf(preferUntested(q.inTable(module.spaces[0], "", name), func(d Decl) bool {
		return d.File.Package == q.home.Package && goScope(q.home) == module.spaces[0] ||
			d.File.Package != "main" && !strings.HasSuffix(d.File.Package, "_test")
	})...)
}

func (golang) offered(q *query, f *File) []string {
	var names []string
	for _, p := range q.pathsOf(goScope(f)) {
		if other := q.load(p); other.Package == f.Package && (other == f || !strings.HasSuffix(other.Path, "_test.go")) {
			names = append(names, other.exportedNames()...)
		}
	}
	return names
}

func (g golang) exported(q *query, f *File, name string) []Decl {
	return g.inModule(q, value{spaces: []string{goScope(f)}}, name, anything).decls
}
