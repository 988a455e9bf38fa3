package syntax

import (
	"cmp"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/syntax/cst"
	"github.com/searchdocs/searchdocs/internal/code/syntax/jsnode"
)

func (w *jsWalker) value(n cst.Node) Expr { return w.expr(n, asValue()) }

func (w *jsWalker) children(n cst.Node) {
	for child := range n.Children() {
		w.value(child)
	}
}

// expr visits any node and returns its value; how applies to its last name.
func (w *jsWalker) expr(n cst.Node, how usage) Expr {
	switch n.Kind() {
	case "", "property_identifier", "number", "regex", "true", "false", "null":
	case "string":
		return "string{}"
	case "identifier", "shorthand_property_identifier":
		if strings.HasPrefix(n.Text(), "import(") { // an import type, as the parser repairs it
			return Unknown
		}
		return w.useNode(n, how)
	case "this":
		this, _ := w.lookup("this")
		return this.value.or(Unknown)
	case "super":
		return Super
	case "member_expression", "nested_identifier":
		return w.useMemberNode(w.value(n.First()), n.Last(), how)
	case "subscript_expression":
		w.value(n.Field("index"))
		return w.value(n.Field("object")).element()
	case "call_expression":
		return w.call(n)
	case "new_expression":
		return w.construction(n)
	case "assignment_expression":
		return w.assignment(n)
	case "parenthesized_expression", "non_null_expression", "await_expression":
		return w.expr(n.First(), how)
	case "sequence_expression": // compilers call an import as (0, m.f)()
		last := n.Last()
		for part := range n.Children() {
			if part != last {
				w.value(part)
			}
		}
		return w.expr(last, how)
	case "as_expression":
		value := w.expr(n.First(), how)
		return w.typ(n.Nth(1)).or(value)
	case "satisfies_expression":
		return w.value(n.First()).or(w.typ(n.Nth(1)))
	case "type_assertion":
		return w.typ(n.First().First()).or(w.value(n.Last()))
	case "binary_expression":
		left, right := w.value(n.Field("left")), w.value(n.Field("right"))
		if operator := n.Field("operator").Kind(); operator == "||" || operator == "??" {
			return left.or(right)
		}
	case "ternary_expression":
		w.value(n.Field("condition"))
		return w.value(n.Field("consequence")).or(w.value(n.Field("alternative")))
	case "array":
		w.children(n)
		return "Array{}"
	default:
		w.other(n)
	}
	return Unknown
}

// other visits a statement, or an expression of whose value nothing is known.
func (w *jsWalker) other(n cst.Node) {
	switch n.Kind() {
	case "arrow_function", "function_expression", "generator_function":
		w.closure(n)
	case "class":
		defer w.leave(w.block())
		w.local = true
		w.classDeclaration(Symbol{Name: cmp.Or(n.Field("name").Text(), "class")}, n.Field("name"), n, n)
	case "object":
		w.looseObject(n)
	case "statement_block", "switch_case", "switch_default":
		defer w.leave(w.block())
		w.statements(n)
	case "for_statement":
		defer w.leave(w.block())
		w.local = true
		w.statements(n)
	case "for_in_statement":
		w.forIn(n)
	case "catch_clause":
		defer w.leave(w.block())
		w.pattern(n.Field("parameter"), Unknown, w.bindNode)
		w.value(n.Field("body"))
	case "jsx_opening_element", "jsx_self_closing_element":
		w.jsxElement(n)
	case "jsx_closing_element":
	case "type_annotation", "type_arguments", "implements_clause":
		w.typ(n)
	default:
		if !w.declaration(n) {
			w.children(n)
		}
	}
}

func (w *jsWalker) forIn(n cst.Node) {
	defer w.leave(w.block())
	w.local = true
	element := w.value(n.Field("right")).element()
	if n.Has("in") {
		element = Unknown
	}
	if n.Field("kind").Exists() {
		w.pattern(n.Field("left"), element, w.bindNode)
	} else {
		w.value(n.Field("left"))
	}
	w.value(n.Field("body"))
}

