package csharp

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// extend falls back on extension methods.
func extend(q *resolve.Query, receiver, found resolve.Value, name string, w resolve.Want) resolve.Value {
	if w != resolve.WantCallable || found.Known() && !found.IsForeign() {
		return found
	}
	if extensions := extensionMethods(q, receiver, name); len(extensions) > 0 {
		return resolve.ValueOf(extensions...)
	}
	if len(extensionsNamed(q, name)) > 0 {
		return resolve.Value{} // a foreign type may have a parent that one of them extends
	}
	return found
}

// extensionMethods returns the extension methods of that name whose first parameter is
// the receiver's type or a parent of it.
func extensionMethods(q *resolve.Query, receiver resolve.Value, name string) []resolve.Decl {
	candidates := extensionsNamed(q, name)
	if len(candidates) == 0 {
		return nil
	}
	types := q.Follow(receiver, func(v resolve.Value) resolve.Value {
		if len(v.Decls) > 0 && v.Depth == 0 && (v.IsForeign() || v.Decls[0].Declaration() != nil && v.Decls[0].Declaration().Kind.IsType()) {
			return v
		}
		return resolve.Value{}
	}).Decls
	extending := func(typ string) []resolve.Decl {
		return resolve.Keep(candidates, func(s *model.Declaration) bool { return model.LastName(s.Container) == typ })
	}
	for i := 0; i < len(types) && i < resolve.MaxDecls; i++ {
		wanted := types[i].Name
		if s := types[i].Declaration(); s != nil {
			wanted = s.Name
		}
		if found := extending(model.LastName(wanted)); len(found) > 0 {
			return found
		}
		// A foreign type's parents cannot be read, but by convention X implements IX.
		if found := extending("I" + model.LastName(wanted)); len(found) > 0 && types[i].File == nil {
			return found
		}
		types = slices.Concat(types, q.Inherited(types[i:i+1]))
	}
	return nil
}

// extensionsNamed returns the extension methods of a name: the source's own, and those
// of its dependencies in the namespaces that the file sees.
func extensionsNamed(q *resolve.Query, name string) []resolve.Decl {
	q = q.In(q.Home.Source)
	return q.Remember(q.Home.Whole(), csharpExtensions+name, resolve.WantCallable, func() resolve.Value {
		all := slices.Clone(q.InTable(csharpExtensions, "", name))
		for _, space := range visibleNamespaces(q) {
			providers, _ := q.Open(q.Home.Whole(), searchdocs.NuGet, space)
			for _, p := range providers {
				for _, d := range q.In(p.Source).InTable(csharpExtensions, "", name) {
					if p.Source != q.Source() && d.File.Namespace(d.Index) == space {
						all = append(all, d)
					}
				}
			}
		}
		return resolve.ValueOf(all...)
	}).Decls
}

// visibleNamespaces lists those that the file is in, and those that it or its project imports.
func visibleNamespaces(q *resolve.Query) (spaces []string) {
	for space := q.Home.Package; space != ""; space = space[:max(strings.LastIndexByte(space, '.'), 0)] {
		spaces = append(spaces, space)
	}
	owner := q.Projects().Owner(searchdocs.NuGet, q.Home.Path)
	if owner != nil {
		spaces = text.AppendDistinct(spaces, owner.Usings...)
	}
	for _, d := range append([]resolve.Decl{q.Home.Whole()}, q.InTable(csharpUsings, "", "global")...) {
		for _, imp := range d.File.Imports {
			if imp.Local == model.All && (d.File == q.Home || imp.Global && q.Projects().Owner(searchdocs.NuGet, d.File.Path) == owner) {
				spaces = text.AppendDistinct(spaces, imp.From)
			}
		}
	}
	return spaces
}
