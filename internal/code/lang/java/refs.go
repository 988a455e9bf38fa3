package java

import (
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
		return w.UseNode(n, extract.AsValue())
	case "this":
		return model.This
	case "super":
		return model.Super
	case "string_literal":
		return "String{}"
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
	case "object_creation_expression":
		return w.creation(n)
	case "array_access":
		w.value(n.Field("index"))
		return w.value(n.Field("array")).Element()
	case "cast_expression":
		w.value(n.Field("value"))
		return w.typ(n.Field("type"))
	case "parenthesized_expression":
		return w.value(n.First())
	case "ternary_expression":
		w.value(n.Field("condition"))
		return w.value(n.Field("consequence")).Or(w.value(n.Field("alternative")))
	case "type_identifier", "scoped_type_identifier", "generic_type", "array_type":
		return w.typ(n)
	default:
		w.statement(n)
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
				w.BindNode(declarator.Field("name"), declared.Or(w.value(declarator.Field("value"))))
			}
		}
	case "formal_parameter", "spread_parameter", "resource", "catch_formal_parameter":
		w.variable(n)
	case "enhanced_for_statement":
		defer w.Leave(w.Block())
		w.BindNode(n.Field("name"), w.typ(n.Field("type")).Or(w.value(n.Field("value")).Element()))
		w.value(n.Field("body"))
	case "instanceof_expression":
		w.value(n.Field("left"))
		w.value(n.Field("pattern"))
		w.BindNode(n.Field("name"), w.typ(n.Field("right")))
	case "record_pattern":
		w.recordName(n.First().Child("type_identifier").Or(n.First()))
		w.typ(n.First().Child("type_arguments"))
		w.value(n.Last())
	case "type_pattern", "record_pattern_component":
		w.BindNode(n.Last(), w.typ(n.First()))
	case "lambda_expression":
		w.lambda(n, model.Unknown)
	case "annotation", "marker_annotation":
		if name := n.Field("name"); name.Kind() == "identifier" {
			w.UseType(name, extract.AsType())
		}
		w.value(n.Field("arguments"))
	case "element_value_pair", "labeled_statement":
		w.value(n.Last())
	default:
		if !w.declaration(n) {
			w.children(n)
		}
	}
}

func (w *walker) variable(n cst.Node) {
	name, typ := javaParam(n)
	if !name.Exists() {
		w.children(n)
		return
	}
	w.value(n.Child("modifiers"))
	value := w.typ(typ.Or(n.Child("catch_type"))).Or(w.value(n.Field("value")))
	if n.Has("...") {
		value = value.Collection()
	}
	w.BindNode(name, value)
}

func (w *walker) lambda(n cst.Node, argument model.Expr) {
	defer w.Leave(w.Block())
	switch params := n.Field("parameters"); params.Kind() {
	case "identifier":
		w.BindNode(params, argument)
	case "inferred_parameters":
		for name := range params.Children() {
			w.BindNode(name, model.Unknown)
		}
	default:
		w.children(params)
	}
	w.value(n.Field("body"))
}

func (w *walker) call(n cst.Node) model.Expr {
	name, arguments := n.Field("name"), n.Field("arguments")
	how := extract.Called(model.RefCall, extract.Count(arguments))
	receiver, method := model.Unknown, model.Expr(name.Text())
	if object := n.Field("object"); object.Exists() {
		receiver = w.value(object)
		method = w.UseMemberNode(receiver, name, how)
	} else if method != "" && method != model.Super && method != model.This {
		w.Ref("", name.Text(), name.Start(), how) // no variable hides a method
	}
	w.typ(n.Field("type_arguments"))
	for argument := range arguments.Children() {
		if argument.Kind() == "lambda_expression" && w.VisitsElements(name.Text()) {
			w.lambda(argument, receiver.Element())
		} else {
			w.value(argument)
		}
	}
	return w.CollectionResult(receiver, name.Text()).Or(method.Call())
}

func (w *walker) creation(n cst.Node) model.Expr {
	typ, arguments := n.Field("type"), n.Field("arguments")
	if outer := n.Head(); outer.IsNamed() {
		w.value(outer)
	}
	value := w.namedType(typ, extract.Called(model.RefNew, extract.Count(arguments)))
	w.children(arguments)
	w.anonymousClass(n, extract.TypeName(typ.Text()))
	return value
}

// typeParams binds each type parameter to its first bound.
func (w *walker) typeParams(n cst.Node) {
	list := n.Field("type_parameters")
	for param := range list.Children() {
		w.Bind(extract.TypeParamKey(param.Child("type_identifier").Text()), model.Unknown)
	}
	for param := range list.Children() {
		w.Assign(extract.TypeParamKey(param.Child("type_identifier").Text()), w.typ(param.Child("type_bound")).Named())
	}
}

func (w *walker) typ(n cst.Node) model.Expr { return w.namedType(n, extract.AsType()) }

// namedType visits a type and returns a value of it; how applies to its name.
func (w *walker) namedType(n cst.Node, how extract.Usage) model.Expr {
	switch n.Kind() {
	case "type_identifier":
		if n.Text() == "var" {
			return model.Unknown
		}
		return w.UseType(n, how).Instance()
	case "scoped_type_identifier":
		return w.UseMemberNode(w.typ(n.First()).Named(), n.Last(), how).Instance()
	case "array_type":
		return w.typ(n.Field("element")).Collection()
	case "generic_type":
		generic, last := w.namedType(n.First(), how), model.Unknown
		for argument := range n.Child("type_arguments").Children() {
			last = w.typ(argument)
		}
		switch generic.Named() {
		case "List", "ArrayList", "LinkedList", "Set", "HashSet", "Collection", "Iterable", "Iterator", "Stream", "Optional",
			"Queue", "Deque", "Map", "HashMap", "LinkedHashMap", "ConcurrentMap", "ConcurrentHashMap":
			return last.Collection().Or(generic)
		}
		return generic
	}
	first := model.Unknown
	for child := range n.Children() {
		first = first.Or(w.typ(child))
	}
	return first
}
