package solver

import (
	"maps"
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/cst"
)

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
		s.inferToParts(found, pattern, actual, depth)
	case pattern.pieces != nil && actual.form == kindLiteral:
		for i, part := range splitBy(pattern.pieces, actual.name) {
			s.infer(found, pattern.pieces[i], literal(part, "string"), depth)
		}
	case actual.form == kindUnion && !s.isBuiltin(pattern, "Array", "Iterable"):
		s.inferFromUnion(found, pattern, actual, depth)
	case s.isBuiltin(pattern, "Array", "Iterable"):
		s.infer(found, s.argument(pattern, 0), s.element(actual), depth+1)
	case pattern.form == kindTuple:
		s.inferFromTuple(found, pattern, actual, depth+1)
	case is(pattern.node, "mapped_type_clause") && s.inferToMapped(found, pattern, actual, depth+1):
	case pattern.form == kindObject:
		s.inferFromObject(found, pattern, s.apparent(actual), depth+1)
	}
}

// inferToParts matches each part of a union or an intersection. A bare parameter
// comes last, and takes the alternatives that no primitive part stands for.
func (s *solver) inferToParts(found inference, pattern, actual *typ, depth int) {
	for _, part := range pattern.parts {
		if part.kind() != kindParameter && (pattern.form == kindIntersection || s.mayMatch(actual, part)) {
			s.infer(found, part, actual, depth)
		}
	}
	if actual.form == kindUnion && pattern.form == kindUnion {
		actual = without(actual, func(alternative *typ) bool { return slices.ContainsFunc(pattern.parts, alternative.equals) })
	}
	for _, part := range pattern.parts {
		if part.kind() == kindParameter {
			s.infer(found, part, actual, depth)
		}
	}
}

// inferToMapped finds the T of Partial<T> and its like, or the K and V of
// Record<K, V>. It reports whether the pattern is one of those.
func (s *solver) inferToMapped(found inference, pattern, actual *typ, depth int) bool {
	keys, value := pattern.node.Field("type"), pattern.node.Parent().Field("type").First()
	if is(keys, "index_type_query") {
		template := s.typeFrom(keys.First(), pattern.env)
		if template.kind() == kindParameter && is(value, "lookup_type") {
			s.infer(found, template, actual, depth)
		}
		return template.kind() == kindParameter
	}
	key := s.typeFrom(keys, pattern.env)
	if key.kind() == kindParameter {
		s.infer(found, key, s.keysOf(actual), depth)
		s.infer(found, s.typeFrom(value, pattern.env), s.valuesOf(actual), depth)
	}
	return key.kind() == kindParameter
}

// valuesOf returns what t has under any of its keys.
func (s *solver) valuesOf(t *typ) *typ {
	const most = 50
	sh := s.shapeOf(t)
	values := []*typ{s.force(sh.index)}
	for _, m := range sh.members[:min(most, len(sh.members))] {
		values = append(values, s.force(m.value))
	}
	return union(values...)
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
	if want.index != nil && have.index == nil && actual != nil && actual.symbol == nil && found.isOpen() {
		s.infer(found, s.force(want.index), s.valuesOf(actual), depth)
	} else if want.index != nil {
		s.infer(found, s.force(want.index), s.force(have.index), depth)
	}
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
			s.infer(found, want, s.parameterList(actual, i), depth)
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
