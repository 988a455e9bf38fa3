package resolve

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/index/project"
	"github.com/searchdocs/searchdocs/internal/syntax"
)

// Java's packages and C#'s namespaces have no file of their own. A dotted name
// that is no type is taken for one, and so needs no list of those that exist.

// inSpaces finds a type in any of the namespaces, or else takes name for a
// further part of theirs.
func (q *query) inSpaces(spaces []string, name string, w want) value {
	var longer []string
	for _, space := range spaces {
		if decls := q.inTable(scopeName(q.home.Language, space), "", name); len(decls) > 0 {
			return valueOf(decls...)
		}
		longer = append(longer, strings.TrimPrefix(space+"."+name, "."))
	}
	if w != aQualifier {
		return value{}
	}
	return value{spaces: longer}
}

// inPath follows a dotted name from the namespaces, to a type or a namespace.
func (q *query) inPath(spaces []string, name string) value {
	v := value{spaces: spaces}
	for part := range strings.SplitSeq(string(dotted(name)), ".") {
		v = q.member(v, part, aQualifier)
	}
	return v
}

// java is Java.
type java struct{}

func (java) module(q *query, _ Decl, from string) value { return q.inPath([]string{""}, from) }

func (java) global(q *query, at Decl, name string, w want) value {
	if decls := q.inTable(scopeName(syntax.Java, at.File.Package), "", name); len(decls) > 0 && w != aCallable {
		return valueOf(decls...)
	}
	if v := q.starred(at.File.whole(), name, w); v.known() {
		return v
	}
	return q.inSpaces([]string{""}, name, w)
}

func (java) inModule(q *query, module value, name string, w want) value {
	return q.inSpaces(module.spaces, name, w)
}

func (java) offered(_ *query, f *File) []string { return f.exportedNames() }

// csharp is C#.
type csharp struct{}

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
		if scope.Index == syntax.None || scope.is(syntax.Module) {
			if v := q.imported(scope, name, w); v.known() {
				return v
			}
			if v := q.starred(scope, name, w); v.known() {
				return v
			}
		}
		if scope.Index == syntax.None {
			break
		}
	}
	if v := c.fromGlobalUsings(q, at.File, name, w); len(v.decls) > 0 {
		return v
	}
	if w == aType && c.isExtended(q, name) {
		return foreign(UnknownPackage, name)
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
			} else if imp.Global && imp.Local == syntax.All {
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

func (csharp) inModule(q *query, module value, name string, w want) value {
	return q.inSpaces(module.spaces, name, w)
}

func (csharp) offered(_ *query, f *File) []string { return f.exportedNames() }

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
		return keep(candidates, func(s *syntax.Symbol) bool { return lastName(s.Container) == typ })
	}
	for i := 0; i < len(types) && i < maxDecls; i++ {
		wanted := types[i].Name
		if s := types[i].symbol(); s != nil {
			wanted = s.Name
		}
		if found := extending(lastName(wanted)); len(found) > 0 {
			return found
		}
		// A foreign type's parents cannot be read, but by convention X implements IX.
		if found := extending("I" + lastName(wanted)); len(found) > 0 && types[i].File == nil {
			return found
		}
		types = slices.Concat(types, q.inherited(types[i:i+1]))
	}
	return nil
}
