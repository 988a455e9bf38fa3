package typescript

import (
	"cmp"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

func (w *walker) value(n cst.Node) model.Expr { return w.expr(n, extract.AsValue()) }

func (w *walker) children(n cst.Node) {
	for child := range n.Children() {
		w.value(child)
	}
}

// expr visits any node and returns its value; how applies to its last name.
func (w *walker) expr(n cst.Node, how extract.Usage) model.Expr {
	switch n.Kind() {
	case "", "property_identifier", "number", "regex", "true", "false", "null":
	case "string":
		return "string{}"
	case "identifier", "shorthand_property_identifier":
		if strings.HasPrefix(n.Text(), "import(") { // an import type, as the parser repairs it
			return model.Unknown
		}
		return w.UseNode(n, how)
	case "this":
		this, _ := w.Lookup("this")
		return this.Value.Or(model.Unknown)
	case "super":
		return model.Super
	case "member_expression", "nested_identifier":
		return w.UseMemberNode(w.value(n.First()), n.Last(), how)
	case "subscript_expression":
		w.value(n.Field("index"))
		return w.value(n.Field("object")).Element()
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
		return w.typ(n.Nth(1)).Or(value)
	case "satisfies_expression":
		return w.value(n.First()).Or(w.typ(n.Nth(1)))
	case "type_assertion":
		return w.typ(n.First().First()).Or(w.value(n.Last()))
	case "binary_expression":
		left, right := w.value(n.Field("left")), w.value(n.Field("right"))
		if operator := n.Field("operator").Kind(); operator == "||" || operator == "??" {
			return left.Or(right)
		}
	case "ternary_expression":
		w.value(n.Field("condition"))
		return w.value(n.Field("consequence")).Or(w.value(n.Field("alternative")))
	case "array":
		w.children(n)
		return "Array{}"
	default:
		w.other(n)
	}
	return model.Unknown
}

// other visits a statement, or an expression of whose value nothing is known.
func (w *walker) other(n cst.Node) {
	switch n.Kind() {
	case "arrow_function", "function_expression", "generator_function":
		w.closure(n)
	case "class":
		defer w.Leave(w.Block())
		w.Local = true
		w.classDeclaration(model.Declaration{Name: cmp.Or(n.Field("name").Text(), "class")}, n.Field("name"), n, n)
	case "object":
		w.looseObject(n)
	case "statement_block", "switch_case", "switch_default":
		defer w.Leave(w.Block())
		w.statements(n)
	case "for_statement":
		defer w.Leave(w.Block())
		w.Local = true
		w.statements(n)
	case "for_in_statement":
		w.forIn(n)
	case "catch_clause":
		defer w.Leave(w.Block())
		w.pattern(n.Field("parameter"), model.Unknown, w.BindNode)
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

func (w *walker) forIn(n cst.Node) {
	defer w.Leave(w.Block())
	w.Local = true
	element := w.value(n.Field("right")).Element()
	if n.Has("in") {
		element = model.Unknown
	}
	if n.Field("kind").Exists() {
		w.pattern(n.Field("left"), element, w.BindNode)
	} else {
		w.value(n.Field("left"))
	}
	w.value(n.Field("body"))
}

// pattern calls bind with each name in a pattern and its part of value.
func (w *walker) pattern(n cst.Node, value model.Expr, bind func(name cst.Node, value model.Expr)) {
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
		if value = value.Element(); strings.HasSuffix(string(value), "[]") {
			value = model.Unknown // it may be a tuple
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
func (w *walker) property(value model.Expr, key cst.Node) model.Expr {
	if w.computedKey(key); !value.Known() || !strings.Contains(key.Kind(), "identifier") {
		return model.Unknown
	}
	return w.UseMemberNode(value, key, extract.AsValue())
}

func (w *walker) construction(n cst.Node) model.Expr {
	arguments := n.Field("arguments")
	class := w.expr(n.Field("constructor"), extract.Called(model.RefNew, extract.Count(arguments)))
	element := model.Unknown
	for argument := range n.Field("type_arguments").Children() {
		element = w.typ(argument)
	}
	w.children(arguments)
	if class == "Map" || class == "Set" || class == "Array" {
		return element.Collection().Or(class.Instance())
	}
	return class.Instance()
}

func (w *walker) call(n cst.Node) model.Expr {
	function, arguments := n.Field("function"), n.Field("arguments")
	if !w.Local && w.moduleCall(n) {
		return model.Unknown
	}
	if source := jsnode.Loaded(n); source.Exists() {
		w.AddImport(model.Import{From: jsnode.Name(source)}, n.Start())
		return model.Unknown
	}
	w.typ(n.Field("type_arguments"))
	how := extract.Called(model.RefCall, extract.Count(arguments))
	if function.Kind() != "member_expression" {
		callee := w.expr(function, how)
		w.describedRoute(n)
		w.children(arguments)
		return callee.Call()
	}
	receiver, name := w.value(function.First()), function.Last()
	method := w.UseMemberNode(receiver, name, how)
	if !w.routeCall(n) {
		for argument := range arguments.Children() {
			if jsnode.IsFunction(argument) && w.VisitsElements(name.Text()) {
				w.closure(argument, receiver.Element())
			} else {
				w.value(argument)
			}
		}
	}
	return w.CollectionResult(receiver, name.Text()).Or(method.Call())
}

func (w *walker) assignment(n cst.Node) model.Expr {
	left, right := n.Field("left"), n.Field("right")
	if w.memberDefinition(n) {
		return model.Unknown
	}
	value := w.value(right)
	if n.Has("using") {
		w.BindNode(left, value)
	}
	if left.Kind() == "identifier" && w.Assign(left.Text(), value) {
		return value
	}
	w.pattern(left, value, func(name cst.Node, _ model.Expr) { w.UseNode(name, extract.AsValue()) })
	return value
}

// jsxElement notes a use of a component, and that the function around it is one.
func (w *walker) jsxElement(n cst.Node) {
	if s := w.Symbol(w.In); s.Kind == model.Function && (extract.IsCapitalized(s.Name) || s.Name == "default") {
		s.Flags |= model.Component
	}
	for child := range n.Children() {
		if child.FieldName() != "name" {
			w.value(child)
		} else if child.Kind() == "member_expression" || extract.IsCapitalized(child.Text()) {
			w.expr(child, extract.Called(model.RefCall, 1))
		}
	}
}
