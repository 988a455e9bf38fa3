package syntax

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/syntax/cst"
	"github.com/searchdocs/searchdocs/internal/code/syntax/jsnode"
)

// This file reads the idioms that stood for classes before the language had
// them, and that compilers still write.

// memberDefinition declares what an assignment defines, and reports whether it defines anything.
func (w *jsWalker) memberDefinition(n cst.Node) bool {
	left, right := n.Field("left"), n.Field("right")
	object, name := left.Field("object"), left.Field("property")
	switch {
	case object.Kind() == "this":
		return w.instanceField(n)
	case w.local && object.Field("property").Text() != "prototype":
		return false
	case exportName(left) != "":
		w.exportAssignment(n)
		return true
	case name.Text() == "prototype" && object.Kind() == "identifier":
		return w.extendPrototype(left, right)
	}
	s, ok := w.memberOf(object)
	if !ok || !name.Exists() {
		return false
	}
	last := right
	for last.Kind() == "assignment_expression" {
		last = last.Field("right")
	}
	if w.file.Language != JavaScript && !jsnode.IsFunction(last) {
		return false
	}
	if s.Signature = w.code(left); last == right {
		w.define(s, name, n, cst.Node{}, right)
		return true
	}
	// In "a.set = a.header = function () {}" both names are methods.
	if jsnode.IsFunction(last) {
		s.Kind, s.Signature = Method, s.Signature+" = "+w.header(last.Start(), last, last.Field("body"))
		w.declareFunction(s, name, n, last)
	}
	w.value(right)
	return true
}

// memberOf returns the model for a member of X or X.prototype, where X is this file's own.
func (w *jsWalker) memberOf(object cst.Node) (Symbol, bool) {
	s := Symbol{Kind: Field, Flags: Exported | Static}
	if object.Field("property").Text() == "prototype" {
		object, s.Flags = object.Field("object"), Exported
	}
	if object.Kind() != "identifier" {
		return s, false
	}
	if bound, _ := w.lookup(object.Text()); bound.value == This && w.symbol(w.in).Kind == Class {
		return s, true
	}
	s.Container = object.Text()
	id, isDeclared := w.declared[memberKey{w.in, s.Container}]
	if isDeclared && !s.Flags.Has(Static) && w.symbol(id).Kind == Function {
		w.symbol(id).Kind = Class
	}
	return s, isDeclared || !s.Flags.Has(Static)
}

// instanceField declares x at a constructor's first "this.x = ...".
func (w *jsWalker) instanceField(n cst.Node) bool {
	name, class := n.Field("left").Field("property"), w.class
	key := memberKey{class, name.Text()}
	this, _ := w.lookup("this")
	if class == None || w.file.Language != JavaScript || !name.Exists() || w.fields[key] || !this.value.known() {
		return false
	}
	w.fields[key], w.symbol(class).Kind = true, Class // a function that sets fields is a constructor
	s, right := Symbol{Kind: Field, Flags: Exported, Signature: name.Text()}, n.Field("right")
	var value Expr
	if !jsnode.IsFunction(right) {
		value = w.value(right)
	}
	defer w.leave(w.enter(class))
	w.local = w.symbol(class).Flags.Has(Local)
	if jsnode.IsFunction(right) {
		w.define(s, name, n, cst.Node{}, right)
		return true
	}
	s.Signature = w.withValue(s.Signature, right.Text())
	w.yield(w.declare(s, name, n), value)
	return true
}

// extendPrototype reads "X.prototype = {...}" and "X.prototype = Object.create(Y.prototype)".
func (w *jsWalker) extendPrototype(prototype, value cst.Node) bool {
	s, ok := w.memberOf(prototype)
	if ok && value.Kind() == "object" {
		w.object(value, s)
		return true
	}
	w.inherit(prototype, value.Field("constructor").Or(value.Field("arguments").First()))
	return false
}

func (w *jsWalker) inherit(child, parent cst.Node) {
	name := func(n cst.Node) string { return handlerName(strings.TrimSuffix(n.Text(), ".prototype")) }
	if id, ok := w.declared[memberKey{w.in, name(child)}]; ok && name(parent) != "" && name(parent) != "null" {
		if s := w.symbol(id); s.Kind == Function || s.Kind == Class {
			s.Kind, s.Extends = Class, []string{name(parent)}
		}
	}
}

// invokedFunction returns the function in "(function () {})()" or "(function () {}).call(this)".
func invokedFunction(call cst.Node) cst.Node {
	function := unwrapJS(call.Field("function"))
	if function.Field("property").Text() == "call" {
		function = unwrapJS(function.First())
	}
	if call.Kind() != "call_expression" || !jsnode.IsFunction(function) {
		return cst.Node{}
	}
	return function
}

// downlevelClass returns the constructor in "(function () { function A() {} ...; return A })()".
func downlevelClass(call cst.Node) cst.Node {
	body := invokedFunction(call).Field("body")
	returned := body.Last()
	if returned.Kind() != "return_statement" {
		return cst.Node{}
	}
	name := returned.First()
	if name.Kind() == "call_expression" && helperName(name) == "createClass" {
		name = name.Field("arguments").First()
	}
	for n := range body.Children() {
		if n.Kind() == "function_declaration" && n.Field("name").Text() == name.Text() && isCapitalized(name.Text()) {
			return n
		}
	}
	return cst.Node{}
}

func (w *jsWalker) downlevelClassDeclaration(s Symbol, name, whole, call, constructor cst.Node) int {
	s.Kind, s.Type, s.Signature = Class, "", "class "+jsName(name)
	base := call.Field("arguments").First()
	if parent := handlerName(base.Text()); parent != "" {
		s.Extends, s.Signature = []string{parent}, s.Signature+" extends "+parent
	}
	id := w.declare(s, name, whole)
	defer w.leave(w.enter(id))
	w.value(base)
	function := invokedFunction(call)
	w.signature(function, "", []Expr{Super})
	w.bind(constructor.Field("name").Text(), This)
	for n := range function.Field("body").Children() {
		if n != constructor {
			w.value(n)
			continue
		}
		outer := w.class
		w.class = id
		w.function(w.declareFunction(Symbol{Name: "constructor", Kind: Constructor, Flags: Exported}, n.Field("name"), n, n), n, This)
		w.class = outer
	}
	return id
}

// receiverOf is what "this" means in a member.
func receiverOf(member Symbol) Expr {
	switch {
	case member.Container == "":
		return This
	case member.Flags.Has(Static):
		return Expr(member.Container)
	}
	return Expr(member.Container).instance()
}
