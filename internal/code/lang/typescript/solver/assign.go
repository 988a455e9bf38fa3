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
		return !slices.ContainsFunc(to.parts, func(part *typ) bool { return !fits(part) })
	case to.form == kindLiteral:
		return from.equals(to)
	case to.isPrimitive("object"):
		return from.form != kindPrimitive && from.form != kindLiteral || from.equals(to)
	case to.form == kindPrimitive:
		return from.equals(to) || from.base == to.name || from.isNullish() && to.name == "void" || slices.ContainsFunc(from.parts, to.equals)
	case to.form == kindTuple:
		return from.form == kindTuple && (from.isLoose || to.isLoose || len(from.args) == len(to.args)) && s.argumentsFit(from, to, depth)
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
	case len(want.calls) == 1 && len(have.calls) == 1 && !canStandFor(have.calls[0].node, want.calls[0].node):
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

// canStandFor reports whether a function needs no more arguments than a signature passes.
func canStandFor(function, signature cst.Node) bool {
	own, passed := parametersOf(function), parametersOf(signature)
	return len(own) <= len(passed) || slices.ContainsFunc(passed, isRest) || isOptional(own[len(passed)]) || isRest(own[len(passed)])
}
