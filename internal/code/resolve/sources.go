package resolve

import (
	"path"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/project"
)

// children returns the symbols of that name written directly in scope.
func (q *query) children(scope Decl, name string) []Decl {
	children := scope.File.index().children[slot{scope.Index, name}]
	return children[:min(len(children), maxParts)]
}

// declared is children without the fields of inline types.
func (q *query) declared(scope Decl, name string) []Decl {
	return keep(q.children(scope, name), func(s *model.Declaration) bool { return !s.Flags.Has(model.Option) })
}

// attachedTo returns the members that owner's file assigns to it.
func (q *query) attachedTo(owner Decl, name string) []Decl {
	container := owner.symbol().Name
	return owner.File.index().attached[container][name]
}

func (q *query) hasAttached(owner Decl) bool {
	return owner.File.index().attached[owner.symbol().Name] != nil
}

func (q *query) importsOf(scope Decl, local string) []model.Import {
	return scope.File.index().imports[slot{scope.Index, local}]
}

func (q *query) exportsOf(scope Decl, name string) []model.Export {
	return scope.File.index().exports[slot{scope.Index, name}]
}

// inTable returns what all files together declare in a scope.
func (q *query) inTable(scope, owner, name string) []Decl {
	return q.scope(scope).entries[tableKey{scope, owner, name}]
}

// pathsOf returns the files that add to a scope.
func (q *query) pathsOf(scope string) []string {
	return q.scope(scope).paths
}

// scopeFile returns the first file of a package or namespace, if it is in the source.
func (q *query) scopeFile(language model.Language, name string) *File {
	if paths := q.pathsOf(scopeName(language, name)); len(paths) > 0 {
		return q.load(paths[0])
	}
	return nil
}

func (q *query) hasFile(p string) bool {
	return q.layout().files[p]
}

// firstFile returns the first of the paths that is a file, as a module.
func (q *query) firstFile(paths ...string) value {
	for _, p := range paths {
		if q.hasFile(p) {
			return valueOf(q.load(p).whole())
		}
	}
	return value{}
}

// leadFile returns the file that stands for a Go package, if dir is one.
func (q *query) leadFile(dir string) string {
	return q.layout().goLeads[dir]
}

// holdsPython reports whether there is Python code anywhere below dir.
func (q *query) holdsPython(dir string) bool {
	return q.layout().pythonDirs[dir]
}

// projectsOf returns all projects; the caller reads only those of one kind.
func (q *query) projectsOf(kind project.Kind) project.Set {
	return q.projects()
}

// layout is what the paths alone say.
type layout struct {
	files      map[string]bool
	goLeads    map[string]string
	pythonDirs map[string]bool
}

func newLayout(paths []string) layout {
	l := layout{make(map[string]bool, len(paths)), map[string]string{}, map[string]bool{}}
	for _, p := range paths {
		l.files[p] = true
		switch path.Ext(p) {
		case ".go":
			dir := path.Dir(p)
			if lead := l.goLeads[dir]; !strings.HasSuffix(p, "_test.go") && (lead == "" || leadOrder(p) < leadOrder(lead)) {
				l.goLeads[dir] = p
			}
		case ".py", ".pyi":
			for dir := path.Dir(p); !l.pythonDirs[dir]; dir = path.Dir(dir) {
				l.pythonDirs[dir] = true
			}
		}
	}
	return l
}

// leadOrder prefers the file named after its package, then doc.go.
func leadOrder(file string) string {
	switch path.Base(file) {
	case path.Base(path.Dir(file)) + ".go":
		return "0"
	case "doc.go":
		return "1"
	}
	return "2" + file
}
