package resolve

import (
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Packages and namespaces have no file of their own. A dotted name that is no type
// is taken for one, and so needs no list of those that exist.

// NamespaceRules returns the rules that languages with namespaces share. Their types
// come from the source, or else from its dependencies in the ecosystem. Those are
// asked for the import that importOf gives for a type.
func NamespaceRules(ecosystem searchdocs.Ecosystem, importOf func(space, name string) string) Rules {
	return Rules{
		InModule: func(q *Query, module Value, name string, w Want) Value {
			return q.inSpaces(ecosystem, importOf, module.Spaces, name, w)
		},
		Unimported: func(q *Query, at Decl, found Value, imp model.Import) Value {
			if len(q.InTable(imp.From, "", ""))+len(q.Module(at, imp.From).Decls) > 0 {
				return found
			}
			name := Decl{Package: imp.From, Name: imp.Name}
			if _, unread := q.Open(at, ecosystem, importOf(imp.From, imp.Name)); unread.Known() {
				name.Reason = unread.Decls[0].Reason
			}
			return ValueOf(name)
		},
		FileOf: func(q *Query, space Space) *File {
			if files := q.InTable(space.Name, "", ""); len(files) > 0 {
				return files[0].File
			}
			return nil
		},
		Entries: (*File).namespaceEntries, HasNamespaces: true, InheritsOverloads: true,
	}
}

// namespaceEntries adds each type at the top of f to its namespace, and f itself under no name.
func (f *File) namespaceEntries(add func(TableKey, int)) {
	for i := range f.Symbols {
		if f.atTop(i) {
			space := f.Namespace(i)
			add(TableKey{Scope: space}, model.None)
			add(TableKey{Scope: space, Name: f.Symbols[i].Name}, i)
		}
	}
}

// inSpaces finds a type in any of the namespaces, or else takes name for a
// further part of theirs.
func (q *Query) inSpaces(ecosystem searchdocs.Ecosystem, importOf func(space, name string) string, spaces []Space, name string, w Want) Value {
	var longer []Space
	for _, space := range spaces {
		if decls := q.In(space.Source).InTable(space.Name, "", name); len(decls) > 0 {
			return ValueOf(decls...)
		}
		longer = append(longer, Space{space.Source, strings.TrimPrefix(space.Name+"."+name, ".")})
	}
	for _, space := range spaces {
		if space.Name == "" || name == strings.ToLower(name) { // a dependency is not opened for a package or a variable
			continue
		}
		wanted := model.Wanted{Ecosystem: ecosystem, Import: importOf(space.Name, name)}
		if space.Source == q.Home.Source {
			wanted.File = q.Home.Path
			if owner := q.Of(space.Source).Projects().Owner(ecosystem, wanted.File); owner != nil {
				wanted.File = owner.Manifest // so that a project's files share the answer
			}
		}
		providers, _ := space.Source.Open(q.ctx, wanted) // most names that are tried here are no type
		for _, p := range providers {
			if decls := q.In(p.Source).InTable(space.Name, "", name); len(decls) > 0 {
				return ValueOf(decls...)
			}
		}
	}
	if w != WantQualifier {
		return Value{}
	}
	return Value{Spaces: longer}
}

// InNamespaces finds a name in any of the source's namespaces.
func (q *Query) InNamespaces(names []string, name string, w Want) Value {
	return q.Member(q.namespaces(names), name, w)
}

// InPath follows a dotted name from any of the namespaces, to a type or a namespace.
func (q *Query) InPath(names []string, name string) Value {
	v := q.namespaces(names)
	for part := range strings.SplitSeq(string(Dotted(name)), ".") {
		v = q.Member(v, part, WantQualifier)
	}
	return v
}

func (q *Query) namespaces(names []string) (v Value) {
	for _, name := range names {
		v.Spaces = append(v.Spaces, Space{q.source, name})
	}
	return v
}
