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
			rest := &typ{form: kindTuple, isLoose: true}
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
