package syntax

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/syntax/cst"
)

func (w *csWalker) value(n cst.Node) Expr { return w.expr(n, asValue()) }

func (w *csWalker) children(n cst.Node) {
	for child := range n.Children() {
		switch field := child.FieldName(); {
		case field == "type":
			w.typ(child)
		case field == "condition" && strings.HasPrefix(n.Kind(), "preproc_"): // a preprocessor symbol
		default:
			w.value(child)
		}
	}
}

// initializer visits a value whose type is known beforehand.
func (w *csWalker) initializer(n cst.Node, expected Expr) Expr {
	if n.Kind() == "implicit_object_creation_expression" {
		w.expected = expected
	}
	return w.value(n)
}

// expr visits any node and returns its value; how applies to its last name.
func (w *csWalker) expr(n cst.Node, how usage) Expr {
	switch n.Kind() {
	case "", "goto_statement", "preproc_pragma", "preproc_define", "preproc_undef":
	case "identifier":
		return w.useNode(n, how)
	case "generic_name":
		w.typ(n.Last())
		return w.expr(n.First(), how)
	case "this":
		return This
	case "base":
		return Super
	case "string_literal", "predefined_type":
		return "string{}"
	case "member_access_expression", "conditional_access_expression":
		_, value := w.access(n, how)
		return value
	case "invocation_expression":
		return w.call(n)
	case "object_creation_expression", "implicit_object_creation_expression":
		return w.creation(n)
	case "element_access_expression":
		w.value(n.Field("subscript"))
		return w.value(n.Field("expression")).element()
	case "cast_expression":
		w.value(n.Field("value"))
		return w.typ(n.Field("type"))
	case "as_expression", "is_expression":
		w.value(n.Field("left"))
		return w.typ(n.Field("right"))
	case "parenthesized_expression", "await_expression", "postfix_unary_expression", "argument":
		last := n.Head()
		for child := last; child.Exists(); child = child.Next() {
			if child.IsNamed() && !child.IsComment() || child.Kind() == "this" {
				last = child
			}
		}
		return w.value(last)
	case "conditional_expression":
		w.value(n.Field("condition"))
		return w.value(n.Field("consequence")).or(w.value(n.Field("alternative")))
	case "binary_expression":
		if value := w.value(n.Field("left")).or(w.value(n.Field("right"))); n.Has("??") {
			return value
		}
	case "qualified_name":
		return w.typeName(n, how)
	default:
		w.statement(n)
	}
	return Unknown
}

// statement visits what binds names or has no known value.
func (w *csWalker) statement(n cst.Node) {
	switch n.Kind() {
	case "block", "for_statement", "using_statement", "catch_clause", "switch_body", "switch_expression_arm", "query_expression":
		defer w.leave(w.block())
		w.children(n)
	case "variable_declaration":
		w.variables(n)
	case "foreach_statement":
		defer w.leave(w.block())
		w.bindNames(n.Field("left"), w.typ(n.Field("type")).or(w.value(n.Field("right")).element()))
		w.value(n.Field("body"))
	case "declaration_expression", "declaration_pattern", "catch_declaration", "var_pattern":
		w.bindNames(n.Field("name").Or(n.Child("parenthesized_variable_designation")), w.typ(n.Field("type")))
	case "recursive_pattern":
		w.recursivePattern(n)
	case "lambda_expression", "anonymous_method_expression":
		w.lambda(n, Unknown)
	case "from_clause", "let_clause", "join_clause", "join_into_clause":
		name := n.Field("name").Or(n.Child("identifier"))
		w.bindNode(name, Unknown)
		w.assign(name.Text(), w.value(n.Child("in").Next()).element())
		if n.Kind() != "from_clause" {
			w.value(n.Last())
		}
	case "labeled_statement", "subpattern":
		w.value(n.Last())
	case "anonymous_object_creation_expression":
		for part := range n.Children() {
			if part.Next().Kind() != "=" {
				w.value(part)
			}
		}
	case "attribute":
		w.attribute(n)
	default:
		if !w.declaration(n) {
			w.children(n)
		}
	}
}

func (w *csWalker) variables(n cst.Node) {
	declared := w.typ(n.Field("type"))
	for declarator := range n.Children() {
		if declarator.Kind() == "variable_declarator" {
			value := after(declarator, "=")
			router := w.router(value)
			w.bindNames(declarator.First(), declared.or(w.initializer(value, declared)))
			if router != "" && value.Kind() == "invocation_expression" {
				w.routes.mount(w.routerKey(declarator.First().Text()), router, "")
			}
		}
	}
}

// bindNames binds one name to value, or each name in a tuple.
func (w *csWalker) bindNames(n cst.Node, value Expr) {
	if n.Kind() == "identifier" {
		w.bindNode(n, value)
	}
	for part := range n.Children() {
		w.bindNames(part, Unknown)
	}
}

func (w *csWalker) recursivePattern(n cst.Node) {
	value := w.typ(n.Field("type"))
	for part := range n.Children() {
		if part.FieldName() == "name" {
			w.bindNode(part, value)
		} else if part.FieldName() != "type" {
			w.value(part)
		}
	}
}

