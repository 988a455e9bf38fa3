package solver

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
)

// inferCall binds a signature's type parameters from the arguments of call n.
func (s *solver) inferCall(sig *signature, n cst.Node, e *env, wanted cst.Node) *env {
	parameters, args := typeParametersOf(sig.generic()), argumentsOf(n)
	found := newInference(parameters)
	open := sig.in(sig.env)
	for _, parameter := range parameters { // a recursive call has its own type arguments
		open.env = open.env.with(parameter, ready(&typ{form: kindParameter, node: parameter, env: sig.env}))
	}
	if own := parametersOf(sig.node); len(own) > 0 && len(args) >= len(own)-1 && isRest(own[len(own)-1]) && !wanted.Exists() {
		if list := s.typeFrom(own[len(own)-1].Field("type"), open.env); list.kind() == kindParameter {
			passed := &typ{form: kindTuple}
			for _, arg := range args[len(own)-1:] {
				passed.args = append(passed.args, later(func() *typ { return s.argumentType(arg, e) }))
			}
			s.infer(found, list, passed, 0)
		}
	}
	for _, functions := range []bool{false, true} {
		for i, arg := range args {
			if t := s.evidence(arg, e, wanted, functions); t != nil && found.isOpen() {
				s.infer(found, s.parameterAt(open, i), s.force(t), 0)
			}
		}
	}
	if found.isOpen() && wanted.Exists() {
		s.infer(found, s.result(open), s.expected(n, e), 0)
	}
	for _, parameter := range parameters { // a candidate that plainly breaks its constraint is not the one
		if bound := constraintOf(parameter); bound.Exists() && found[parameter].kind() == kindObject && !s.assignable(found[parameter], s.typeFrom(bound, open.env), comparedDepth) {
			found[parameter] = nil
		}
	}
	return s.settle(found, parameters, sig.env)
}

// evidence returns the type of an argument for one round of inference, or nil: first
// without the functions that need a context, and then with those before wanted.
func (s *solver) evidence(arg cst.Node, e *env, wanted cst.Node, functions bool) *lazy {
	switch {
	case arg == wanted:
		return nil
	case !needsContext(arg) && !holds(arg, wanted):
		if functions {
			return nil
		}
	case is(arg, "object") || isTag(arg):
		return ready(object(func(into *shape) {
			for _, m := range s.shapeOf(s.typeOf(arg, e)).members {
				if len(m.decls) == 0 || !holds(arg, m.decls[0]) {
					into.add(m)
				} else if value := s.evidence(memberValue(m.decls[0]), e, wanted, functions); value != nil {
					into.add(&member{name: m.name, decls: m.decls, value: value})
				}
			}
		}))
	case !functions || wanted.Exists() && arg.End() > wanted.Start():
		return nil
	}
	return later(func() *typ { return s.argumentType(arg, e) })
}

// memberValue returns the expression, or the method, that a part of an object or a tag gives.
func memberValue(part cst.Node) cst.Node {
	if is(part, "jsx_attribute") {
		return attributeValue(part)
	}
	return part.Field("value").Or(part)
}

// settle binds type parameters to what was inferred, or else to their default or constraint.
func (s *solver) settle(found inference, parameters []cst.Node, e *env) *env {
	for _, parameter := range parameters {
		if t := found[parameter]; t != nil {
			e = e.with(parameter, ready(t))
		} else {
			e = e.with(parameter, s.written(fallbackOf(parameter), e))
		}
	}
	return e
}

// needsContext reports whether an argument has a function that takes its parameters' types from the callee.
func needsContext(arg cst.Node) bool {
	if is(arg, "object") || isTag(arg) {
		return slices.ContainsFunc(slices.Collect(arg.Children()), func(part cst.Node) bool { return needsContext(memberValue(part)) })
	}
	return (jsnode.IsFunction(arg) || isMethod(arg)) && slices.ContainsFunc(parametersOf(arg), func(p cst.Node) bool { return !p.Field("type").Exists() })
}

func (s *solver) argumentType(arg cst.Node, e *env) *typ {
	if is(arg, "spread_element") {
		return s.element(s.typeOf(arg.First(), e))
	}
	return s.typeOf(arg, e)
}
