package java

import (
	"slices"
	"strconv"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

func (w *walker) children(n cst.Node) {
	for child := range n.Children() {
		w.value(child)
	}
}

// value visits any node and returns its value.
func (w *walker) value(n cst.Node) model.Expr {
	switch n.Kind() {
	case "", "break_statement", "continue_statement":
	case "identifier":
		if local, ok := w.Lookup(n.Text()); ok && !local.Declared && local.In != w.In {
			return atLeast(local.Value) // a field of the local class may hide it
		}
		return w.UseNode(n, extract.AsValue())
	case "this":
		return model.This
	case "super":
		return model.Super
	case "class_literal":
		return model.Expr("Class").Of(w.typ(n.First()))
	case "binary_expression":
		return operation(n.Field("operator").Text(), w.value(n.Field("left")), w.value(n.Field("right")))
	case "unary_expression":
		if operand := w.value(n.Field("operand")); n.Has("!") || literalType(n.Field("operand")).Known() {
			return operand
		}
	case "array_creation_expression":
		element := w.typ(n.Field("type"))
		for part := range n.Children() {
			if part.FieldName() != "type" {
				w.value(part)
			}
		}
		return withDimensions(element, n)
	case "lambda_expression":
		return w.lambda(n, model.Unknown, 0)
	case "field_access":
		object := w.value(n.Field("object"))
		if field := n.Field("field"); field.Kind() == "identifier" {
			return w.UseMemberNode(object, field, extract.AsValue())
		}
		return object.Instance() // Outer.this
	case "method_invocation":
		return w.call(n)
	case "method_reference":
		if receiver := w.value(n.First()); !n.Has("new") {
			w.UseMemberNode(receiver, n.Last(), extract.AsValue())
		}
		return functionType + "{}"
	case "object_creation_expression":
		return w.creation(n)
	case "array_access":
		w.value(n.Field("index"))
		return w.value(n.Field("array")).Element()
	case "cast_expression":
		w.value(n.Field("value"))
		var each []model.Expr
		for part := range n.Children() {
			if part.FieldName() == "type" {
				each = append(each, w.typ(part))
			}
		}
		return model.Either(each...)
	case "parenthesized_expression":
		return w.value(n.First())
	case "ternary_expression":
		w.value(n.Field("condition"))
		each := []model.Expr{w.value(n.Field("consequence")), w.value(n.Field("alternative"))}
		return model.Either(slices.DeleteFunc(each, func(value model.Expr) bool { return value == nullType+"{}" })...)
	case "type_identifier", "scoped_type_identifier", "generic_type", "array_type":
		return w.typ(n)
	default:
		w.statement(n)
		return literalType(n)
	}
	return model.Unknown
}

// statement visits what binds names or has no known value.
func (w *walker) statement(n cst.Node) {
	switch n.Kind() {
	case "block", "constructor_body", "for_statement", "catch_clause", "try_with_resources_statement", "switch_block", "switch_rule":
		defer w.Leave(w.Block())
		w.children(n)
	case "local_variable_declaration":
		declared := w.typ(n.Field("type"))
		for declarator := range n.Children() {
			if declarator.FieldName() == "declarator" {
				w.BindNode(declarator.Field("name"), withDimensions(declaredOr(n, declared, w.value(declarator.Field("value"))), declarator))
			}
		}
	case "formal_parameter", "spread_parameter", "resource", "catch_formal_parameter":
		w.variable(n)
	case "enhanced_for_statement":
		defer w.Leave(w.Block())
		all := w.value(n.Field("value"))
		element := model.Either(all.Element(), all.Member("iterator").Call().Member("next").Call())
		w.BindNode(n.Field("name"), withDimensions(declaredOr(n, w.typ(n.Field("type")), element), n))
		w.value(n.Field("body"))
	case "instanceof_expression":
		w.value(n.Field("left"))
		w.value(n.Field("pattern"))
		// The variable is kept to the end of the block, where its name may mean a field again.
		w.BindNode(n.Field("name"), atLeast(w.typ(n.Field("right"))))
	case "record_pattern":
		w.recordName(n.First().Child("type_identifier").Or(n.First()))
		w.typ(n.First().Child("type_arguments"))
		w.value(n.Last())
	case "type_pattern", "record_pattern_component":
		w.BindNode(n.Last(), atLeast(w.typ(n.First())))
	case "annotation", "marker_annotation":
		w.annotation(n)
	case "labeled_statement":
		w.value(n.Last())
	default:
		if !w.declaration(n) {
			w.children(n)
		}
	}
}

// declaredOr returns the type that n declares or, for "var", the inferred one.
func declaredOr(n cst.Node, declared, inferred model.Expr) model.Expr {
	if n.Field("type").Text() == "var" {
		return inferred
	}
	return declared
}

// annotation notes the type and each element that is given a value.
func (w *walker) annotation(n cst.Node) {
	typ := w.annotationType(n.Field("name"))
	for argument := range n.Field("arguments").Children() {
		if argument.Kind() == "element_value_pair" {
			w.UseMemberNode(typ.Instance(), argument.Field("key"), extract.AsValue())
			argument = argument.Field("value")
		}
		w.value(argument)
	}
}

func (w *walker) annotationType(name cst.Node) model.Expr {
	if name.Kind() == "scoped_identifier" {
		return w.UseMemberNode(w.annotationType(name.Field("scope")), name.Field("name"), extract.AsType())
	}
	return w.UseType(name, extract.AsType())
}

func (w *walker) variable(n cst.Node) {
	name, typ := javaParam(n)
	if !name.Exists() {
		w.children(n)
		return
	}
	w.value(n.Child("modifiers"))
	value := withDimensions(declaredOr(n, w.typ(typ.Or(n.Child("catch_type"))), w.value(n.Field("value"))), n)
	if n.Has("...") {
		value = value.Collection()
	}
	w.BindNode(name, value)
}

// lambda visits one that is passed to method, at a position.
func (w *walker) lambda(n cst.Node, method model.Expr, position int) model.Expr {
	defer w.Leave(w.Block())
	bind := func(name cst.Node, index int) {
		value := method.CallWith(model.Unknown.As(strconv.Itoa(position) + lambdaMark + strconv.Itoa(index)))
		if value == method.Call() { // the chain is too long to say more
			value = model.Unknown
		}
		w.BindNode(name, value)
	}
	switch params := n.Field("parameters"); params.Kind() {
	case "identifier":
		bind(params, 0)
	case "inferred_parameters":
		for index, name := range slices.Collect(params.Children()) {
			bind(name, index)
		}
	default:
		w.children(params)
	}
	w.value(n.Field("body"))
	return functionType + "{}"
}

// arguments visits those of a call of method.
func (w *walker) arguments(list cst.Node, method model.Expr) (values []model.Expr) {
	for argument := range list.Children() {
		if argument.Kind() == "lambda_expression" {
			values = append(values, w.lambda(argument, method, len(values)))
		} else {
			values = append(values, w.value(argument))
		}
	}
	return values
}

func (w *walker) call(n cst.Node) model.Expr {
	name, object := n.Field("name"), n.Field("object")
	receiver, method := model.Expr(""), model.Expr(name.Text()) // no variable hides a method
	if object.Exists() {
		receiver = w.value(object)
		method = receiver.Member(name.Text())
	}
	w.typ(n.Field("type_arguments"))
	arguments := w.arguments(n.Field("arguments"), method)
	if method != model.Super && method != model.This && name.Text() != "" {
		w.Ref(receiver, name.Text(), name.Start(), extract.CalledWith(model.RefCall, arguments))
	}
	return method.CallWith(arguments...)
}

func (w *walker) creation(n cst.Node) model.Expr {
	typ, outer := n.Field("type"), n.Head()
	if outer.IsNamed() {
		w.value(outer)
	}
	value := w.namedType(typ, extract.CalledWith(model.RefNew, w.arguments(n.Field("arguments"), model.Unknown)))
	w.anonymousClass(n, extract.TypeName(typ.Text()))
	if n.Has("class_body") || outer.IsNamed() {
		return atLeast(value)
	}
	return value
}
