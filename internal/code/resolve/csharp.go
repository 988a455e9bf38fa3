package resolve

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/project"
)

// csharp is C#.
type csharp struct{ namespaced }

// around lists the namespaces that at is in, innermost first.
func (csharp) around(at Decl) []string {
	var spaces []string
	for space := at.File.namespace(at.Index); space != ""; space = space[:max(strings.LastIndexByte(space, '.'), 0)] {
		spaces = append(spaces, space)
	}
	return append(spaces, "")
}

func (c csharp) module(q *query, at Decl, from string) value { return q.inPath(c.around(at), from) }

func (c csharp) global(q *query, at Decl, name string, w want) value {
	own := q.inSpaces(c.around(at), name, w)
	if len(own.decls) > 0 && w != aCallable {
		return own
	}
	for scope := at; ; scope = scope.parent() {
		if scope.Index == model.None || scope.is(model.Module) {
			if v := q.imported(scope, name, w); v.known() {
				return v
			}
			if v := q.starred(scope, name, w); v.known() {
				return v
			}
		}
		if scope.Index == model.None {
			break
		}
	}
	if v := c.fromGlobalUsings(q, at.File, name, w); len(v.decls) > 0 {
		return v
	}
	if w == aType && c.isExtended(q, name) {
		return foreign(model.UnknownImport, name)
	}
	return value{spaces: own.spaces}
}

// isExtended reports whether the source has extension methods for a type that it
// does not declare, which is how much of .NET's API is written. A type parameter,
// T or TItem, is no such type.
func (csharp) isExtended(q *query, name string) bool {
	if rest, ok := strings.CutPrefix(name, "T"); ok && (rest == "" || rest[0] < 'a') {
		return false
	}
	return len(q.inTable(csharpExtended, "", name)) > 0 || len(q.inTable(csharpExtended, "", "I"+name)) > 0
}

func (csharp) fromGlobalUsings(q *query, f *File, name string, w want) value {
	projects := q.projectsOf(project.DotNet)
	owner := projects.Owner(project.DotNet, f.Path)
	for _, d := range q.inTable(csharpUsings, "", "") {
		if projects.Owner(project.DotNet, d.File.Path) != owner {
			continue
		}
		for _, imp := range d.File.Imports {
			var v value
			if imp.Global && imp.Local == name {
				v = q.importValue(d, imp, w)
			} else if imp.Global && imp.Local == model.All {
				v = q.member(q.module(d, imp.From), name, w)
			}
			if len(v.decls) > 0 {
				return v
			}
		}
	}
	if owner == nil {
		return value{}
	}
	return q.inSpaces(owner.Usings, name, w)
}

// extensions returns the extension methods of that name whose first parameter is
// the receiver's type or a parent of it.
func (csharp) extensions(q *query, receiver value, name string) []Decl {
	candidates := q.inTable(csharpExtensions, "", name)
	if len(candidates) == 0 {
		return nil
	}
	types := q.follow(receiver, func(v value) value {
		if len(v.decls) > 0 && v.depth == 0 && (v.isForeign() || v.decls[0].symbol() != nil && v.decls[0].symbol().Kind.IsType()) {
			return v
		}
		return value{}
	}).decls
	extending := func(typ string) []Decl {
		return keep(candidates, func(s *model.Declaration) bool { return model.LastName(s.Container) == typ })
	}
	for i := 0; i < len(types) && i < maxDecls; i++ {
		wanted := types[i].Name
		if s := types[i].symbol(); s != nil {
			wanted = s.Name
		}
		if found := extending(model.LastName(wanted)); len(found) > 0 {
			return found
		}
		// A foreign type's parents cannot be read, but by convention X implements IX.
		if found := extending("I" + model.LastName(wanted)); len(found) > 0 && types[i].File == nil {
			return found
		}
		types = slices.Concat(types, q.inherited(types[i:i+1]))
	}
	return nil
}
