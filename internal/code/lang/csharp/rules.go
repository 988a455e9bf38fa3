package csharp

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// namespacesAround lists the namespaces that at is in, innermost first.
func namespacesAround(at resolve.Decl) []string {
	var spaces []string
	for space := at.File.Namespace(at.Index); space != ""; space = space[:max(strings.LastIndexByte(space, '.'), 0)] {
		spaces = append(spaces, space)
	}
	return append(spaces, "")
}

func findModule(q *resolve.Query, at resolve.Decl, from string) resolve.Value {
	return q.InPath(namespacesAround(at), from)
}

func findGlobal(q *resolve.Query, at resolve.Decl, name string, w resolve.Want) resolve.Value {
	own := q.InNamespaces(namespacesAround(at), name, w)
	if len(own.Decls) > 0 && w != resolve.WantCallable {
		return own
	}
	for scope := at; ; scope = scope.Parent() {
		if scope.Index == model.None || scope.Is(model.Module) {
			if v := q.Imported(scope, name, w); v.Known() {
				return v
			}
			if v := q.Starred(scope, name, w); v.Known() {
				return v
			}
		}
		if scope.Index == model.None {
			break
		}
	}
	if v := fromGlobalUsings(q, at.File, name, w); len(v.Decls) > 0 {
		return v
	}
	if w == resolve.WantType && isExtended(q, name) {
		return resolve.Foreign(model.UnknownImport, name)
	}
	if len(own.Spaces) == 0 && !strings.HasSuffix(name, "Attribute") { // [Tag] names TagAttribute
		return q.Name(at, name+"Attribute", resolve.WantType)
	}
	return resolve.Value{Spaces: own.Spaces}
}

// isExtended reports whether the source has extension methods for a type that it
// does not declare, which is how much of .NET's API is written. A type parameter,
// T or TItem, is no such type.
func isExtended(q *resolve.Query, name string) bool {
	if rest, ok := strings.CutPrefix(name, "T"); ok && (rest == "" || rest[0] < 'a') {
		return false
	}
	return len(q.InTable(csharpExtended, "", name)) > 0 || len(q.InTable(csharpExtended, "", "I"+name)) > 0
}

func fromGlobalUsings(q *resolve.Query, f *resolve.File, name string, w resolve.Want) resolve.Value {
	projects := q.Projects()
	owner := projects.Owner(searchdocs.NuGet, f.Path)
	for _, d := range q.InTable(csharpUsings, "", "global") {
		if projects.Owner(searchdocs.NuGet, d.File.Path) != owner {
			continue
		}
		for _, imp := range d.File.Imports {
			var v resolve.Value
			if imp.Global && imp.Local == name {
				v = q.ImportValue(d, imp, w)
			} else if imp.Global && imp.Local == model.All {
				v = q.Member(q.Module(d, imp.From), name, w)
			}
			if len(v.Decls) > 0 {
				return v
			}
		}
	}
	if owner == nil {
		return resolve.Value{}
	}
	return q.InNamespaces(owner.Usings, name, w)
}

// extensionMethods returns the extension methods of that name whose first parameter is
// the receiver's type or a parent of it.
func extensionMethods(q *resolve.Query, receiver resolve.Value, name string) []resolve.Decl {
	candidates := q.InTable(csharpExtensions, "", name)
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

// The scopes that are no namespace.
const (
	csharpExtensions = "<extensions>"
	csharpExtended   = "<extended>"
	csharpUsings     = "<usings>"
)

func nameRules() resolve.Rules {
	rules := resolve.NamespaceRules(searchdocs.NuGet)
	types := rules.Entries
	rules.Entries = func(f *resolve.File, add func(resolve.TableKey, int)) {
		types(f, add)
		tableEntries(f, add)
	}
	rules.Module, rules.Global, rules.InScope, rules.Extend = findModule, findGlobal, inScope, extend
	rules.Partials = func(q *resolve.Query, d resolve.Decl) []resolve.Decl {
		return slices.Clone(q.InTable(d.File.Namespace(d.Declaration().Parent), "", d.Declaration().Name))
	}
	rules.Separate, rules.MixesParents = []resolve.Want{resolve.WantType, resolve.WantQualifier}, true
	return rules
}

func tableEntries(f *resolve.File, add func(resolve.TableKey, int)) {
	if slices.ContainsFunc(f.Imports, func(imp model.Import) bool { return imp.Global }) {
		add(resolve.TableKey{Scope: csharpUsings, Name: "global"}, model.None)
	}
	for i := range f.Symbols {
		if s := &f.Symbols[i]; s.Flags.Has(model.Extension) {
			add(resolve.TableKey{Scope: csharpExtensions, Name: s.Name}, i)
			add(resolve.TableKey{Scope: csharpExtended, Name: model.LastName(s.Container)}, i)
		}
	}
}

func inScope(q *resolve.Query, scope, _ resolve.Decl, name string, w resolve.Want) (resolve.Value, bool) {
	switch {
	case scope.Index == model.None || scope.Is(model.Module):
		return resolve.Value{}, true // a namespace is wider than its file
	case scope.IsCallable():
		return resolve.Value{}, false
	}
	return q.OfDecl(scope, name, w, false), true
}

// extend falls back on extension methods.
func extend(q *resolve.Query, receiver, found resolve.Value, name string, w resolve.Want) resolve.Value {
	if w != resolve.WantCallable || found.Known() && !found.IsForeign() {
		return found
	}
	if extensions := extensionMethods(q, receiver, name); len(extensions) > 0 {
		return resolve.ValueOf(extensions...)
	}
	if len(q.InTable(csharpExtensions, "", name)) > 0 {
		return resolve.Value{} // a foreign type may have a parent that one of them extends
	}
	return found
}
