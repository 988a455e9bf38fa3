package typescript

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// declarator visits one "name = value" of a var, let or const.
func (w *walker) declarator(n cst.Node) {
	name, value, annotation := n.Field("name"), n.Field("value"), n.Field("type")
	if w.requireDeclarator(name) {
		return
	}
	// In "var app = module.exports = {}" the variable is what is exported.
	for value.Kind() == "assignment_expression" && !w.Local && w.exportTarget(value.Field("left"), name.Text()) {
		value = value.Field("right")
	}
	if w.Local && (name.Kind() != "identifier" || !isJSDeclaration(value)) {
		declared := w.typ(annotation)
		w.pattern(name, declared.Or(w.value(value)), func(name cst.Node, value model.Expr) {
			if !w.Assign(name.Text(), value) {
				w.Bind(name.Text(), value)
			}
		})
		if value.Exists() && isFixed(n) {
			w.SetLocal(name.Text(), w.stringValue(value))
		}
		w.nameRouter(name, value)
		return
	}
	s := model.Declaration{Kind: model.Variable, Type: w.Code(annotation.First())}
	keyword := n.Parent().Head().Text() + " "
	if keyword == "const " {
		s.Kind = model.Constant
	}
	if name.Kind() == "identifier" {
		s.Signature = keyword + w.Header(n.Start(), n, value)
		w.define(s, name, n, annotation, value)
		w.nameRouter(name, value)
		return
	}
	w.pattern(name, w.value(value), func(name cst.Node, value model.Expr) {
		s.Signature = keyword + name.Text()
		w.Yield(w.declare(s, name, n), value)
	})
}

// define declares a name that is given a value, as a function or class if the value is one.
func (w *walker) define(s model.Declaration, name, whole, annotation, value cst.Node) int {
	inner := jsnode.Unwrap(value)
	isMember := s.Kind == model.Field
	if inner.Kind() == "class" {
		return w.classDeclaration(model.Declaration{Name: s.Name, Flags: s.Flags, Container: s.Container}, name, whole, inner)
	}
	if body := downlevelClass(inner); body.Exists() {
		return w.downlevelClassDeclaration(s, name, whole, inner, body)
	}
	var id int
	function := wrappedComponent(inner).Or(inner)
	switch {
	case jsnode.IsFunction(function):
		if s.Kind = model.Function; isMember {
			s.Kind = model.Method
		}
		s.Flags |= extract.When(function != inner, model.Component)
		s.Signature = strings.TrimRight(s.Signature, " =") + " = " + w.Header(value.Start(), function, function.Field("body"))
		id = w.declareFunction(s, name, whole, function)
	case annotation.First().Kind() == "function_type" && !isMember:
		s.Kind = model.Function
		id = w.declareFunction(s, name, whole, annotation.First())
	default:
		s.Signature = w.WithValue(s.Signature, value.Text())
		if id = w.declare(s, name, whole); id != w.In && value.Exists() && isFixed(whole) {
			w.SetValue(id, w.stringValue(value))
		}
	}
	w.initialize(id, annotation, value, function)
	return id
}

// initialize visits the type and value of a symbol.
func (w *walker) initialize(id int, annotation, value, function cst.Node) {
	defer w.Leave(w.Enter(id))
	if annotation.First().Kind() == "function_type" && w.Symbol(id).Kind == model.Function {
		w.function(id, annotation.First(), "")
	} else if declared := w.typ(annotation); !jsnode.IsFunction(function) {
		w.Yield(id, declared)
	}
	inner := jsnode.Unwrap(value)
	if inner != value && (jsnode.IsFunction(function) || inner.Kind() == "object") {
		for n := value; n != inner; n = n.First() {
			if asserted := w.typ(n.Nth(1)); !jsnode.IsFunction(function) {
				w.Yield(id, asserted)
			}
		}
	}
	switch s := w.Symbol(id); {
	case jsnode.IsFunction(function):
		if function != inner {
			w.expr(inner.Field("function"), extract.Called(model.RefCall, 1))
			w.typ(inner.Field("type_arguments"))
			w.value(inner.Field("arguments").Nth(1))
		}
		w.function(id, function, w.thisOf(id))
	case inner.Kind() == "object" && s.Kind != model.Field:
		w.object(inner, model.Declaration{Flags: model.Exported | model.Static})
	default:
		w.Yield(id, w.value(value))
	}
}

// thisOf is what "this" means in a method that is not written in a class.
func (w *walker) thisOf(id int) model.Expr {
	s := w.Symbol(id)
	parent := w.Symbol(s.Parent)
	switch {
	case s.Kind != model.Method:
		return ""
	case s.Container != "" || parent.Kind == model.Class:
		return receiverOf(*s)
	case parent.Kind == model.Constant || parent.Kind == model.Variable:
		return model.Expr(parent.Name)
	}
	return ""
}

// isJSDeclaration reports whether a variable with this value is a symbol even within a function.
func isJSDeclaration(value cst.Node) bool {
	value = jsnode.Unwrap(value)
	return jsnode.IsFunction(value) || value.Kind() == "class" || downlevelClass(value).Exists()
}

// wrappedComponent returns the function in memo(...) or forwardRef(...).
func wrappedComponent(call cst.Node) cst.Node {
	if call.Kind() == "call_expression" {
		name := model.LastName(jsnode.Name(call.Field("function")))
		if function := call.Field("arguments").First(); jsnode.IsFunction(function) && (name == "memo" || name == "forwardRef") {
			return function
		}
	}
	return cst.Node{}
}
