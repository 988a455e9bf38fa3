package syntax

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/syntax/cst"
	"github.com/searchdocs/searchdocs/internal/code/syntax/jsnode"
)

// declarator visits one "name = value" of a var, let or const.
func (w *jsWalker) declarator(n cst.Node) {
	name, value, annotation := n.Field("name"), n.Field("value"), n.Field("type")
	if w.requireDeclarator(name, value) {
		return
	}
	// In "var app = module.exports = {}" the variable is what is exported.
	for value.Kind() == "assignment_expression" && !w.local && w.exportTarget(value.Field("left"), name.Text()) {
		value = value.Field("right")
	}
	if w.local && (name.Kind() != "identifier" || !isJSDeclaration(value)) {
		declared := w.typ(annotation)
		w.pattern(name, declared.or(w.value(value)), func(name cst.Node, value Expr) {
			if !w.assign(name.Text(), value) {
				w.bind(name.Text(), value)
			}
		})
		w.nameRouter(name, value)
		return
	}
	s := Symbol{Kind: Variable, Type: w.code(annotation.First())}
	keyword := n.Parent().Head().Text() + " "
	if keyword == "const " {
		s.Kind = Constant
	}
	if name.Kind() == "identifier" {
		s.Signature = keyword + w.header(n.Start(), n, value)
		w.define(s, name, n, annotation, value)
		w.nameRouter(name, value)
		return
	}
	w.pattern(name, w.value(value), func(name cst.Node, value Expr) {
		s.Signature = keyword + name.Text()
		w.yield(w.declare(s, name, n), value)
	})
}

// define declares a name that is given a value, as a function or class if the value is one.
func (w *jsWalker) define(s Symbol, name, whole, annotation, value cst.Node) int {
	inner := unwrapJS(value)
	isMember := s.Kind == Field
	if inner.Kind() == "class" {
		return w.classDeclaration(Symbol{Name: s.Name, Flags: s.Flags, Container: s.Container}, name, whole, inner)
	}
	if body := downlevelClass(inner); body.Exists() {
		return w.downlevelClassDeclaration(s, name, whole, inner, body)
	}
	var id int
	function := wrappedComponent(inner).Or(inner)
	switch {
	case jsnode.IsFunction(function):
		if s.Kind = Function; isMember {
			s.Kind = Method
		}
		s.Flags |= when(function != inner, Component)
		s.Signature = strings.TrimRight(s.Signature, " =") + " = " + w.header(value.Start(), function, function.Field("body"))
		id = w.declareFunction(s, name, whole, function)
	case annotation.First().Kind() == "function_type" && !isMember:
		s.Kind = Function
		id = w.declareFunction(s, name, whole, annotation.First())
	default:
		s.Signature = w.withValue(s.Signature, value.Text())
		id = w.declare(s, name, whole)
	}
	w.initialize(id, annotation, value, function)
	return id
}

// initialize visits the type and value of a symbol.
func (w *jsWalker) initialize(id int, annotation, value, function cst.Node) {
	defer w.leave(w.enter(id))
	if annotation.First().Kind() == "function_type" && w.symbol(id).Kind == Function {
		w.function(id, annotation.First(), "")
	} else if declared := w.typ(annotation); !jsnode.IsFunction(function) {
		w.yield(id, declared)
	}
	inner := unwrapJS(value)
	if inner != value && (jsnode.IsFunction(function) || inner.Kind() == "object") {
		for n := value; n != inner; n = n.First() {
			if asserted := w.typ(n.Nth(1)); !jsnode.IsFunction(function) {
				w.yield(id, asserted)
			}
		}
	}
	switch s := w.symbol(id); {
	case jsnode.IsFunction(function):
		if function != inner {
			w.expr(inner.Field("function"), called(RefCall, 1))
			w.typ(inner.Field("type_arguments"))
			w.value(inner.Field("arguments").Nth(1))
		}
		w.function(id, function, w.thisOf(id))
	case inner.Kind() == "object" && s.Kind != Field:
		w.object(inner, Symbol{Flags: Exported | Static})
	default:
		w.yield(id, w.value(value))
	}
}

// thisOf is what "this" means in a method that is not written in a class.
func (w *jsWalker) thisOf(id int) Expr {
	s := w.symbol(id)
	parent := w.symbol(s.Parent)
	switch {
	case s.Kind != Method:
		return ""
	case s.Container != "" || parent.Kind == Class:
		return receiverOf(*s)
	case parent.Kind == Constant || parent.Kind == Variable:
		return Expr(parent.Name)
	}
	return ""
}

// unwrapJS sees through parentheses and type assertions.
func unwrapJS(n cst.Node) cst.Node {
	for {
		switch n.Kind() {
		case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression":
			n = n.First()
		default:
			return n
		}
	}
}

// isJSDeclaration reports whether a variable with this value is a symbol even within a function.
func isJSDeclaration(value cst.Node) bool {
	value = unwrapJS(value)
	return jsnode.IsFunction(value) || value.Kind() == "class" || downlevelClass(value).Exists()
}

// wrappedComponent returns the function in memo(...) or forwardRef(...).
func wrappedComponent(call cst.Node) cst.Node {
	if call.Kind() == "call_expression" {
		name := LastName(jsName(call.Field("function")))
		if function := call.Field("arguments").First(); jsnode.IsFunction(function) && (name == "memo" || name == "forwardRef") {
			return function
		}
	}
	return cst.Node{}
}
