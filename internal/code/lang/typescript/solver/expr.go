package solver

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/cst"
)

// typeOf returns the type of an expression.
func (s *solver) typeOf(n cst.Node, e *env) *typ {
	return s.once(question{n, e, asValue}, func() *typ { return s.expression(n, e) })
}

func (s *solver) expression(n cst.Node, e *env) *typ {
	switch n.Kind() {
	case "identifier", "shorthand_property_identifier":
		return s.narrow(n, s.valueOf(s.entity(n, asValue), e), e)
	case "member_expression", "nested_identifier":
		if y := s.entity(n, asValue); y != nil {
			return s.valueOf(y, nil)
		}
		return s.narrow(n, s.property(s.typeOf(n.First(), e), n.Last().Text()), e)
	case "subscript_expression":
		return s.indexed(s.typeOf(n.Field("object"), e), s.key(n.Field("index"), e))
	case "this":
		return s.narrow(n, s.thisAt(n, e), e)
	case "super":
		return s.superAt(n, e)
	case "call_expression", "new_expression":
		return s.call(n, e)
	case "parenthesized_expression", "sequence_expression", "non_null_expression", "satisfies_expression", "assignment_expression":
		return s.typeOf(unwrap(n), e)
	case "augmented_assignment_expression", "instantiation_expression":
		return s.typeOf(n.First(), e)
	case "as_expression":
		if n.Has("const") {
			return s.typeOf(n.First(), e)
		}
		return s.typeFrom(n.Last(), e)
	case "type_assertion":
		return s.typeFrom(n.First().First(), e)
	case "await_expression":
		return s.awaited(s.typeOf(n.First(), e))
	case "ternary_expression":
		return union(s.typeOf(n.Field("consequence"), e), s.typeOf(n.Field("alternative"), e))
	case "binary_expression":
		return s.binary(n, e)
	case "arrow_function", "function_expression", "generator_function", "method_definition":
		return function(&signature{node: n, env: e})
	case "class":
		return s.valueOf(&symbol{name: n.Field("name").Text(), decls: []cst.Node{n}}, e)
	case "object", "jsx_opening_element", "jsx_self_closing_element":
		return object(func(into *shape) { s.addLiteral(into, n, e) })
	case "literal_type", "predefined_type": // the key in the type "typeof x['a']"
		return s.typeFrom(n, e)
	case "meta_property":
		return s.instantiate(s.global("ImportMeta", asType), nil)
	case "array":
		return s.list(n, e)
	}
	return constant(n)
}

// list types a short array literal as a tuple, which can also do all that an array can.
func (s *solver) list(n cst.Node, e *env) *typ {
	const longestTuple = 32
	t := &typ{form: kindTuple}
	for item := range n.Children() {
		t.args = append(t.args, later(func() *typ { return s.argumentType(item, e) }))
	}
	switch {
	case len(t.args) == 0:
		return s.builtin("Array", ready(nil))
	case len(t.args) > longestTuple || n.Has("spread_element"):
		return s.builtin("Array", s.shapeOf(t).index)
	}
	return t
}

func constant(n cst.Node) *typ {
	switch n.Kind() {
	case "string":
		return literal(unquote(n), "string")
	case "number":
		return literal(n.Text(), "number")
	case "true", "false":
		return literal(n.Text(), "boolean")
	case "template_string":
		return primitive("string")
	case "null", "undefined":
		return primitive(n.Kind())
	case "unary_expression":
		if n.Has("!") {
			return primitive("boolean")
		}
	}
	return nil
}

// key returns the type of the i in x[i]; a symbol goes by how it is written.
func (s *solver) key(n cst.Node, e *env) *typ {
	t := s.typeOf(n, e)
	if t == nil || t.isPrimitive("symbol", "unique symbol") {
		return literal("["+n.Text()+"]", "symbol")
	}
	return t
}

func (s *solver) binary(n cst.Node, e *env) *typ {
	switch n.Field("operator").Text() {
	case "&&":
		return s.typeOf(n.Field("right"), e)
	case "||", "??":
		return union(s.typeOf(n.Field("left"), e), s.typeOf(n.Field("right"), e))
	case "===", "!==", "==", "!=", "<", ">", "<=", ">=", "in", "instanceof":
		return primitive("boolean")
	case "-", "*", "/", "%", "**":
		return primitive("number")
	}
	return nil
}

func (s *solver) addLiteral(into *shape, n cst.Node, e *env) {
	into.written = append(into.written, n)
	s.addMembers(into, n, e, false)
	for _, part := range slices.Backward(slices.Collect(n.Children())) {
		if is(part, "jsx_expression") {
			part = part.First()
		}
		if is(part, "spread_element") {
			into.inherit(s.shapeOf(s.typeOf(part.First(), e)))
		}
	}
}
