package typescript

import (
	"github.com/searchdocs/searchdocs/internal/astquery/check"
	"github.com/searchdocs/searchdocs/internal/syntax/cst"
)

// parameterIn returns the type parameter that n is the bare name of, or no node.
func (s *solver) parameterIn(n cst.Node) cst.Node {
	if !is(n, "type_identifier") {
		return cst.Node{}
	}
	return s.local(n, n.Text(), asType).decl(func(decl cst.Node) bool {
		return is(decl, "type_parameter", "infer_type", "mapped_type_clause")
	})
}

// mapped evaluates { [K in Keys]: Value }.
func (s *solver) mapped(clause cst.Node, e *env) *typ {
	keys := clause.Field("type")
	if !is(keys, "index_type_query") {
		// Pick<T, K extends keyof T> keeps T's modifiers and declarations too,
		// provided that the mapped type mentions T.
		var model *typ
		if bound := s.parameterIn(keys).Field("constraint").First(); is(bound, "index_type_query") &&
			check.HasWord([]byte(clause.Parent().Text()), bound.First().Text()) {
			model = s.typeFrom(bound.First(), e)
		}
		return object(func(into *shape) { s.addMapped(into, clause, s.apparent(s.typeFrom(keys, e)).alternatives(), model, e) })
	}
	parameter := s.parameterIn(keys.First())
	over := func(model *typ) *typ {
		inner := e
		if parameter.Exists() {
			if model.kind() != kindObject && model.kind() != kindIntersection && model.kind() != kindParameter || s.isBuiltin(model, "Array") {
				return model
			}
			inner = e.with(parameter, ready(model))
		}
		return object(func(into *shape) {
			var names []*typ
			for _, m := range s.shapeOf(model).members {
				if !m.hidden && !m.partial {
					names = append(names, literal(m.name, "string"))
				}
			}
			if s.shapeOf(model).index != nil {
				names = append(names, primitive("string"))
			}
			s.addMapped(into, clause, names, model, inner)
		})
	}
	if parameter.Exists() {
		return each(s.typeFrom(keys.First(), e), over)
	}
	return over(s.typeFrom(keys.First(), e))
}

func (s *solver) addMapped(into *shape, clause cst.Node, keys []*typ, model *typ, e *env) {
	annotation := clause.Parent().Field("type")
	into.missing = s.shapeOf(model).missing
	for _, key := range keys {
		inner := e.with(clause, ready(key))
		names := key
		if alias := clause.Field("alias"); alias.Exists() {
			names = s.typeFrom(alias, inner)
		}
		for _, name := range names.alternatives() {
			value := s.written(annotation.First(), inner)
			if name.kind() != kindLiteral {
				into.index = value
				continue
			}
			m := member{value: value}
			if key.kind() == kindLiteral {
				if original := s.shapeOf(model).named[key.name]; original != nil {
					if m = *original; !is(annotation.First(), "lookup_type") || s.parameterIn(annotation.First().Last()) != clause {
						m.value, m.retyped = value, true
					}
				}
			}
			m.name = name.name
			m.optional = is(annotation, "opting_type_annotation", "adding_type_annotation") || m.optional && !is(annotation, "omitting_type_annotation")
			into.add(&m)
		}
	}
}

// conditional evaluates A extends B ? C : D, once for each alternative of an A
// that is a bare type parameter.
func (s *solver) conditional(n cst.Node, e *env) *typ {
	subject := s.typeFrom(n.Field("left"), e)
	parameter := s.parameterIn(n.Field("left"))
	if !parameter.Exists() || subject.kind() != kindUnion {
		return s.branch(n, subject, e)
	}
	return each(subject, func(part *typ) *typ { return s.branch(n, part, e.with(parameter, ready(part))) })
}

func (s *solver) branch(n cst.Node, subject *typ, e *env) *typ {
	inner := e
	if inferred := inferredIn(n); len(inferred) > 0 {
		found := newInference(inferred)
		s.infer(found, s.typeFrom(n.Field("right"), e), s.apparent(subject), 0)
		for _, parameter := range inferred {
			inner = inner.with(parameter, ready(found[parameter]))
		}
	}
	bound := s.typeFrom(n.Field("right"), inner)
	switch {
	case subject == nil || subject.kind() == kindParameter || bound.kind() == kindParameter:
		// It cannot be decided yet, so it may be either. Nothing ends a recursive
		// type's recursion here, so it is soon given up.
		const deepest = 6
		if s.undecided == deepest {
			return nil
		}
		s.undecided++
		defer func() { s.undecided-- }()
		return union(s.typeFrom(n.Field("consequence"), inner), s.typeFrom(n.Field("alternative"), e))
	case bound == nil && s.isUnresolved(n.Field("right")), !s.assignable(subject, bound, 0):
		return s.typeFrom(n.Field("alternative"), e)
	}
	return s.typeFrom(n.Field("consequence"), inner)
}

// isUnresolved reports whether n names a type, such as Date, of which nothing is
// known. A type that is known is taken not to be one.
func (s *solver) isUnresolved(n cst.Node) bool {
	if is(n, "union_type") {
		n = n.Last()
	}
	return is(n, "type_identifier", "generic_type") && s.entity(n.Field("name").Or(n), asType) == nil
}
