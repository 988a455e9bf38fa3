package syntax

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/syntax/cst"
)

func (w *rustWalker) value(n cst.Node) Expr { return w.expr(n, asValue()) }

func (w *rustWalker) children(n cst.Node) {
	for child := range n.Children() {
		w.value(child)
	}
}

// expr visits any node and returns its value; how applies to its last name.
func (w *rustWalker) expr(n cst.Node, how usage) Expr {
	switch n.Kind() {
	case "", "label", "lifetime", "visibility_modifier":
	case "identifier":
		if n.Text() == "Self" {
			return This
		}
		return w.useNode(n, how)
	case "self":
		return This
	case "scoped_identifier", "crate", "super":
		return w.path(n, how)
	case "generic_function":
		w.typ(n.Field("type_arguments"))
		return w.expr(n.Field("function"), how)
	case "field_expression":
		return w.useMemberNode(w.value(n.Field("value")), n.Field("field"), how)
	case "call_expression":
		return w.call(n)
	case "struct_expression":
		return w.structLiteral(n)
	case "index_expression":
		if w.value(n.Last()); n.Last().Kind() == "range_expression" {
			return w.value(n.First())
		}
		return w.value(n.First()).element()
	case "try_expression", "await_expression", "parenthesized_expression", "reference_expression", "unary_expression", "unsafe_block":
		return w.value(n.Last())
	case "type_cast_expression":
		w.value(n.Field("value"))
		return w.typ(n.Field("type"))
	case "macro_invocation":
		w.macro(n)
	default:
		w.statement(n)
	}
	return Unknown
}

// statement visits what binds names or has no known value.
func (w *rustWalker) statement(n cst.Node) {
	switch n.Kind() {
	case "block":
		defer w.leave(w.block())
		w.items(n)
	case "if_expression", "while_expression":
		outer := w.block()
		w.value(n.Field("condition"))
		w.value(n.Field("consequence").Or(n.Field("body")))
		w.leave(outer)
		w.value(n.Field("alternative"))
	case "let_declaration", "let_condition":
		value := w.typ(n.Field("type")).or(w.value(n.Field("value")))
		w.value(n.Field("alternative"))
		router := w.router(n.Field("value"))
		w.pattern(n.Field("pattern"), value)
		w.nameRouter(n.Field("pattern"), router)
	case "for_expression":
		defer w.leave(w.block())
		w.pattern(n.Field("pattern"), w.value(n.Field("value")).element())
		w.value(n.Field("body"))
	case "match_expression":
		subject := w.value(n.Field("value"))
		for arm := range n.Field("body").Children() {
			outer := w.block()
			w.pattern(arm.Field("pattern").First(), subject)
			w.value(arm.Field("pattern").Field("condition"))
			w.value(arm.Field("value"))
			w.leave(outer)
		}
	case "closure_expression":
		w.closure(n, Unknown)
	default:
		if !w.item(n) {
			w.children(n)
		}
	}
}

func (w *rustWalker) closure(n cst.Node, argument Expr) {
	defer w.leave(w.block())
	w.bindParams(n.Field("parameters"), argument)
	w.typ(n.Field("return_type"))
	w.value(n.Field("body"))
}

func (w *rustWalker) bindParams(list cst.Node, untyped Expr) {
	for param := range list.Children() {
		switch param.Kind() {
		case "self_parameter", "attribute_item":
		case "parameter":
			w.pattern(param.Field("pattern"), w.typ(param.Field("type")))
		default:
			w.pattern(param, untyped)
		}
	}
}

