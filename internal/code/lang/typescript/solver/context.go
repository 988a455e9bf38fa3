package solver

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
)

// expected returns the type that an expression's place calls for.
func (s *solver) expected(n cst.Node, e *env) *typ {
	return s.once(question{n, e, asAnything}, func() *typ { return s.context(n, e) })
}

func (s *solver) context(n cst.Node, e *env) *typ {
	switch parent := n.Parent(); parent.Kind() {
	case "arguments":
		if sig := s.callee(parent.Parent(), e, n); sig != nil {
			return s.parameterAt(sig, slices.Index(slices.Collect(parent.Children()), n))
		}
	case "variable_declarator", "public_field_definition", "required_parameter", "optional_parameter":
		return s.typeFrom(parent.Field("type"), e)
	case "as_expression", "satisfies_expression":
		return s.typeFrom(parent.Nth(1), e)
	case "assignment_expression", "augmented_assignment_expression":
		if !s.fileOf(n).isJavaScript() { // there the assignment is the declaration
			return s.typeOf(parent.Field("left"), e)
		}
	case "parenthesized_expression", "ternary_expression", "binary_expression", "await_expression":
		return s.expected(parent, e)
	case "pair":
		return s.expected(parent, e)
	case "object":
		return s.property(s.expected(parent, e), memberName(n))
	case "array":
		return s.elementAt(s.expected(parent, e), slices.Index(slices.Collect(parent.Children()), n))
	case "return_statement", "arrow_function":
		for parent.Exists() && !isCallable(parent) {
			parent = parent.Parent()
		}
		if annotation := jsnode.Result(parent); annotation.Exists() {
			return s.awaited(s.typeFrom(annotation, e))
		}
		if calls := s.shapeOf(s.expected(parent, e)).calls; len(calls) > 0 {
			return s.awaited(s.result(calls[0]))
		}
	}
	return nil
}
