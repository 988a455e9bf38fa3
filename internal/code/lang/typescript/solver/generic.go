package solver

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/cst"
)

// env gives values to type parameters, keyed by their declarations, and to
// "this", keyed by the class or interface. The nil *env is empty.
type env struct {
	outer *env
	key   cst.Node
	value *lazy
}

func (e *env) with(key cst.Node, value *lazy) *env { return &env{e, key, value} }

func (e *env) get(key cst.Node) *lazy {
	for ; e != nil; e = e.outer {
		if e.key == key {
			return e.value
		}
	}
	return nil
}

func typeParametersOf(decl cst.Node) []cst.Node {
	return slices.Collect(decl.Field("type_parameters").Children())
}

// constraintOf returns the C in "T extends C", "infer T extends C" or "K in C", or no node.
func constraintOf(parameter cst.Node) cst.Node {
	if is(parameter, "infer_type") {
		return parameter.Nth(1)
	}
	return parameter.Field("constraint").First().Or(parameter.Field("type"))
}

// fallbackOf returns what a type parameter stands for when it is given nothing.
func fallbackOf(parameter cst.Node) cst.Node {
	return parameter.Field("value").First().Or(constraintOf(parameter))
}

// parameterIn returns the type parameter that n is the bare name of, or no node.
func (s *solver) parameterIn(n cst.Node) cst.Node {
	if !is(n, "type_identifier") {
		return cst.Node{}
	}
	return s.local(n, n.Text(), asType).decl(func(decl cst.Node) bool {
		return is(decl, "type_parameter", "infer_type", "mapped_type_clause")
	})
}

// bind gives decl's type parameters the arguments, and then their defaults. With
// nil args they stay parameters.
func (s *solver) bind(decl cst.Node, args []*lazy, e *env) *env {
	if args == nil {
		return e
	}
	for i, parameter := range typeParametersOf(decl) {
		if i < len(args) {
			e = e.with(parameter, args[i])
		} else {
			e = e.with(parameter, s.written(fallbackOf(parameter), e))
		}
	}
	return e
}

// typeArguments never returns nil, so that defaults apply.
func (s *solver) typeArguments(n cst.Node, e *env) []*lazy {
	args := []*lazy{}
	for arg := range n.Field("type_arguments").Children() {
		args = append(args, s.written(arg, e))
	}
	return args
}

// argument returns t's type argument at index i.
func (s *solver) argument(t *typ, i int) *typ {
	if i >= len(t.args) {
		return nil
	}
	return s.force(t.args[i])
}

// apparent replaces a type parameter by its constraint.
func (s *solver) apparent(t *typ) *typ {
	for i := 0; t.kind() == kindParameter; i++ {
		if s.doubt(); i == maxDepth {
			return nil
		}
		t = s.typeFrom(constraintOf(t.node).Or(s.impliedConstraint(t.node)), t.env)
	}
	return t
}

// impliedConstraint returns, for the X in "Box<infer X>", the constraint that Box puts on it.
func (s *solver) impliedConstraint(parameter cst.Node) cst.Node {
	if !is(parameter, "infer_type") || !is(parameter.Parent(), "type_arguments") {
		return cst.Node{}
	}
	generic := s.entity(parameter.Parent().Parent().Field("name"), asType).decl(func(decl cst.Node) bool { return decl.Field("type_parameters").Exists() })
	return constraintOf(generic.Field("type_parameters").Nth(position(parameter)))
}
