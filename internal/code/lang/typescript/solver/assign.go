package solver

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/cst"
)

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
		return !slices.ContainsFunc(to.parts, func(part *typ) bool { return !fits(part) && !isWeak(s.shapeOf(part)) })
	case to.form == kindLiteral:
		return from.equals(to)
	case to.isPrimitive("object"):
		return from.form != kindPrimitive && from.form != kindLiteral || from.equals(to)
	case to.pieces != nil:
		return fitsPattern(from, to.pieces)
	case to.form == kindPrimitive:
		return from.isPrimitive(to.name) || from.base == to.name || from.isNullish() && to.name == "void" || slices.ContainsFunc(from.parts, to.equals)
	case to.form == kindTuple:
		return from.form == kindTuple && s.tupleFits(from, to, depth)
	case from.isNullish() || from.isPrimitive("unknown"):
		return false
	}
	return s.hasShape(from, to, depth)
}

func (s *solver) argumentsFit(from, to *typ, depth int) bool {
	for i := range to.args {
		if depth < comparedDepth && from.symbol != nil && s.argument(to, i) == nil {
			continue // so that the other side need not be worked out
		}
		if depth < comparedDepth && !s.assignable(s.argument(from, i), s.argument(to, i), depth+1) {
			return false
		}
	}
	return true
}

func (s *solver) hasShape(from, to *typ, depth int) bool {
	if instance := s.ancestor(from, to.symbol); instance != nil && from.form != kindUnion {
		return s.argumentsFit(instance, to, depth)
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
	case len(want.calls) == 1 && len(have.calls) == 1 && !canStandFor(have.calls[0].node, want.calls[0].node):
		return false
	case len(want.calls) > 0 && predicateOf(want.calls[0].node).Exists():
		return predicateOf(have.calls[0].node).Exists()
	case want.index != nil && from.form != kindObject && from.form != kindIntersection && from.form != kindTuple:
		return false
	}
	if want.index != nil && from.symbol == nil && len(have.members) > 0 {
		if value := s.force(want.index); value.kind() == kindUnion && len(value.parts) == 0 { // as in Record<string, never>
			return false
		}
	}
	if isWeak(want) && len(have.missing) == 0 && (len(have.members)+len(have.calls) > 0 || from.form == kindPrimitive || from.form == kindLiteral) &&
		!slices.ContainsFunc(want.members, func(m *member) bool { return have.named[m.name] != nil }) {
		return false
	}
	lacks := func(m *member) bool {
		own := have.named[m.name]
		return !m.optional && (own == nil || own.partial || own.optional)
	}
	differs := func(m *member) bool {
		return !m.optional && !m.isMethod() && !s.assignable(s.force(have.named[m.name].value), s.force(m.value), depth+2)
	}
	// Names are cheap to compare, and settle most cases.
	return !slices.ContainsFunc(want.members, lacks) && (depth+2 > comparedDepth || !slices.ContainsFunc(want.members, differs))
}

// canStandFor reports whether a function needs no more arguments than a signature passes.
func canStandFor(function, signature cst.Node) bool {
	own, passed := parametersOf(function), parametersOf(signature)
	return len(own) <= len(passed) || slices.ContainsFunc(passed, isRest) || isOptional(own[len(passed)]) || isRest(own[len(passed)])
}

// isWeak reports whether a type has only optional members, of which a value must then have one.
func isWeak(sh *shape) bool {
	return len(sh.members) > 0 && sh.index == nil && len(sh.calls)+len(sh.constructs)+len(sh.missing) == 0 &&
		!slices.ContainsFunc(sh.members, func(m *member) bool { return !m.optional })
}
