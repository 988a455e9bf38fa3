package resolve

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// inherited returns the direct parents of the types, classes before interfaces.
func (q *query) inherited(types []Decl) []Decl {
	var all []Decl
	for _, d := range types {
		if d.symbol() == nil {
			continue
		}
		all = append(all, q.once(stepParents, d, "", anything, func() value {
			extends, implements := q.allParents(d)
			return valueOf(append(extends, implements...)...)
		}).decls...)
	}
	return all
}

func (q *query) allParents(d Decl) (extends, implements []Decl) {
	for _, part := range slices.Concat(q.parts(d), q.impls(d)) {
		e, i := q.writtenParents(part)
		extends, implements = append(extends, e...), append(implements, i...)
	}
	return extends, implements
}

// writtenParents resolves the parents that one declaration names.
func (q *query) writtenParents(d Decl) (extends, implements []Decl) {
	for i := range len(d.symbol().Extends) + len(d.symbol().Implements) {
		if parents, kind := q.parentAt(d, i); kind == model.Implements {
			implements = append(implements, parents...)
		} else {
			extends = append(extends, parents...)
		}
	}
	return extends, implements
}

// writtenParent returns one of the names that s extends and then implements.
func writtenParent(s *model.Declaration, i int) string {
	if i < len(s.Extends) {
		return s.Extends[i]
	}
	return s.Implements[i-len(s.Extends)]
}

func (q *query) parentAt(d Decl, i int) ([]Decl, model.EdgeKind) {
	s := d.symbol()
	parents := q.parentNamed(d, writtenParent(s, i))
	isInterface := i >= len(s.Extends)
	if d.File.Language == model.CSharp && parents[0].symbol() != nil { // whose syntax does not say
		isInterface = parents[0].is(model.Interface) && s.Kind != model.Interface
	}
	if isInterface {
		return parents, model.Implements
	}
	return parents, model.Extends
}

func (q *query) parentNamed(d Decl, name string) []Decl {
	v := q.eval(d.parent(), dotted(name), aType)
	if len(v.decls) == 1 && v.decls[0] == d { // class Base(Base), after importing Base
		v = q.imported(d.parent(), name, aType)
	}
	if len(v.decls) == 1 && !v.isForeign() && !v.decls[0].is(model.Type) && !v.decls[0].isCallable() {
		if held := q.held(v.decls[0]); len(held.decls) > 0 && !held.instance { // Base = other.Class
			v = held
		}
	}
	parents := slices.DeleteFunc(distinct(v.decls), func(p Decl) bool { return p.File != nil && (p.Index == model.None || p.key() == d.key()) })
	if len(parents) == 0 {
		return foreign(model.UnknownImport, name).decls
	}
	return parents
}

// parentsOf returns the types that d directly extends, and those it implements.
func (r *Resolver) parentsOf(d Decl) (extends, implements []Decl) {
	if d.symbol() == nil {
		return nil, nil
	}
	extends, implements = r.ask(d.File).allParents(d)
	return distinct(extends), distinct(implements)
}
