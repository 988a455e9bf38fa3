package golang

import (
	"cmp"
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/lang/golang/gotypes"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// packageClause owns the names of the packages in a folder.
const packageClause = "package "

// nameRules serve the outline: members, exports and ranks. go/types resolves uses.
// Build constraints are ignored here: a name stands for its declaration on every
// platform, unless the file that uses it has its own. A scope is named by its folder.
func nameRules() resolve.Rules {
	return resolve.Rules{
		Module: findModule, InModule: inModule, Global: findGlobal, FileOf: leadFile, ModuleName: importPath,
		InScope: func(q *resolve.Query, scope, _ resolve.Decl, name string, w resolve.Want) (resolve.Value, bool) {
			if scope.Index != model.None {
				return resolve.Value{}, false
			}
			return q.Imported(scope, name, w), true // the rest belongs to the package
		},
		Entries: tableEntries,
		Declaring: func(r *resolve.Resolver, key resolve.TableKey) (string, func() []string) {
			return key.Scope, func() []string { return filesIn(r, key.Scope) }
		},
		Attached: func(q *resolve.Query, d resolve.Decl, name string) []resolve.Decl {
			if s := d.Declaration(); s.Kind.IsType() && s.Parent == model.None {
				return inPackageOf(d.File, q.InTable(path.Dir(d.File.Path), s.Name, name))
			}
			return nil
		},
		Siblings: func(q *resolve.Query, d resolve.Decl) []*resolve.File { return packageOf(q, d.File) },
		Offered:  offered,
		Exported: func(q *resolve.Query, f *resolve.File, name string) []resolve.Decl {
			return inModule(q, q.SpaceOf(path.Dir(f.Path)), name, resolve.WantAny).Decls
		},
		HasFileWideGlobals: true, LacksOverloads: true,
	}
}

func tableEntries(f *resolve.File, add func(resolve.TableKey, int)) {
	dir := path.Dir(f.Path)
	add(resolve.TableKey{Scope: dir, Owner: packageClause, Name: f.Package}, model.None)
	for i := range f.Symbols {
		if s := &f.Symbols[i]; s.Parent == model.None {
			add(resolve.TableKey{Scope: dir, Owner: s.Container, Name: s.Name}, i)
		}
	}
}

func filesIn(r *resolve.Resolver, dir string) []string {
	return slices.DeleteFunc(slices.Clone(r.Folder(dir)), func(file string) bool { return path.Ext(file) != ".go" })
}

func packageOf(q *resolve.Query, f *resolve.File) []*resolve.File {
	return slices.DeleteFunc(q.Files(filesIn(q.Resolver, path.Dir(f.Path))), func(other *resolve.File) bool { return other.Package != f.Package })
}

func isTest(file string) bool { return strings.HasSuffix(file, "_test.go") }

func leadFile(q *resolve.Query, space resolve.Space) *resolve.File {
	files := slices.DeleteFunc(filesIn(q.Resolver, space.Name), isTest)
	if len(files) == 0 {
		return nil
	}
	return q.File(slices.MinFunc(files, func(a, b string) int { return cmp.Compare(gotypes.LeadOrder(a), gotypes.LeadOrder(b)) }))
}

func importPath(r *resolve.Resolver, f *resolve.File) string {
	return gotypes.ImportPath(r.Source(), r.Projects(), f.Path)
}

func findModule(q *resolve.Query, at resolve.Decl, from string) resolve.Value {
	for _, dir := range gotypes.Folders(q.Projects(), at.File.Path, from) {
		if slices.ContainsFunc(q.Folder(dir), func(file string) bool { return path.Ext(file) == ".go" && !isTest(file) }) {
			return q.SpaceOf(dir)
		}
	}
	return resolve.Foreign(from, "")
}

func findGlobal(q *resolve.Query, at resolve.Decl, name string, w resolve.Want) resolve.Value {
	f := at.File
	if decls := inPackageOf(f, q.InTable(path.Dir(f.Path), "", name)); len(decls) > 0 {
		if own := slices.IndexFunc(decls, func(d resolve.Decl) bool { return d.File == f }); own >= 0 {
			return resolve.ValueOf(decls[own])
		}
		return resolve.ValueOf(decls...)
	}
	if v := q.Starred(f.Whole(), name, w); v.Known() {
		return v
	}
	// A package need not be named as its path ends.
	for _, imp := range f.Imports {
		if module := q.Module(f.Whole(), imp.From); !imp.Renamed && len(module.Spaces) > 0 && len(q.InTable(module.Spaces[0].Name, packageClause, name)) > 0 {
			return module
		}
	}
	return resolve.Value{}
}

// inPackageOf keeps what is in the package of f. Tests add to a package only what
// no other file declares.
func inPackageOf(f *resolve.File, decls []resolve.Decl) []resolve.Decl {
	return preferUntested(decls, func(d resolve.Decl) bool { return d.File.Package == f.Package })
}

func preferUntested(decls []resolve.Decl, pass func(resolve.Decl) bool) []resolve.Decl {
	var plain, tested []resolve.Decl
	for _, d := range decls {
		switch {
		case !pass(d):
		case isTest(d.File.Path):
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

func inModule(q *resolve.Query, module resolve.Value, name string, _ resolve.Want) resolve.Value {
	if len(module.Spaces) == 0 || !token.IsExported(name) {
		return resolve.Value{}
	}
	return resolve.ValueOf(preferUntested(q.InTable(module.Spaces[0].Name, "", name), func(d resolve.Decl) bool {
		return d.File.Package == q.Home.Package && path.Dir(q.Home.Path) == module.Spaces[0].Name ||
			d.File.Package != "main" && !strings.HasSuffix(d.File.Package, "_test")
	})...)
}

func offered(q *resolve.Query, f *resolve.File) (names []string) {
	for _, other := range packageOf(q, f) {
		if other == f || !isTest(other.Path) {
			names = append(names, other.ExportedNames()...)
		}
	}
	return names
}