// pattern calls bind with each name in a pattern and its part of value.
func (w *jsWalker) pattern(n cst.Node, value Expr, bind func(name cst.Node, value Expr)) {
	switch n.Kind() {
	case "identifier", "this":
		bind(n, value)
	case "shorthand_property_identifier_pattern":
		bind(n, w.property(value, n))
	case "pair_pattern":
		w.pattern(n.Field("value"), w.property(value, n.Field("key")), bind)
	case "assignment_pattern", "object_assignment_pattern":
		w.value(n.Field("right"))
		w.pattern(n.Field("left"), value, bind)
	case "rest_pattern":
		w.pattern(n.First(), value, bind)
	case "array_pattern":
		if value = value.element(); strings.HasSuffix(string(value), "[]") {
			value = Unknown // it may be a tuple
		}
		fallthrough
	case "object_pattern":
		for part := range n.Children() {
			w.pattern(part, value, bind)
		}
	default:
		w.value(n)
	}
}

// property notes a key that is taken out of value, if that is known.
func (w *jsWalker) property(value Expr, key cst.Node) Expr {
	if w.computedKey(key); !value.known() || !strings.Contains(key.Kind(), "identifier") {
		return Unknown
	}
	return w.useMemberNode(value, key, asValue())
}

func (w *jsWalker) construction(n cst.Node) Expr {
	arguments := n.Field("arguments")
	class := w.expr(n.Field("constructor"), called(RefNew, count(arguments)))
	element := Unknown
	for argument := range n.Field("type_arguments").Children() {
		element = w.typ(argument)
	}
	w.children(arguments)
	if class == "Map" || class == "Set" || class == "Array" {
		return element.collection().or(class.instance())
	}
	return class.instance()
}

func (w *jsWalker) call(n cst.Node) Expr {
	function, arguments := n.Field("function"), n.Field("arguments")
	if !w.local && w.moduleCall(n) {
		return Unknown
	}
	if from, ok := requiredModule(n); ok {
		w.addImport(Import{From: from}, n.Start())
		return Unknown
	}
	w.typ(n.Field("type_arguments"))
	how := called(RefCall, count(arguments))
	if function.Kind() != "member_expression" {
		callee := w.expr(function, how)
		w.children(arguments)
		return callee.call()
	}
	receiver, name := w.value(function.First()), function.Last()
	method := w.useMemberNode(receiver, name, how)
	if !w.routeCall(n) {
		for argument := range arguments.Children() {
			if jsnode.IsFunction(argument) && visitsElements(name.Text()) {
				w.closure(argument, receiver.element())
			} else {
				w.value(argument)
			}
		}
	}
	return collectionResult(receiver, name.Text()).or(method.call())
}

func (w *jsWalker) assignment(n cst.Node) Expr {
	left, right := n.Field("left"), n.Field("right")
	if w.memberDefinition(n) {
		return Unknown
	}
	value := w.value(right)
	if n.Has("using") {
		w.bindNode(left, value)
	}
	if left.Kind() == "identifier" && w.assign(left.Text(), value) {
		return value
	}
	w.pattern(left, value, func(name cst.Node, _ Expr) { w.useNode(name, asValue()) })
	return value
}

// jsxElement notes a use of a component, and that the function around it is one.
func (w *jsWalker) jsxElement(n cst.Node) {
	if s := w.symbol(w.in); s.Kind == Function && (isCapitalized(s.Name) || s.Name == "default") {
		s.Flags |= Component
	}
	for child := range n.Children() {
		if child.FieldName() != "name" {
			w.value(child)
		} else if child.Kind() == "member_expression" || isCapitalized(child.Text()) {
			w.expr(child, called(RefCall, 1))
		}
	}
}
