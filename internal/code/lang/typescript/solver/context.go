package solver

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
)

// expected returns the type that an expression's place calls for.
func (s *solver) expected(n cst.Node, e *env) *typ {
	return s.once(question{n, e, asAnything}, func() *typ { return s.context(n, e, n) })
}

// expectedSignature returns the signature that a function's place calls for, or nil.
func (s *solver) expectedSignature(function cst.Node, e *env) *signature {
	calls := s.shapeOf(s.expected(function, e)).calls
	if len(calls) == 0 {
		return nil
	}
	if len(calls) > 1 {
		s.doubt()
	}
	fits := func(sig *signature) bool { return canStandFor(function, sig.node) }
	return calls[max(0, slices.IndexFunc(calls, fits))]
}

// context is expected for n, which is or holds the expression that is wanted.
func (s *solver) context(n cst.Node, e *env, wanted cst.Node) *typ {
	switch parent := n.Parent(); parent.Kind() {
	case "arguments":
		if sig := s.callee(parent.Parent(), e, wanted); sig != nil {
			return s.parameterAt(sig, slices.Index(argumentsOf(parent.Parent()), n))
		}
	case "variable_declarator", "public_field_definition", "required_parameter", "optional_parameter":
		if t := s.documentedType(parent, "type", ""); t != nil {
			return t
		}
		return s.typeFrom(parent.Field("type"), e)
	case "as_expression", "satisfies_expression":
		if parent.Has("const") {
			return s.context(parent, e, wanted)
		}
		return s.typeFrom(parent.Nth(1), e)
	case "assignment_expression", "augmented_assignment_expression":
		if !s.fileOf(n).isJavaScript() { // there the assignment is the declaration
			return s.typeOf(parent.Field("left"), e)
		}
		return s.documentedType(parent, "type", "")
	case "parenthesized_expression", "ternary_expression", "binary_expression", "await_expression", "pair", "jsx_expression", "jsx_attribute":
		return s.context(parent, e, wanted)
	case "object":
		return s.property(s.context(parent, e, wanted), memberName(n))
	case "jsx_opening_element", "jsx_self_closing_element":
		return s.property(s.propsOf(parent, e, wanted), memberName(n))
	case "jsx_element":
		return s.property(s.propsOf(parent.First(), e, wanted), "children")
	case "array":
		return s.elementAt(s.context(parent, e, wanted), slices.Index(slices.Collect(parent.Children()), n))
	case "return_statement", "arrow_function":
		for parent.Exists() && !isCallable(parent) {
			parent = parent.Parent()
		}
		if annotation := jsnode.Result(parent); annotation.Exists() {
			return s.awaited(s.typeFrom(annotation, e))
		}
		if sig := s.expectedSignature(parent, e); sig != nil {
			return s.awaited(s.result(sig))
		}
	}
	return nil
}
