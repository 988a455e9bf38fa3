package rust

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// implsOf returns the impl blocks that a type has in its own source, those for no trait first.
func implsOf(q *resolve.Query, d resolve.Decl) []resolve.Decl {
	var inherent, forTraits []resolve.Decl
	for _, impl := range q.InTable(implsByType, "", d.Declaration().Name) {
		// A name that cannot be followed lost its path, as in "impl crate::a::T".
		if types := q.ImplType(impl).Decls; isBlanket(impl) || len(types) > 0 && !slices.Contains(types, d) || len(types) == 0 && !sameCrate(q, impl, d) {
			continue
		}
		if len(impl.Declaration().Implements) == 0 {
			inherent = append(inherent, impl)
		} else {
			forTraits = append(forTraits, impl)
		}
	}
	return append(inherent, forTraits...)
}

func isBlanket(impl resolve.Decl) bool {
	return slices.ContainsFunc(impl.Declaration().TypeParams, func(p model.TypeParam) bool { return p.Name == impl.Declaration().Name })
}

// implMembers lets a type's own method hide those of its traits.
func implMembers(q *resolve.Query, d resolve.Decl, name string) []resolve.Decl {
	var members []resolve.Decl
	inherent := false
	for _, impl := range q.Impls(d) {
		forTrait := len(impl.Declaration().Implements) > 0
		if forTrait && inherent {
			break
		}
		members = append(members, q.Declared(impl, name)...)
		inherent = !forTrait && len(members) > 0
	}
	return members
}

// extend finds what a type lacks itself: in the traits that the file has in scope,
// and in the types that it dereferences to.
func extend(q *resolve.Query, receiver, found resolve.Value, name string, w resolve.Want) resolve.Value {
	const mostDerefs = 4
	isMethod := len(found.Decls) > 0 && found.Decls[0].IsCallable()
	if w == resolve.WantType || isMethod || found.Known() && !found.IsForeign() && (w != resolve.WantCallable || len(found.Decls) == 0 || !found.Decls[0].Is(model.Field)) {
		return found
	}
	typ := q.TypeOf(receiver)
	for i := 0; i < mostDerefs && typ.Known() && !slices.ContainsFunc(typ.Decls, isModule); i++ {
		if i > 0 && typ.Depth == 0 && len(typ.Decls) > 0 && !typ.IsForeign() {
			if v := q.OfDecl(typ.Decls[0], name, w, true); v.Known() {
				return v.ReadFrom(typ)
			}
		}
		if w == resolve.WantCallable {
			if v := traitMethod(q, typ, name); v.Known() {
				return v.ReadFrom(typ)
			}
		}
		typ = dereferenced(q, typ)
	}
	return found
}

func dereferenced(q *resolve.Query, typ resolve.Value) resolve.Value {
	if typ.Builtin == "String" && typ.Depth == 0 {
		return resolve.Value{Builtin: "str", Instance: true}
	}
	if len(typ.Decls) == 0 || typ.Depth > 0 {
		return resolve.Value{}
	}
	for _, impl := range q.Impls(typ.Decls[0]) {
		methods, targets := q.Declared(impl, "deref"), q.Declared(impl, "Target")
		if len(methods) > 0 && len(targets) > 0 {
			return q.TypeOf(q.AsMemberOf(resolve.ValueOf(methods...).ReadFrom(typ), methods[0], q.Held(resolve.ValueOf(targets...))))
		}
	}
	return resolve.Value{}
}

// traitMethod finds a method through an impl that is not beside the type: one in
// the trait's source or the file's own, for that type or for all that meet a bound.
func traitMethod(q *resolve.Query, typ resolve.Value, name string) resolve.Value {
	for _, trait := range traitsInScope(q.In(q.Home.Source)) {
		methods := q.Declared(trait, name)
		if len(methods) == 0 {
			continue
		}
		for _, source := range text.AppendDistinct([]*model.Source{trait.File.Source}, q.Home.Source) {
			for _, impl := range q.In(source).InTable(implsByTrait, "", trait.Declaration().Name) {
				if !applies(q.At(impl), impl, typ) {
					continue
				}
				if own := q.Declared(impl, name); len(own) > 0 && !isRustWrapper(impl.Declaration().Name) {
					return resolve.ValueOf(own...)
				}
				return resolve.ValueOf(methods...)
			}
		}
	}
	return resolve.Value{}
}

// applies reports whether an impl is plainly for a value's type. Since an Option or
// a Result is seen through, one for those may be for any.
func applies(q *resolve.Query, impl resolve.Decl, typ resolve.Value) bool {
	name := impl.Declaration().Name
	target := q.Name(impl, name, resolve.WantType)
	switch {
	case name == "Option" || name == "Result":
		return true
	case isBlanket(impl) && len(target.Union) == 0 && len(target.Decls) == 0:
		return !slices.ContainsFunc(impl.Declaration().TypeParams, func(p model.TypeParam) bool { return p.Name == name && p.Bound != "" })
	case typ.Depth > 0:
		return false
	case isBlanket(impl):
		target.Param = ""
		bounds := slices.DeleteFunc(slices.Clone(target.Alternatives()), func(bound resolve.Value) bool { return len(bound.Decls) == 0 })
		return len(bounds) > 0 && len(typ.Decls) > 0 && slices.Contains(q.Lineage(typ.Decls[0]), bounds[0].Decls[0])
	case typ.Builtin != "":
		return typ.Builtin == name
	}
	return len(typ.Decls) > 0 && len(target.Decls) > 0 && (typ.Decls[0] == target.Decls[0] ||
		typ.IsForeign() && target.IsForeign() && model.LastName(typ.Decls[0].Name) == name)
}

// traitsInScope returns those that the file declares, imports by name, or takes from a prelude.
func traitsInScope(q *resolve.Query) []resolve.Decl {
	return q.Remember(q.Home.Whole(), "<traits>", resolve.WantType, func() resolve.Value {
		var all []resolve.Decl
		for i := range q.Home.Symbols {
			all = append(all, resolve.Decl{File: q.Home, Index: i})
		}
		for _, imp := range q.Home.Imports {
			imported := q.ImportValue(resolve.Decl{File: q.Home, Index: imp.In}, imp, resolve.WantType)
			if imp.Local != model.All {
				all = append(all, imported.Decls...)
			} else if len(imported.Decls) > 0 && isModule(imported.Decls[0]) {
				all = append(all, typesIn(q.At(imported.Decls[0]), imported.Decls[0], strings.HasSuffix(imp.From, "prelude"))...)
			}
		}
		return resolve.ValueOf(resolve.Distinct(slices.DeleteFunc(all, func(d resolve.Decl) bool { return !d.Is(model.Interface) }))...)
	}).Decls
}

// typesIn returns what a module declares and, if asked, the types that it re-exports.
func typesIn(q *resolve.Query, module resolve.Decl, withReexports bool) (all []resolve.Decl) {
	for i, s := range module.File.Symbols {
		if s.Parent == module.Index {
			all = append(all, resolve.Decl{File: module.File, Index: i})
		}
	}
	for _, e := range module.File.Exports {
		if withReexports && e.In == module.Index && e.Local != model.All {
			all = append(all, q.ImportValue(module, model.Import{From: e.From, Name: e.Local}, resolve.WantType).Decls...)
		}
	}
	return all
}
