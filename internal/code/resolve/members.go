package resolve

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// member finds v.name.
func (q *query) member(v value, name string, w want) value {
	found := q.follow(v, func(v value) value {
		if v.depth > 0 {
			return value{}
		}
		if len(v.spaces) > 0 {
			return q.language.inModule(q, value{spaces: v.spaces}, name, w)
		}
		for i, d := range v.decls {
			if i > 0 && d.sameSymbol(v.decls[i-1]) {
				continue
			}
			if found := q.ofDecl(d, name, w, v.instance); found.known() {
				return found
			}
		}
		return value{}
	})
	if q.language == (csharp{}) && w == aCallable && (!found.known() || found.isForeign()) {
		if extensions := (csharp{}).extensions(q, v, name); len(extensions) > 0 {
			return valueOf(extensions...)
		}
		if len(q.inTable(csharpExtensions, "", name)) > 0 {
			return value{} // a foreign type may have a parent that one of them extends
		}
	}
	return found
}

// ofDecl finds a member of one declaration, its own or inherited.
func (q *query) ofDecl(d Decl, name string, w want, instance bool) value {
	switch s := d.symbol(); {
	case d.File == nil && d.Name == "":
		return foreign(d.Package, name)
	case d.File == nil:
		return foreign(d.Package, d.Name+"."+name)
	case s != nil && s.Kind.IsCallable() && instance:
		if inline := keep(q.children(d, name), func(s *model.Declaration) bool { return s.Flags.Has(model.Option) }); len(inline) > 0 {
			return valueOf(inline...)
		}
	}
	return q.once(stepMember, d, name, w, func() value {
		if d.Index == model.None || d.is(model.Module) {
			return q.language.inModule(q, valueOf(d), name, w)
		}
		return q.inheritedMember(d, name, w)
	})
}

// inheritedMember searches breadth first, so the nearest declaration wins.
func (q *query) inheritedMember(d Decl, name string, w want) value {
	lineage := []Decl{d}
	for i := 0; i < len(lineage) && i < maxDecls; i++ {
		if v := q.narrow(q.ownMembers(lineage[i], name), w); v.known() {
			if w == aCallable && q.hasNamespaces() {
				v.decls = q.withInheritedOverloads(v.decls, lineage[i], name)
			}
			return v
		}
		for _, parent := range q.inherited(lineage[i : i+1]) {
			if s := parent.symbol(); s != nil && !slices.Contains(lineage, parent) {
				lineage = append(lineage, parent)
			}
		}
		if i > 0 && lineage[i].is(model.Type) { // a parent may be an alias
			if v := q.member(q.held(lineage[i]), name, w); v.known() && !v.isForeign() {
				return v
			}
		}
	}
	return value{}
}

// withInheritedOverloads adds the methods of owner's parents that take another
// number of arguments than any of those found.
func (q *query) withInheritedOverloads(found []Decl, owner Decl, name string) []Decl {
	for _, parent := range q.inherited([]Decl{owner}) {
		if parent.File == nil {
			continue
		}
		for _, d := range q.ofDecl(parent, name, aCallable, false).decls {
			if d.isCallable() && !slices.ContainsFunc(found, func(have Decl) bool { return len(have.symbol().Params) == len(d.symbol().Params) }) {
				found = append(slices.Clip(found), d)
			}
		}
	}
	return found
}

func (q *query) ownMembers(d Decl, name string) []Decl {
	owner := d.symbol()
	var members []Decl
	for _, part := range q.parts(d) {
		members = append(members, keep(q.children(part, name), func(s *model.Declaration) bool {
			switch {
			case s.Kind == model.Constructor && s.Name == owner.Name:
				return false
			case s.Flags.Has(model.Option):
				return !owner.Kind.IsCallable() && owner.Kind != model.Class && owner.Kind != model.Interface
			default:
				return s.Kind.IsMember() || !owner.Kind.IsCallable()
			}
		})...)
	}
	switch d.File.Language {
	case model.Go:
		if owner.Kind.IsType() && owner.Parent == model.None {
			members = append(members, golang{}.visible(d.File, q.inTable(goScope(d.File), owner.Name, name))...)
		}
	case model.Rust:
		members = append(members, rust{}.implMembers(q, d, name)...)
	default:
		if !owner.Kind.IsMember() {
			members = append(members, q.attachedTo(d, name)...)
		}
	}
	return members
}

// parts returns d and the other declarations that add up to the same symbol.
func (q *query) parts(d Decl) []Decl {
	s := d.symbol()
	if s == nil || !d.File.merges(d.Index) || s.Kind.IsCallable() {
		return []Decl{d}
	}
	d.Index, _ = d.File.IndexOf(d.key()) // so that the parts in one file share the answer
	if parts := q.once(stepParts, d, "", anything, func() value { return valueOf(q.findParts(d)...) }).decls; len(parts) > 0 {
		return parts
	}
	return []Decl{d}
}

func (q *query) findParts(d Decl) []Decl {
	s := d.symbol()
	var namesakes []Decl
	if s.Flags.Has(model.Partial) && d.File.atTop(d.Index) {
		namesakes = q.inTable(scopeName(model.CSharp, d.File.namespace(s.Parent)), "", s.Name)
	} else {
		for _, parent := range q.parts(d.parent()) {
			namesakes = append(namesakes, q.declared(parent, s.Name)...)
		}
	}
	return slices.DeleteFunc(namesakes, func(other Decl) bool { return other.key() != d.key() })
}

// implsOf returns the Rust impl blocks of a type.
func (r *Resolver) implsOf(d Decl) []Decl {
	if d.symbol() == nil {
		return nil
	}
	return r.ask(d.File).impls(d)
}

// membersOf returns what d declares itself, wherever that is written.
func (r *Resolver) membersOf(d Decl) []Decl {
	if d.File == nil {
		return nil
	}
	q := r.ask(d.File)
	var members []Decl
	for _, part := range slices.Concat(q.parts(d), q.impls(d)) {
		members = append(members, part.File.filter(func(i int) bool {
			s := &part.File.Symbols[i]
			return s.Parent == part.Index && (!attached(s) || part.is(model.Impl))
		})...)
	}
	s := d.symbol()
	if s == nil || s.Kind.IsMember() || d.File.Language == model.Rust || d.File.Language == model.Go && !s.Kind.IsType() {
		return members
	}
	paths := []string{d.File.Path}
	if d.File.Language == model.Go {
		paths = q.pathsOf(goScope(d.File))
	}
	for _, p := range paths {
		if f := q.load(p); f.Package == d.File.Package {
			members = append(members, f.filter(func(i int) bool { return attached(&f.Symbols[i]) && f.Symbols[i].Container == s.Name })...)
		}
	}
	return members
}

// containerOf returns the symbol that d is a member of, or else its file.
func (r *Resolver) containerOf(d Decl) Decl {
	s := d.symbol()
	if s == nil {
		return d
	}
	if attached(s) || s.Kind == model.Impl || d.parent().is(model.Impl) {
		if v := r.ask(d.File).this(d); len(v.decls) > 0 && !v.isForeign() && (v.decls[0] != d || s.Kind == model.Impl) {
			return v.decls[0]
		}
	}
	return d.parent()
}
