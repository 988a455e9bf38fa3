package typescript

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// This file reads the idioms that stood for classes before the language had
// them, and that compilers still write.

// memberDefinition declares what an assignment defines, and reports whether it defines anything.
func (w *walker) memberDefinition(n cst.Node) bool {
	left, right := n.Field("left"), n.Field("right")
	object, name := left.Field("object"), left.Field("property")
	switch {
	case object.Kind() == "this":
		return w.instanceField(n)
	case w.Local && object.Field("property").Text() != "prototype":
		return false
	case jsnode.ExportName(left) != "":
		return w.commonJS(n)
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
	if w.File.Language != javaScript && !jsnode.IsFunction(last) {
		return false
	}
	if s.Signature = w.Code(left); last == right {
		w.define(s, name, n, cst.Node{}, right)
		return true
	}
	// In "a.set = a.header = function () {}" both names are methods.
	if jsnode.IsFunction(last) {
		s.Kind, s.Signature = model.Method, s.Signature+" = "+w.Header(last.Start(), last, last.Field("body"))
		w.declareFunction(s, name, n, last)
	}
	w.value(right)
	return true
}

// memberOf returns the model for a member of X or X.prototype, where X is this file's own.
func (w *walker) memberOf(object cst.Node) (model.Declaration, bool) {
	s := model.Declaration{Kind: model.Field, Flags: model.Exported | model.Static}
	if object.Field("property").Text() == "prototype" {
		object, s.Flags = object.Field("object"), model.Exported
	}
	if object.Kind() != "identifier" {
		return s, false
	}
	if bound, _ := w.Lookup(object.Text()); bound.Value == model.This && w.Symbol(w.In).Kind == model.Class {
		return s, true
	}
	s.Container = object.Text()
	id, isDeclared := w.declared[extract.MemberKey{Parent: w.In, Name: s.Container}]
	if isDeclared && !s.Flags.Has(model.Static) && w.Symbol(id).Kind == model.Function {
		w.Symbol(id).Kind = model.Class
	}
	return s, isDeclared || !s.Flags.Has(model.Static)
}

// instanceField declares x at a constructor's first "this.x = ...".
func (w *walker) instanceField(n cst.Node) bool {
	name, class := n.Field("left").Field("property"), w.class
	key := extract.MemberKey{Parent: class, Name: name.Text()}
	this, _ := w.Lookup("this")
	if class == model.None || w.File.Language != javaScript || !name.Exists() || w.fields[key] || !this.Value.Known() {
		return false
	}
	w.fields[key], w.Symbol(class).Kind = true, model.Class // a function that sets fields is a constructor
	s, right := model.Declaration{Kind: model.Field, Flags: model.Exported, Signature: name.Text()}, n.Field("right")
	var value model.Expr
	if !jsnode.IsFunction(right) {
		value = w.value(right)
	}
	defer w.Leave(w.Enter(class))
	w.Local = w.Symbol(class).Flags.Has(model.Local)
	if jsnode.IsFunction(right) {
		w.define(s, name, n, cst.Node{}, right)
		return true
	}
	s.Signature = w.WithValue(s.Signature, right.Text())
	w.Yield(w.declare(s, name, n), value)
	return true
}

// extendPrototype reads "X.prototype = {...}" and "X.prototype = Object.create(Y.prototype)".
func (w *walker) extendPrototype(prototype, value cst.Node) bool {
	s, ok := w.memberOf(prototype)
	if ok && value.Kind() == "object" {
		w.object(value, s)
		return true
	}
	w.inherit(prototype, value.Field("constructor").Or(value.Field("arguments").First()))
	return false
}

func (w *walker) inherit(child, parent cst.Node) {
	name := func(n cst.Node) string { return extract.HandlerName(strings.TrimSuffix(n.Text(), ".prototype")) }
	if id, ok := w.declared[extract.MemberKey{Parent: w.In, Name: name(child)}]; ok && name(parent) != "" && name(parent) != "null" {
		if s := w.Symbol(id); s.Kind == model.Function || s.Kind == model.Class {
			s.Kind, s.Extends = model.Class, []string{name(parent)}
		}
	}
}

// invokedFunction returns the function in "(function () {})()" or "(function () {}).call(this)".
func invokedFunction(call cst.Node) cst.Node {
	function := jsnode.Unwrap(call.Field("function"))
	if function.Field("property").Text() == "call" {
		function = jsnode.Unwrap(function.First())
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
	if name.Kind() == "call_expression" && jsnode.HelperName(name) == "createClass" {
		name = name.Field("arguments").First()
	}
	for n := range body.Children() {
		if n.Kind() == "function_declaration" && n.Field("name").Text() == name.Text() && extract.IsCapitalized(name.Text()) {
			return n
		}
	}
	return cst.Node{}
}

func (w *walker) downlevelClassDeclaration(s model.Declaration, name, whole, call, constructor cst.Node) int {
	s.Kind, s.Type, s.Signature = model.Class, "", "class "+jsnode.Name(name)
	base := call.Field("arguments").First()
	if parent := extract.HandlerName(base.Text()); parent != "" {
		s.Extends, s.Signature = []string{parent}, s.Signature+" extends "+parent
	}
	id := w.declare(s, name, whole)
	defer w.Leave(w.Enter(id))
	w.value(base)
	function := invokedFunction(call)
	w.signature(function, "", []model.Expr{model.Super})
	w.Bind(constructor.Field("name").Text(), model.This)
	for n := range function.Field("body").Children() {
		if n != constructor {
			w.value(n)
			continue
		}
		outer := w.class
		w.class = id
		w.function(w.declareFunction(model.Declaration{Name: "constructor", Kind: model.Constructor, Flags: model.Exported}, n.Field("name"), n, n), n, model.This)
		w.class = outer
	}
	return id
}

// receiverOf is what "this" means in a member.
func receiverOf(member model.Declaration) model.Expr {
	switch {
	case member.Container == "":
		return model.This
	case member.Flags.Has(model.Static):
		return model.Expr(member.Container)
	}
	return model.Expr(member.Container).Instance()
}
