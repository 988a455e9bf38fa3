package syntax

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/syntax/cst"
)

func (w *pyWalker) value(n cst.Node) Expr { return w.expr(n, asValue()) }

func (w *pyWalker) children(n cst.Node) {
	for child := range n.Children() {
		w.value(child)
	}
}

// expr visits any node and returns its value; how applies to its last name.
func (w *pyWalker) expr(n cst.Node, how usage) Expr {
	switch n.Kind() {
	case "":
	case "identifier":
		return w.useNode(n, how)
	case "attribute":
		return w.useMemberNode(w.value(n.Field("object")), n.Field("attribute"), how)
	case "call":
		return w.call(n)
	case "subscript":
		return w.subscript(n, how)
	case "assignment":
		return w.assignment(n)
	case "named_expression":
		value := w.value(n.Field("value"))
		w.target(n.Field("name"), value)
		return value
	case "parenthesized_expression", "await", "return_statement":
		return w.expr(n.First(), how)
	case "keyword_argument":
		return w.value(n.Field("value"))
	case "boolean_operator":
		return w.value(n.Field("left")).or(w.value(n.Field("right")))
	case "conditional_expression":
		w.value(n.Nth(1))
		return w.value(n.First()).or(w.value(n.Nth(2)))
	case "string":
		w.children(n)
		return "str{}"
	case "list", "dictionary", "set":
		w.children(n)
		return "list{}"
	case "type":
		w.typ(n)
	default:
		w.statement(n)
	}
	return Unknown
}

// statement visits what binds names or has no value.
func (w *pyWalker) statement(n cst.Node) {
	switch n.Kind() {
	case "import_statement", "import_from_statement":
		w.imports(n)
	case "future_import_statement", "global_statement", "nonlocal_statement":
	case "function_definition", "class_definition":
		w.definition(n, n)
	case "decorated_definition":
		w.definition(n.Field("definition"), n)
	case "type_alias_statement":
		name := n.First().First()
		id := w.declare(Symbol{Kind: Type, Type: w.code(n.Last()), Signature: w.code(n)}, name.Child("identifier").Or(name), n, "")
		defer w.leave(w.enter(id))
		w.yield(id, w.typ(n.Last()))
	case "lambda":
		defer w.leave(w.block())
		w.bindParams(n.Field("parameters"), false)
		w.value(n.Field("body"))
	case "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression":
		w.comprehension(n)
	case "for_statement":
		w.target(n.Field("left"), w.value(n.Field("right")).element())
		w.value(n.Field("body"))
		w.value(n.Field("alternative"))
	case "as_pattern":
		value := w.value(n.First())
		if n.Parent().Kind() == "except_clause" {
			value = value.instance()
		}
		w.target(n.Last(), value)
	case "case_pattern":
		w.casePattern(n)
	case "augmented_assignment":
		if n.Field("left").Text() == "__all__" {
			w.exportList(n.Field("right"))
		}
		w.children(n)
	default:
		w.children(n)
	}
}

func (w *pyWalker) comprehension(n cst.Node) {
	defer w.leave(w.block())
	for clause := range n.Children() {
		if clause.Kind() == "for_in_clause" {
			element := w.value(clause.Field("right")).element()
			eachPyName(clause.Field("left"), func(name cst.Node) { w.bindNode(name, Unknown) })
			w.target(clause.Field("left"), element)
		} else if clause.FieldName() != "body" {
			w.value(clause)
		}
	}
	w.value(n.Field("body"))
}

func (w *pyWalker) casePattern(n cst.Node) {
	switch {
	case n.Kind() == "identifier":
		if n.Next().Kind() != "=" {
			w.bindNode(n, Unknown)
		}
	case n.Kind() == "dotted_name" && (n.Has(".") || n.Parent().Kind() == "class_pattern"):
		value := w.value(n.First())
		for name := range n.Children() {
			if name.Prev().Exists() {
				value = w.useMemberNode(value, name, asValue())
			}
		}
	default:
		for child := range n.Children() {
			w.casePattern(child)
		}
	}
}