// path visits a::b::c, whose first name no variable hides. In a path, the heads
// crate, super and self are modules.
func (w *rustWalker) path(n cst.Node, how usage) Expr {
	switch n.Kind() {
	case "crate", "super", "self":
		return Expr(n.Text())
	case "identifier", "type_identifier":
		if n.Text() == "Self" {
			return This
		}
		return w.useType(n, how)
	case "scoped_identifier", "scoped_type_identifier":
		name, head := n.Field("name"), n.Field("path")
		if !head.Exists() {
			return w.path(name, how)
		}
		return w.useMemberNode(w.path(head, asValue()), name, how)
	case "generic_type", "generic_type_with_turbofish":
		w.typ(n.Field("type_arguments"))
		return w.path(n.Field("type"), how)
	case "bracketed_type":
		return w.path(n.First(), how)
	case "qualified_type":
		w.typ(n.Field("type"))
		return w.path(n.Field("alias"), asType())
	}
	return w.typ(n).named()
}

// pattern binds the names in a pattern that matches value.
func (w *rustWalker) pattern(n cst.Node, value Expr) {
	switch n.Kind() {
	case "identifier":
		if isCapitalized(n.Text()) { // a constant or a variant
			w.value(n)
		} else {
			w.bindNode(n, value)
		}
	case "scoped_identifier", "macro_invocation":
		w.value(n)
	case "tuple_struct_pattern", "struct_pattern":
		typ := w.path(n.Field("type"), asType())
		if typ != "Some" && typ != "Ok" {
			value = Unknown
		}
		for part := range n.Children() {
			if name := part.Field("name"); part.Kind() == "field_pattern" {
				w.fieldPattern(part, name, w.useMemberNode(typ.instance(), name, asValue()))
			} else if part.FieldName() != "type" {
				w.pattern(part, value)
			}
		}
	case "tuple_pattern", "slice_pattern":
		value = Unknown
		fallthrough
	default:
		for part := range n.Children() {
			w.pattern(part, value)
		}
	}
}

func (w *rustWalker) fieldPattern(n, name cst.Node, value Expr) {
	if pattern := n.Field("pattern"); pattern.Exists() {
		w.pattern(pattern, value)
	} else {
		w.bindNode(name, value)
	}
}

func (w *rustWalker) structLiteral(n cst.Node) Expr {
	value := w.path(n.Field("name"), called(RefNew, 0))
	if value != This {
		value = value.instance()
	}
	for field := range n.Field("body").Children() {
		switch field.Kind() {
		case "field_initializer":
			w.useMemberNode(value, field.Field("field"), asValue())
			w.value(field.Field("value"))
		case "shorthand_field_initializer":
			w.useMemberNode(value, field.Last(), asValue())
		default:
			w.value(field)
		}
	}
	return value
}

func (w *rustWalker) call(n cst.Node) Expr {
	function, arguments := n.Field("function"), n.Field("arguments")
	how := called(RefCall, count(arguments))
	if function.Kind() != "field_expression" {
		callee, last := w.expr(function, how), Unknown
		for argument := range arguments.Children() {
			last = w.value(argument)
		}
		owner, name, _ := strings.Cut(string(callee), ".")
		switch {
		case callee == "Some" || callee == "Ok" || isRustWrapper(owner) && (name == "new" || name == "clone" || name == "pin"):
			return last
		case name == "default": // usually derived, and so declared nowhere
			return Expr(owner).instance()
		}
		return callee.call()
	}
	receiver, name := w.value(function.Field("value")), function.Field("field")
	method := w.useMemberNode(receiver, name, how)
	for argument := range arguments.Children() {
		if argument.Kind() == "closure_expression" && visitsElements(name.Text()) {
			w.closure(argument, receiver.element())
		} else {
			w.value(argument)
		}
	}
	w.routeCall(n)
	switch name.Text() {
	case "unwrap", "expect", "clone", "to_owned", "as_ref", "as_mut", "as_deref", "borrow", "borrow_mut", "lock", "map_err", "ok_or", "ok_or_else", "ok":
		return receiver // these only add or remove what an Expr sees through
	case "iter", "iter_mut", "into_iter":
		return receiver.element().collection()
	}
	return collectionResult(receiver, name.Text()).or(method.call())
}
