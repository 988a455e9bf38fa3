package resolve

import (
	"path"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/project"
)

// python is Python. A package with no __init__.py is a space named by its folder.
type python struct{}

func (p python) module(q *query, at Decl, from string) value {
	dir := path.Dir(at.File.Path)
	if name := strings.TrimLeft(from, "."); name != from {
		up := strings.Repeat("../", len(from)-len(name)-1)
		return p.at(q, path.Join(dir, up, strings.ReplaceAll(name, ".", "/")))
	}
	var namespace value
	for _, root := range p.roots(q, dir) {
		v := p.at(q, path.Join(root, strings.ReplaceAll(from, ".", "/")))
		if len(v.decls) > 0 && v.decls[0].File != at.File { // json.py does not import itself
			return v
		}
		namespace.spaces = append(namespace.spaces, v.spaces...)
	}
	if namespace.known() {
		return namespace
	}
	return foreign(from, "")
}

// roots lists the folders in which an absolute import may start: the one that
// holds the importer's outermost package, then those of the projects.
func (python) roots(q *query, dir string) []string {
	for dir != "." && q.firstFile(path.Join(dir, "__init__.py"), path.Join(dir, "__init__.pyi")).known() {
		dir = path.Dir(dir)
	}
	var roots []string
	if dir != "." || !q.firstFile("__init__.py").known() {
		roots = append(roots, dir, ".", "src")
	}
	for _, p := range q.projectsOf(project.Python) {
		if p.Kind == project.Python {
			roots = append(roots, p.Roots...)
		}
	}
	return roots
}

// at returns the module or package at a path with no extension.
func (python) at(q *query, place string) value {
	v := q.firstFile(path.Join(place, "__init__.py"), place+".py", path.Join(place, "__init__.pyi"), place+".pyi")
	if !v.known() && q.holdsPython(place) {
		v.spaces = []string{place}
	}
	return v
}

// global falls back on the class around a method, which its decorators and
// default values can see.
func (python) global(q *query, at Decl, name string, w want) value {
	if at.parent().is(model.Class) && name != at.symbol().Name || at.is(model.Field) {
		return q.narrow(keep(q.declared(at.parent(), name), func(s *model.Declaration) bool { return s.Kind != model.Method }), w)
	}
	return value{}
}

func (p python) inModule(q *query, module value, name string, w want) value {
	dirs := module.spaces
	for _, d := range module.decls {
		if v := q.bound(d, name, w); v.known() {
			return v
		}
		if v := q.starred(d, name, w); v.known() {
			return v
		}
		if strings.HasPrefix(path.Base(d.File.Path), "__init__.") {
			dirs = append(dirs, path.Dir(d.File.Path))
		}
	}
	for _, dir := range dirs {
		if v := p.at(q, path.Join(dir, name)); v.known() {
			return v
		}
	}
	return value{}
}

// offered goes by __all__ or else, as type checkers do, takes an import for an
// export only in a package's __init__ or when written "import a as a".
func (python) offered(q *query, f *File) []string {
	names := []string{model.All}
	for _, module := range q.starClosure(f) {
		m := module.File
		for _, e := range m.Exports {
			names = append(names, e.Name)
		}
		if len(m.Exports) > 0 {
			continue
		}
		names = append(names, m.exportedNames()...)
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

func (python) exported(q *query, f *File, name string) []Decl { return q.moduleMember(f, name) }
