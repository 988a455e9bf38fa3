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
	s := d.symbol()
	for i, name := range slices.Concat(s.Extends, s.Implements) {
		for _, parent := range q.parentNamed(d, name) {
			isInterface := i >= len(s.Extends)
			if d.File.Language == model.CSharp && parent.symbol() != nil { // whose syntax does not say
				isInterface = parent.is(model.Interface) && s.Kind != model.Interface
			}
			if isInterface {
				implements = append(implements, parent)
			} else {
				extends = append(extends, parent)
			}
		}
	}
	return extends, implements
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
		return foreign(UnknownPackage, name).decls
	}
	return parents
}

// Parents returns the types that d directly extends, and those it implements.
func (r *Resolver) Parents(d Decl) (extends, implements []Decl) {
	if d.symbol() == nil {
		return nil, nil
	}
	extends, implements = r.ask(d.File).allParents(d)
	return distinct(extends), distinct(implements)
}