// hoist binds every name that a function assigns, as it is local throughout.
func (w *pyWalker) hoist(n cst.Node) {
	bind := func(name cst.Node) {
		if !w.boundHere(name.Text()) {
			w.bindNode(name, Unknown)
		}
	}
	for child := range n.Children() {
		switch kind := child.Kind(); kind {
		case "global_statement", "nonlocal_statement":
			for name := range child.Children() {
				outer, isLocal := w.lookup(name.Text())
				w.push(binding{name: name.Text(), value: outer.value, declared: !isLocal || outer.declared})
			}
		case "assignment", "for_statement":
			eachPyName(child.Field("left"), bind)
			w.hoist(child)
		default:
			if kind == "block" || strings.HasSuffix(kind, "_statement") || strings.HasSuffix(kind, "_clause") {
				w.hoist(child)
			}
		}
	}
}

func isPyUnpacking(n cst.Node) bool {
	switch n.Kind() {
	case "pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "tuple", "list":
		return true
	}
	return false
}

func eachPyName(target cst.Node, found func(cst.Node)) {
	if target.Kind() == "identifier" {
		found(target)
	} else if isPyUnpacking(target) {
		for part := range target.Children() {
			eachPyName(part, found)
		}
	}
}

// target gives a value to what a statement assigns to.
func (w *pyWalker) target(n cst.Node, value Expr) {
	switch bound, isBound := w.lookup(n.Text()); {
	case n.Kind() == "as_pattern_target":
		w.target(n.First().Or(n.Head()), value)
	case isPyUnpacking(n):
		for part := range n.Children() {
			w.target(part, Unknown)
		}
	case n.Kind() != "identifier" || isBound && bound.declared:
		w.value(n)
	case !isBound || w.inFunction && bound.in != w.in:
		w.bindNode(n, value)
	default:
		w.assign(n.Text(), value)
	}
}

func (w *pyWalker) assignment(n cst.Node) Expr {
	left, right := n.Field("left"), n.Field("right")
	if left.Text() == "__all__" {
		w.exportList(right)
		return w.value(right)
	}
	id, isNew := None, false
	switch self, _ := w.lookup(left.Field("object").Text()); {
	case !w.inFunction:
		eachPyName(left, func(name cst.Node) { id, isNew = w.variable(name, n) })
	case self.value == This && left.Kind() == "attribute" && w.class != None:
		outer := w.enter(w.class)
		w.local = w.symbol(w.class).Flags.Has(Local)
		id, isNew = w.variable(left.Field("attribute"), n)
		w.leave(outer)
	}
	outer := w.in
	if isNew && !w.inFunction {
		w.in = id
	}
	value := w.typ(n.Field("type"))
	if w.symbol(id).Kind == Type {
		value = w.typ(right)
	} else {
		value = value.or(w.value(right))
	}
	w.in = outer
	switch {
	case isNew && !isPyUnpacking(left):
		w.yield(id, value)
	case w.inFunction:
		w.target(left, value)
	case !isNew:
		w.value(left)
	}
	w.nameRouter(left, right)
	return value
}

func (w *pyWalker) subscript(n cst.Node, how usage) Expr {
	value := w.expr(n.First(), how)
	for index := range n.Children() {
		if index.FieldName() == "subscript" {
			w.value(index)
		}
	}
	if isCapitalized(LastName(n.First().Text())) && how.kind == RefCall { // Box[int]()
		return value
	}
	return value.element()
}

func (w *pyWalker) call(n cst.Node) Expr {
	function, arguments := n.Field("function"), n.Field("arguments")
	how := called(RefCall, count(arguments))
	var result Expr
	if name := function.Field("attribute"); name.Exists() {
		receiver := w.value(function.Field("object"))
		result = collectionResult(receiver, name.Text()).or(w.useMemberNode(receiver, name, how).call())
		if receiver == "__all__" {
			w.exportList(arguments)
		}
		w.mountCall(function, arguments)
	} else {
		result = w.expr(function, how).call()
	}
	switch callee := function.Field("attribute").Or(function).Text(); {
	case callee == "cast" && count(arguments) == 2:
		return w.typ(arguments.First()).or(w.value(arguments.Last()))
	case result == "super()":
		result = Super
	case result == This.call(): // cls()
		result = This
	case isCapitalized(strings.TrimLeft(callee, "_")):
		result = Expr(strings.TrimSuffix(string(result), "()")).instance()
	}
	w.value(arguments)
	return result
}