func (w *csWalker) lambda(n cst.Node, argument Expr) {
	defer w.leave(w.block())
	if params := n.Field("parameters"); params.Kind() == "implicit_parameter" {
		w.bindNode(params, argument)
	} else {
		w.bindParams(params, Unknown)
	}
	w.value(n.Field("body").Or(n.Child("block")))
}

// accessParts splits "a.b" and "a?.b"; for "a?[i]" there is no name.
func accessParts(n cst.Node) (object, name cst.Node) {
	if n.Kind() == "conditional_access_expression" {
		return n.Field("condition"), n.Last().Field("name")
	}
	return n.Field("expression"), n.Field("name")
}

func (w *csWalker) access(n cst.Node, how usage) (receiver, value Expr) {
	object, name := accessParts(n)
	receiver = w.value(object)
	if !name.Exists() {
		w.value(n.Child("element_binding_expression"))
		return receiver, receiver.element()
	}
	return receiver, w.memberName(receiver, name, how)
}

func (w *csWalker) memberName(receiver Expr, name cst.Node, how usage) Expr {
	w.typ(name.Child("type_argument_list"))
	return w.useMemberNode(receiver, name.Child("identifier").Or(name), how)
}

func (w *csWalker) call(n cst.Node) Expr {
	function, arguments := n.Field("function"), n.Field("arguments")
	how := called(RefCall, count(arguments))
	object, name := accessParts(function)
	if !object.Exists() {
		callee := w.expr(function, how)
		w.children(arguments)
		return callee.call()
	}
	receiver, method := w.access(function, how)
	for argument := range arguments.Children() {
		if lambda := argument.Last(); lambda.Kind() == "lambda_expression" && visitsElements(name.Text()) {
			w.lambda(lambda, receiver.element())
		} else {
			w.value(argument)
		}
	}
	w.mapCall(n)
	if name.Text() == "ConfigureAwait" {
		return receiver
	}
	return collectionResult(receiver, name.Text()).or(method.call())
}

func (w *csWalker) creation(n cst.Node) Expr {
	arguments, value := n.Child("argument_list"), w.expected.or(Unknown)
	w.expected = ""
	if typ := n.Field("type"); typ.Exists() {
		value = w.namedType(typ, called(RefNew, count(arguments)))
	}
	w.children(arguments)
	for part := range n.Child("initializer_expression").Children() {
		if name := part.Field("left"); part.Kind() == "assignment_expression" && name.Kind() == "identifier" {
			w.initializer(part.Field("right"), w.useMemberNode(value, name, asValue()))
		} else {
			w.initializer(part, value.element())
		}
	}
	return value
}

// typeParams binds each type parameter to its first constraint that is a type.
func (w *csWalker) typeParams(n cst.Node) {
	for param := range n.Child("type_parameter_list").Children() {
		w.bind(typeParamKey(param.Field("name").Text()), Unknown)
	}
	for clause := range n.Children() {
		if clause.Kind() == "type_parameter_constraints_clause" {
			for constraint := range clause.Children() {
				w.assign(typeParamKey(clause.First().Text()), w.typ(constraint.Field("type")).named())
			}
		}
	}
}

// typeName visits a type's name, which may be qualified or generic.
func (w *csWalker) typeName(n cst.Node, how usage) Expr {
	switch n.Kind() {
	case "qualified_name":
		return w.memberName(w.typeName(n.Field("qualifier"), asValue()), n.Field("name"), how)
	case "alias_qualified_name":
		return w.typeName(n.Field("name"), how)
	case "generic_name":
		w.typ(n.Last())
		return w.useType(n.First(), how)
	}
	return w.useType(n, how)
}

func (w *csWalker) typ(n cst.Node) Expr { return w.namedType(n, asType()) }

// namedType visits a type and returns a value of it; how applies to its name.
func (w *csWalker) namedType(n cst.Node, how usage) Expr {
	switch n.Kind() {
	case "identifier", "qualified_name", "alias_qualified_name":
		return w.typeName(n, how).instance()
	case "predefined_type":
		if n.Text() != "void" {
			return Expr(n.Text()).instance()
		}
	case "array_type":
		w.value(n.Field("rank"))
		return w.typ(n.Field("type")).collection()
	case "generic_name":
		return w.genericType(n, how)
	case "argument_list":
		return w.value(n)
	case "tuple_element":
		w.typ(n.Field("type"))
		return Unknown
	}
	first := Unknown
	for child := range n.Children() {
		first = first.or(w.typ(child))
	}
	return first
}

func (w *csWalker) genericType(n cst.Node, how usage) Expr {
	generic, last := w.useType(n.First(), how), Unknown
	for argument := range n.Last().Children() {
		last = w.typ(argument)
	}
	switch generic {
	case "Task", "ValueTask", "Nullable":
		return last
	case "List", "IList", "IReadOnlyList", "IEnumerable", "IAsyncEnumerable", "IQueryable", "ICollection", "IReadOnlyCollection",
		"HashSet", "Queue", "Stack", "Span", "ReadOnlySpan", "Dictionary", "IDictionary", "IReadOnlyDictionary", "ConcurrentDictionary":
		return last.collection().or(generic.instance())
	}
	return generic.instance()
}
