package syntax

import "github.com/searchdocs/searchdocs/internal/code/syntax/cst"

func (w *javaWalker) children(n cst.Node) {
	for child := range n.Children() {
		w.value(child)
	}
}

// value visits any node and returns its value.
func (w *javaWalker) value(n cst.Node) Expr {
	switch n.Kind() {
	case "", "break_statement", "continue_statement":
	case "identifier":
		return w.useNode(n, asValue())
	case "this":
		return This
	case "super":
		return Super
	case "string_literal":
		return "String{}"
	case "field_access":
		object := w.value(n.Field("object"))
		if field := n.Field("field"); field.Kind() == "identifier" {
			return w.useMemberNode(object, field, asValue())
		}
		return object.instance() // Outer.this
	case "method_invocation":
		return w.call(n)
	case "method_reference":
		if receiver := w.value(n.First()); !n.Has("new") {
			w.useMemberNode(receiver, n.Last(), asValue())
		}
	case "object_creation_expression":
		return w.creation(n)
	case "array_access":
		w.value(n.Field("index"))
		return w.value(n.Field("array")).element()
	case "cast_expression":
		w.value(n.Field("value"))
		return w.typ(n.Field("type"))
	case "parenthesized_expression":
		return w.value(n.First())
	case "ternary_expression":
		w.value(n.Field("condition"))
		return w.value(n.Field("consequence")).or(w.value(n.Field("alternative")))
	case "type_identifier", "scoped_type_identifier", "generic_type", "array_type":
		return w.typ(n)
	default:
		w.statement(n)
	}
	return Unknown
}

// statement visits what binds names or has no known value.
func (w *javaWalker) statement(n cst.Node) {
	switch n.Kind() {
	case "block", "constructor_body", "for_statement", "catch_clause", "try_with_resources_statement", "switch_block", "switch_rule":
		defer w.leave(w.block())
		w.children(n)
	case "local_variable_declaration":
		declared := w.typ(n.Field("type"))
		for declarator := range n.Children() {
			if declarator.FieldName() == "declarator" {
				w.bindNode(declarator.Field("name"), declared.or(w.value(declarator.Field("value"))))
			}
		}
	case "formal_parameter", "spread_parameter", "resource", "catch_formal_parameter":
		w.variable(n)
	case "enhanced_for_statement":
		defer w.leave(w.block())
		w.bindNode(n.Field("name"), w.typ(n.Field("type")).or(w.value(n.Field("value")).element()))
		w.value(n.Field("body"))
	case "instanceof_expression":
		w.value(n.Field("left"))
		w.value(n.Field("pattern"))
		w.bindNode(n.Field("name"), w.typ(n.Field("right")))
	case "type_pattern", "record_pattern_component":
		w.bindNode(n.Last(), w.typ(n.First()))
	case "lambda_expression":
		w.lambda(n, Unknown)
	case "annotation", "marker_annotation":
		if name := n.Field("name"); name.Kind() == "identifier" {
			w.useType(name, asType())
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

func (w *javaWalker) variable(n cst.Node) {
	name, typ := javaParam(n)
	if !name.Exists() {
		w.children(n)
		return
	}
	w.value(n.Child("modifiers"))
	value := w.typ(typ.Or(n.Child("catch_type"))).or(w.value(n.Field("value")))
	if n.Has("...") {
		value = value.collection()
	}
	w.bindNode(name, value)
}

func (w *javaWalker) lambda(n cst.Node, argument Expr) {
	defer w.leave(w.block())
	switch params := n.Field("parameters"); params.Kind() {
	case "identifier":
		w.bindNode(params, argument)
	case "inferred_parameters":
		for name := range params.Children() {
			w.bindNode(name, Unknown)
		}
	default:
		w.children(params)
	}
	w.value(n.Field("body"))
}

func (w *javaWalker) call(n cst.Node) Expr {
	name, arguments := n.Field("name"), n.Field("arguments")
	how := called(RefCall, count(arguments))
	receiver, method := Unknown, Expr(name.Text())
	if object := n.Field("object"); object.Exists() {
		receiver = w.value(object)
		method = w.useMemberNode(receiver, name, how)
	} else if method != "" {
		w.ref("", name.Text(), name.Start(), how) // no variable hides a method
	}
	w.typ(n.Field("type_arguments"))
	for argument := range arguments.Children() {
		if argument.Kind() == "lambda_expression" && visitsElements(name.Text()) {
			w.lambda(argument, receiver.element())
		} else {
			w.value(argument)
		}
	}
	return collectionResult(receiver, name.Text()).or(method.call())
}

func (w *javaWalker) creation(n cst.Node) Expr {
	typ, arguments := n.Field("type"), n.Field("arguments")
	if outer := n.Head(); outer.IsNamed() {
		w.value(outer)
	}
	value := w.namedType(typ, called(RefNew, count(arguments)))
	w.children(arguments)
	w.anonymousClass(n, typeName(typ.Text()))
	return value
}

// typeParams binds each type parameter to its first bound.
func (w *javaWalker) typeParams(n cst.Node) {
	list := n.Field("type_parameters")
	for param := range list.Children() {
		w.bind(typeParamKey(param.Child("type_identifier").Text()), Unknown)
	}
	for param := range list.Children() {
		w.assign(typeParamKey(param.Child("type_identifier").Text()), w.typ(param.Child("type_bound")).named())
	}
}

func (w *javaWalker) typ(n cst.Node) Expr { return w.namedType(n, asType()) }

// namedType visits a type and returns a value of it; how applies to its name.
func (w *javaWalker) namedType(n cst.Node, how usage) Expr {
	switch n.Kind() {
	case "type_identifier":
		if n.Text() == "var" {
			return Unknown
		}
		return w.useType(n, how).instance()
	case "scoped_type_identifier":
		return w.useMemberNode(w.typ(n.First()).named(), n.Last(), how).instance()
	case "array_type":
		return w.typ(n.Field("element")).collection()
	case "generic_type":
		generic, last := w.namedType(n.First(), how), Unknown
		for argument := range n.Child("type_arguments").Children() {
			last = w.typ(argument)
		}
		switch generic.named() {
		case "List", "ArrayList", "LinkedList", "Set", "HashSet", "Collection", "Iterable", "Iterator", "Stream", "Optional",
			"Queue", "Deque", "Map", "HashMap", "LinkedHashMap", "ConcurrentMap", "ConcurrentHashMap":
			return last.collection().or(generic)
		}
		return generic
	}
	first := Unknown
	for child := range n.Children() {
		first = first.or(w.typ(child))
	}
	return first
}
