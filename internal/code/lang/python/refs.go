package python

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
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
	case "":
	case "identifier":
		return w.UseNode(n, how)
	case "attribute":
		return w.UseMemberNode(w.value(n.Field("object")), n.Field("attribute"), how)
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
		return w.value(n.Field("left")).Or(w.value(n.Field("right")))
	case "conditional_expression":
		w.value(n.Nth(1))
		return w.value(n.First()).Or(w.value(n.Nth(2)))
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
	return model.Unknown
}

// statement visits what binds names or has no value.
func (w *walker) statement(n cst.Node) {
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
		id := w.declare(model.Declaration{Kind: model.Type, Type: w.Code(n.Last()), Signature: w.Code(n)}, name.Child("identifier").Or(name), n, "")
		defer w.Leave(w.Enter(id))
		w.Yield(id, w.typ(n.Last()))
	case "lambda":
		defer w.Leave(w.Block())
		w.bindParams(n.Field("parameters"), false)
		w.value(n.Field("body"))
	case "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression":
		w.comprehension(n)
	case "for_statement":
		w.target(n.Field("left"), w.value(n.Field("right")).Element())
		w.value(n.Field("body"))
		w.value(n.Field("alternative"))
	case "as_pattern":
		value := w.value(n.First())
		if n.Parent().Kind() == "except_clause" {
			value = value.Instance()
		}
		w.target(n.Last(), value)
	case "case_pattern":
		w.casePattern(n)
	case "augmented_assignment":
		if n.Field("left").Text() == "__all__" {
			w.exportList(n.Field("right"))
		}
		w.children(n)
		w.noteString(n, model.None)
	default:
		w.children(n)
	}
}

func (w *walker) comprehension(n cst.Node) {
	defer w.Leave(w.Block())
	for clause := range n.Children() {
		if clause.Kind() == "for_in_clause" {
			element := w.value(clause.Field("right")).Element()
			eachPyName(clause.Field("left"), func(name cst.Node) { w.BindNode(name, model.Unknown) })
			w.target(clause.Field("left"), element)
		} else if clause.FieldName() != "body" {
			w.value(clause)
		}
	}
	w.value(n.Field("body"))
}

func (w *walker) casePattern(n cst.Node) {
	switch {
	case n.Kind() == "identifier":
		if n.Next().Kind() != "=" {
			w.BindNode(n, model.Unknown)
		}
	case n.Kind() == "dotted_name" && (n.Has(".") || n.Parent().Kind() == "class_pattern"):
		value := w.value(n.First())
		for name := range n.Children() {
			if name.Prev().Exists() {
				value = w.UseMemberNode(value, name, extract.AsValue())
			}
		}
	default:
		for child := range n.Children() {
			w.casePattern(child)
		}
	}
}

// hoist binds every name that a function assigns, as it is local throughout.
func (w *walker) hoist(n cst.Node) {
	bind := func(name cst.Node) {
		if !w.BoundHere(name.Text()) {
			w.BindNode(name, model.Unknown)
		}
	}
	for child := range n.Children() {
		switch kind := child.Kind(); kind {
		case "global_statement", "nonlocal_statement":
			for name := range child.Children() {
				outer, isLocal := w.Lookup(name.Text())
				w.Push(extract.Binding{Name: name.Text(), Value: outer.Value, Declared: !isLocal || outer.Declared})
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
func (w *walker) target(n cst.Node, value model.Expr) {
	switch bound, isBound := w.Lookup(n.Text()); {
	case n.Kind() == "as_pattern_target":
		w.target(n.First().Or(n.Head()), value)
	case isPyUnpacking(n):
		for part := range n.Children() {
			w.target(part, model.Unknown)
		}
	case n.Kind() != "identifier" || isBound && bound.Declared:
		w.value(n)
	case !isBound || w.inFunction && bound.In != w.In:
		w.BindNode(n, value)
	default:
		w.Assign(n.Text(), value)
	}
}

func (w *walker) assignment(n cst.Node) model.Expr {
	left, right := n.Field("left"), n.Field("right")
	if left.Text() == "__all__" {
		w.exportList(right)
		return w.value(right)
	}
	id, isNew := model.None, false
	switch self, _ := w.Lookup(left.Field("object").Text()); {
	case !w.inFunction:
		eachPyName(left, func(name cst.Node) { id, isNew = w.variable(name, n) })
	case self.Value == model.This && left.Kind() == "attribute" && w.class != model.None:
		outer := w.Enter(w.class)
		w.Local = w.Symbol(w.class).Flags.Has(model.Local)
		id, isNew = w.variable(left.Field("attribute"), n)
		w.Leave(outer)
	}
	outer := w.In
	if isNew && !w.inFunction {
		w.In = id
	}
	value := w.typ(n.Field("type"))
	if w.Symbol(id).Kind == model.Type {
		value = w.typ(right)
	} else {
		value = value.Or(w.value(right))
	}
	w.In = outer
	switch {
	case isNew && !isPyUnpacking(left):
		w.Yield(id, value)
	case w.inFunction:
		w.target(left, value)
	case !isNew:
		w.value(left)
	}
	w.nameRouter(left, right)
	w.noteString(n, id)
	return value
}

func (w *walker) subscript(n cst.Node, how extract.Usage) model.Expr {
	value := w.expr(n.First(), how)
	for index := range n.Children() {
		if index.FieldName() == "subscript" {
			w.value(index)
		}
	}
	if extract.IsCapitalized(model.LastName(n.First().Text())) && how.Kind == model.RefCall { // Box[int]()
		return value
	}
	return value.Element()
}

func (w *walker) call(n cst.Node) model.Expr {
	function, arguments := n.Field("function"), n.Field("arguments")
	how := extract.Called(model.RefCall, extract.Count(arguments))
	var result model.Expr
	if name := function.Field("attribute"); name.Exists() {
		receiver := w.value(function.Field("object"))
		result = w.CollectionResult(receiver, name.Text()).Or(w.UseMemberNode(receiver, name, how).Call())
		if receiver == "__all__" {
			w.exportList(arguments)
		}
		w.mountCall(function, arguments)
	} else {
		result = w.expr(function, how).Call()
	}
	switch callee := function.Field("attribute").Or(function).Text(); {
	case callee == "cast" && extract.Count(arguments) == 2:
		return w.typ(arguments.First()).Or(w.value(arguments.Last()))
	case result == "super()":
		result = model.Super
	case result == model.This.Call(): // cls()
		result = model.This
	case extract.IsCapitalized(strings.TrimLeft(callee, "_")):
		result = model.Expr(strings.TrimSuffix(string(result), "()")).Instance()
	}
	w.value(arguments)
	return result
}
