package solver

import (
	"github.com/searchdocs/searchdocs/internal/code/cst"
)

// spread is the part of a tuple whose length is not known.
type spread struct {
	// at is the index in the tuple's args of the type of its elements.
	at  int
	typ *typ
}

func (s *solver) tuple(n cst.Node, e *env) *typ {
	if is(n.First(), "rest_type") && n.First() == n.Last() {
		return s.typeFrom(n.First(), e)
	}
	t := &typ{form: kindTuple}
	for part := range n.Children() {
		if !is(part, "rest_type") && !is(part.Field("name"), "rest_pattern") {
			if t.args = append(t.args, s.written(part, e)); is(part, "optional_type", "optional_parameter") {
				t.optional++
			}
		} else if inner := s.typeFrom(part, e); inner.kind() == kindTuple && inner.rest == nil && len(inner.args) < maxDepth {
			t.args, t.optional = append(t.args, inner.args...), t.optional+inner.optional
		} else {
			t.rest, t.optional = &spread{len(t.args), inner}, t.optional+1
			t.args = append(t.args, ready(s.element(inner)))
		}
	}
	return t
}

// tupleFits reports whether one tuple may be another.
func (s *solver) tupleFits(from, to *typ, depth int) bool {
	if len(from.args)-from.optional < len(to.args)-to.optional || to.rest == nil && len(from.args) > len(to.args) {
		return false
	}
	if to.rest != nil {
		to = &typ{args: to.args[:to.rest.at]}
	}
	return s.argumentsFit(from, to, depth)
}

// inferFromTuple matches the parts before and after a spread, and gives it those between.
func (s *solver) inferFromTuple(found inference, pattern, actual *typ, depth int) {
	if pattern.rest == nil || actual.kind() != kindTuple || actual.rest != nil {
		for i := range pattern.args {
			s.infer(found, s.argument(pattern, i), s.elementAt(actual, i), depth)
		}
		return
	}
	start, shift := pattern.rest.at, len(actual.args)-len(pattern.args)
	if shift < -1 {
		return
	}
	for i := range pattern.args {
		if i < start {
			s.infer(found, s.argument(pattern, i), s.argument(actual, i), depth)
		} else if i > start {
			s.infer(found, s.argument(pattern, i), s.argument(actual, i+shift), depth)
		}
	}
	s.infer(found, pattern.rest.typ, &typ{form: kindTuple, args: actual.args[start : start+shift+1]}, depth)
}

// parameterList returns a signature's parameters, from one of them on, as a tuple.
func (s *solver) parameterList(sig *signature, from int) *typ {
	parameters, t := parametersOf(sig.node), &typ{form: kindTuple}
	for _, p := range parameters[min(from, len(parameters)):] {
		written := s.written(p.Field("type"), sig.env)
		if isRest(p) && len(t.args) == 0 && p.Field("type").Exists() {
			return s.force(written)
		} else if isRest(p) {
			t.rest, written = &spread{len(t.args), s.force(written)}, ready(s.element(s.force(written)))
		}
		if t.args = append(t.args, written); isRest(p) || isOptional(p) {
			t.optional++
		}
	}
	return t
}
