package python

import (
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

func findModule(q *resolve.Query, at resolve.Decl, from string) resolve.Value {
	dir := path.Dir(at.File.Path)
	if name := strings.TrimLeft(from, "."); name != from {
		up := strings.Repeat("../", len(from)-len(name)-1)
		return moduleAt(q, path.Join(dir, up, strings.ReplaceAll(name, ".", "/")))
	}
	var namespace resolve.Value
	for _, root := range importRoots(q, dir) {
		v := moduleAt(q, path.Join(root, strings.ReplaceAll(from, ".", "/")))
		if len(v.Decls) > 0 && v.Decls[0].File != at.File { // json.py does not import itself
			return v
		}
		namespace.Spaces = append(namespace.Spaces, v.Spaces...)
	}
	installed := inDependencies(q, at, from)
	if len(installed.Decls) > 0 && (!installed.IsForeign() || !namespace.Known()) {
		return installed
	}
	return resolve.Value{Spaces: append(namespace.Spaces, installed.Spaces...)}
}

// inDependencies finds a module in the packages that provide it: in the first
// that has it or, if it is a namespace package, in all of them.
func inDependencies(q *resolve.Query, at resolve.Decl, name string) resolve.Value {
	providers, unread := q.Open(at, searchdocs.PyPI, name)
	var namespace resolve.Value
	for _, p := range providers {
		top, rest, _ := strings.Cut(strings.ReplaceAll(name, ".", "/"), "/")
		for _, folder := range []string{top + "-stubs", top} {
			v := moduleAt(q.In(p.Source), path.Join(p.Root, folder, rest))
			if len(v.Decls) > 0 {
				return v
			}
			namespace.Spaces = append(namespace.Spaces, v.Spaces...)
		}
	}
	switch {
	case namespace.Known():
		return namespace
	case unread.Known():
		return unread
	}
	return resolve.Foreign(name, "")
}

// importRoots lists the folders in which an absolute import may start: the one that
// holds the importer's outermost package, then those of the projects.
func importRoots(q *resolve.Query, dir string) []string {
	for dir != "." && q.FirstFile(path.Join(dir, "__init__.py"), path.Join(dir, "__init__.pyi")).Known() {
		dir = path.Dir(dir)
	}
	var roots []string
	if dir != "." || !q.FirstFile("__init__.py").Known() {
		roots = append(roots, dir, ".", "src")
	}
	for _, p := range q.Projects() {
		if p.Ecosystem == searchdocs.PyPI {
			roots = append(roots, p.Roots...)
		}
	}
	return roots
}

// moduleAt returns the module or package at a path with no extension.
func moduleAt(q *resolve.Query, place string) resolve.Value {
	v := q.FirstFile(path.Join(place, "__init__.py"), place+".py", path.Join(place, "__init__.pyi"), place+".pyi")
	if !v.Known() && slices.ContainsFunc(q.Source().Under(place), func(file string) bool { return strings.HasPrefix(path.Ext(file), ".py") }) {
		v = q.SpaceOf(place)
	}
	return v
}

// findGlobal falls back on the class around a method, which its decorators and
// default values can see.
func findGlobal(q *resolve.Query, at resolve.Decl, name string, w resolve.Want) resolve.Value {
	if at.Parent().Is(model.Class) && name != at.Declaration().Name || at.Is(model.Field) {
		return q.Narrow(resolve.Keep(q.Declared(at.Parent(), name), func(s *model.Declaration) bool { return s.Kind != model.Method }), w)
	}
	return resolve.Value{}
}

func inModule(q *resolve.Query, module resolve.Value, name string, w resolve.Want) resolve.Value {
	dirs := slices.Clone(module.Spaces)
	for _, d := range module.Decls {
		if v := q.Bound(d, name, w); v.Known() {
			return v
		}
		if v := q.Starred(d, name, w); v.Known() {
			return v
		}
		if strings.HasPrefix(path.Base(d.File.Path), "__init__.") {
			dirs = append(dirs, resolve.Space{Source: d.File.Source, Name: path.Dir(d.File.Path)})
		}
	}
	for _, dir := range dirs {
		if v := moduleAt(q.In(dir.Source), path.Join(dir.Name, name)); v.Known() {
			return v
		}
	}
	return resolve.Value{}
}

// offered goes by __all__ or else, as type checkers do, takes an import for an
// export only in a package's __init__ or when written "import a as a".
func offered(q *resolve.Query, f *resolve.File) []string {
	names := []string{model.All}
	for _, module := range q.StarClosure(f) {
		m := module.File
		for _, e := range m.Exports {
			names = append(names, e.Name)
		}
		if len(m.Exports) > 0 {
			continue
		}
		names = append(names, m.ExportedNames()...)
		for _, imp := range m.Imports {
			passedOn := strings.HasPrefix(path.Base(m.Path), "__init__.") && imp.From != "__future__" && imp.From != "typing" ||
				imp.Renamed && imp.Local == imp.Name
			if passedOn && imp.In == model.None && imp.Name != model.All && !strings.HasPrefix(imp.Local, "_") {
				names = append(names, imp.Local)
			}
		}
	}
	return names
}

// nameRules take a package with no __init__.py for a space named by its folder.
func nameRules() resolve.Rules {
	return resolve.Rules{
		Module: findModule, InModule: inModule, Global: findGlobal, ModuleName: moduleName,
		Offered: offered, Exported: (*resolve.Query).ModuleMember, PassesOn: passesOnImport, InheritsConstructors: true,
		InScope: func(q *resolve.Query, scope, at resolve.Decl, name string, w resolve.Want) (resolve.Value, bool) {
			// Only what stands directly in a class's body sees its names.
			if !scope.Is(model.Class) || at.Parent() != scope || at.Declaration().Name == name || at.IsCallable() {
				return resolve.Value{}, false
			}
			return q.Narrow(q.Declared(scope, name), w), true
		},
	}
}

// passesOnImport knows that a package's __init__ imports in order to offer,
// and that any module passes on what it imports whole, unless it has an __all__.
func passesOnImport(f *resolve.File, imp model.Import) bool {
	isPackage := strings.HasPrefix(path.Base(f.Path), "__init__.")
	return len(f.Exports) == 0 && imp.In == model.None && (imp.Local == model.All || isPackage && imp.Name != model.All)
}

func moduleName(r *resolve.Resolver, f *resolve.File) string {
	module, dir := strings.TrimSuffix(path.Base(f.Path), path.Ext(f.Path)), path.Dir(f.Path)
	for ; dir != "." && (r.Source().Has(dir+"/__init__.py") || r.Source().Has(dir+"/__init__.pyi")); dir = path.Dir(dir) {
		module = strings.TrimSuffix(path.Base(dir), "-stubs") + "." + module
	}
	return strings.TrimSuffix(module, ".__init__")
}
