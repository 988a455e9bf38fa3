package typescript

import (
	"maps"
	"slices"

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
		// It cannot be decided yet, so it may be either.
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

// comparedDepth is how far into members types are compared and matched.
const comparedDepth = 4

// assignable reports whether a value of type from may be a to. In doubt it may.
func (s *solver) assignable(from, to *typ, depth int) bool {
	if from == nil || to == nil || from == to || to.kind() == kindParameter || to.isPrimitive("unknown") || depth > comparedDepth || !s.enter() {
		return true
	}
	defer s.leave()
	fits := func(part *typ) bool { return s.assignable(from, part, depth) }
	switch {
	case from.form == kindUnion:
		return !slices.ContainsFunc(from.parts, func(part *typ) bool { return !s.assignable(part, to, depth) })
	case from.form == kindParameter:
		return s.assignable(s.apparent(from), to, depth)
	case to.form == kindUnion:
		return slices.ContainsFunc(to.parts, fits)
	case to.form == kindIntersection:
		return !slices.ContainsFunc(to.parts, func(part *typ) bool { return !fits(part) })
	case to.form == kindLiteral:
		return from.equals(to)
	case to.isPrimitive("object"):
		return from.form != kindPrimitive && from.form != kindLiteral || from.equals(to)
	case to.form == kindPrimitive:
		return from.equals(to) || from.base == to.name || from.isNullish() && to.name == "void" || slices.ContainsFunc(from.parts, to.equals)
	case to.form == kindTuple:
		return from.form == kindTuple && s.argumentsFit(from, to, depth)
	case from.isNullish() || from.isPrimitive("unknown"):
		return false
	}
	return s.hasShape(from, to, depth)
}

func (s *solver) argumentsFit(from, to *typ, depth int) bool {
	for i := range to.args {
		if !s.assignable(s.argument(from, i), s.argument(to, i), depth+1) {
			return false
		}
	}
	return true
}

func (s *solver) hasShape(from, to *typ, depth int) bool {
	if from.symbol.same(to.symbol) {
		return s.argumentsFit(from, to, depth)
	}
	have, want := s.shapeOf(from), s.shapeOf(to)
	switch {
	case s.isBuiltin(to, "Iterable"):
		return s.element(from) != nil || s.isBuiltin(from, "Array", "Set", "Map")
	case s.isBuiltin(to, "Function"):
		return len(have.calls)+len(have.constructs) > 0
	case to.symbol != nil && to.symbol.foreign != "":
		return len(have.missing) > 0
	case len(want.calls) > 0 && len(have.calls) == 0, len(want.constructs) > 0 && len(have.constructs) == 0:
		return false
	case len(want.calls) > 0 && predicateOf(want.calls[0].node).Exists():
		return predicateOf(have.calls[0].node).Exists()
	case want.index != nil && from.form != kindObject && from.form != kindIntersection && from.form != kindTuple:
		return false
	}
	for _, m := range want.members {
		own := have.named[m.name]
		if own == nil || own.partial || own.optional && !m.optional {
			if !m.optional {
				return false
			}
		} else if !m.isMethod() && !m.optional && !s.assignable(s.force(own.value), s.force(m.value), depth+2) {
			return false
		}
	}
	return true
}

// inference holds what has been learned of some type parameters.
type inference map[cst.Node]*typ

func newInference(parameters []cst.Node) inference {
	found := inference{}
	for _, parameter := range parameters {
		found[parameter] = nil
	}
	return found
}

// infer matches a type that mentions the parameters against an actual one. The
// first candidate for a parameter wins.
func (s *solver) infer(found inference, pattern, actual *typ, depth int) {
	if pattern == nil || actual == nil || depth > comparedDepth || !s.enter() {
		return
	}
	defer s.leave()
	switch {
	case pattern.form == kindParameter:
		if known, wanted := found[pattern.node]; wanted && known == nil {
			found[pattern.node] = actual
		}
	case pattern.form == kindUnion || pattern.form == kindIntersection:
		// A bare parameter takes only what no other part matched.
		for _, bare := range []bool{false, true} {
			for _, part := range pattern.parts {
				if (part.kind() == kindParameter) == bare && (bare || pattern.form == kindIntersection || s.mayMatch(actual, part)) {
					s.infer(found, part, actual, depth)
				}
			}
		}
	case actual.form == kindUnion && !s.isBuiltin(pattern, "Array", "Iterable"):
		s.inferFromUnion(found, pattern, actual, depth)
	case s.isBuiltin(pattern, "Array", "Iterable"):
		s.infer(found, s.argument(pattern, 0), s.element(actual), depth+1)
	case pattern.form == kindTuple:
		for i := range pattern.args {
			s.infer(found, s.argument(pattern, i), s.elementAt(actual, i), depth+1)
		}
	case pattern.form == kindObject:
		s.inferFromObject(found, pattern, s.apparent(actual), depth+1)
	}
}

// inferFromUnion joins what each alternative says. A parameter of a function
// must suit them all, so there the join is an intersection.
func (s *solver) inferFromUnion(found inference, pattern, actual *typ, depth int) {
	candidates := map[cst.Node][]*typ{}
	for _, part := range actual.parts {
		own := maps.Clone(found)
		s.infer(own, pattern, part, depth)
		for parameter, t := range own {
			if t != found[parameter] {
				candidates[parameter] = append(candidates[parameter], t)
			}
		}
	}
	for parameter, types := range candidates {
		if found[parameter] = union(types...); isParameter(parameter.Parent().Parent()) {
			found[parameter] = intersection(types...)
		}
	}
}

func (s *solver) mayMatch(actual, pattern *typ) bool {
	return slices.ContainsFunc(actual.alternatives(), func(part *typ) bool { return s.assignable(part, pattern, comparedDepth) })
}

func (s *solver) inferFromObject(found inference, pattern, actual *typ, depth int) {
	if instance := s.ancestor(actual, pattern.symbol); instance != nil {
		for i := range pattern.args {
			s.infer(found, s.argument(pattern, i), s.argument(instance, i), depth)
		}
		return
	}
	want, have := s.shapeOf(pattern), s.shapeOf(actual)
	for _, m := range want.members {
		if own := have.named[m.name]; own != nil && found.isOpen() {
			s.infer(found, s.force(m.value), s.force(own.value), depth)
		}
	}
	s.infer(found, s.force(want.index), s.force(have.index), depth)
	for _, pair := range [][2][]*signature{{want.calls, have.calls}, {want.constructs, have.constructs}} {
		if len(pair[0]) > 0 && len(pair[1]) > 0 && found.isOpen() {
			s.inferFromSignature(found, pair[0][0], pair[1][len(pair[1])-1], depth)
		}
	}
}

func (found inference) isOpen() bool {
	for _, t := range found {
		if t == nil {
			return true
		}
	}
	return false
}

func (s *solver) inferFromSignature(found inference, pattern, actual *signature, depth int) {
	own := parametersOf(actual.node)
	for i, parameter := range parametersOf(pattern.node) {
		want := s.typeFrom(parameter.Field("type"), pattern.env)
		if isRest(parameter) {
			rest := &typ{form: kindTuple}
			for _, p := range own[min(i, len(own)):] {
				rest.args = append(rest.args, s.written(p.Field("type"), actual.env))
			}
			s.infer(found, want, rest, depth)
		} else if i < len(own) {
			s.infer(found, want, s.typeFrom(own[i].Field("type"), actual.env), depth)
		}
	}
	s.infer(found, s.typeFrom(predicateOf(pattern.node).Field("type"), pattern.env), s.typeFrom(predicateOf(actual.node).Field("type"), actual.env), depth)
	if found.isOpen() {
		s.infer(found, s.result(pattern), s.result(actual), depth)
	}
}

// ancestor returns the instance of y that t is or extends, or nil.
func (s *solver) ancestor(t *typ, y *symbol) *typ {
	if t == nil || y == nil || !s.enter() {
		return nil
	}
	defer s.leave()
	if t.symbol.same(y) {
		return t
	}
	parents := t.parts
	if t.symbol != nil {
		parents = s.shapeOf(t).parents
	}
	for _, parent := range parents {
		if found := s.ancestor(parent, y); found != nil {
			return found
		}
	}
	return nil
}
