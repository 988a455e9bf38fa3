package typescript

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// This file reads the wrappers and helper calls with which compilers and
// bundlers define a module and its exports.

// moduleCall visits a call outside any function if it wraps a module or defines
// exports or members, and reports whether it does.
func (w *walker) moduleCall(call cst.Node) bool {
	arguments := call.Field("arguments")
	first, second := arguments.First(), arguments.Nth(1)
	if function := invokedFunction(call); function.Exists() && w.In == model.None {
		w.moduleWrapper(function, arguments)
		return true
	}
	if w.commonJS(call) {
		return true
	}
	switch name := jsnode.HelperName(call); name {
	case "define":
		if jsnode.IsFunction(arguments.Last()) && w.In == model.None && call.Field("function").Kind() == "identifier" {
			w.moduleWrapper(arguments.Last(), cst.Node{})
			return true
		}
	case "defineProperty":
		return w.defineProperty(first, second, arguments.Nth(2), call)
	case "createClass":
		for descriptor := range second.Children() {
			w.defineMember(model.Declaration{Kind: model.Field, Flags: model.Exported}, jsnode.Property(descriptor, "key"), descriptor, descriptor)
		}
		for descriptor := range arguments.Nth(2).Children() {
			w.defineMember(model.Declaration{Kind: model.Field, Flags: model.Exported | model.Static}, jsnode.Property(descriptor, "key"), descriptor, descriptor)
		}
		return true
	case "assign":
		return w.assignMembers(arguments)
	case "inherits", "setPrototypeOf":
		w.inherit(first, second)
	default:
		return strings.HasPrefix(name, "define") && w.defineGetter(call)
	}
	return false
}

// defineGetter reads a module's own helper, called as "defineX(object, 'name', function () {})".
func (w *walker) defineGetter(call cst.Node) bool {
	arguments := call.Field("arguments")
	key, getter := arguments.Nth(1), arguments.Nth(2)
	if key.Kind() != "string" || !jsnode.IsFunction(getter) || getter != arguments.Last() {
		return false
	}
	s, ok := w.memberOf(arguments.First())
	if ok {
		w.expr(call.Field("function"), extract.Called(model.RefCall, extract.Count(arguments)))
		s.Signature = jsnode.Name(key)
		w.function(w.declare(s, key, call), getter, receiverOf(s))
	}
	return ok
}

// moduleWrapper reads the body of a UMD, AMD or plain wrapper as the file's top level.
func (w *walker) moduleWrapper(function, arguments cst.Node) {
	for argument := range arguments.Children() {
		if factory := jsnode.Unwrap(argument); jsnode.IsFunction(factory) {
			w.moduleWrapper(factory, cst.Node{})
		} else if !strings.Contains(argument.Text(), "exports.") {
			w.value(argument)
		} else if export := jsnode.Unwrap(argument.Field("right")); export.Kind() == "assignment_expression" {
			w.exportTarget(export.Field("left"), argument.Field("left").Text()) // E || (exports.E = E = {})
		}
	}
	defer w.Leave(w.Block())
	for param := range function.Field("parameters").Children() {
		if _, isDeclared := w.declared[extract.MemberKey{Parent: model.None, Name: param.Text()}]; !isDeclared {
			w.Bind(param.Text(), model.Unknown)
		}
	}
	w.value(function.Field("body"))
}

func (w *walker) defineProperty(object, key, descriptor, call cst.Node) bool {
	if _, isNamed := jsnode.String(key); !isNamed {
		return false
	}
	s, ok := w.memberOf(object)
	if ok = ok && descriptor.Kind() == "object"; ok {
		w.defineMember(s, key, descriptor, call)
	}
	return ok
}

// defineMember declares the member that a property descriptor describes.
func (w *walker) defineMember(s model.Declaration, key, descriptor, whole cst.Node) {
	s.Signature = jsnode.Name(key)
	if value := jsnode.Property(descriptor, "value"); value.Exists() {
		w.define(s, key, whole, cst.Node{}, value)
		return
	}
	id, this := w.declare(s, key, whole), receiverOf(s)
	w.function(id, jsnode.Property(descriptor, "get"), this)
	w.function(id, jsnode.Property(descriptor, "set"), this)
}

// assignMembers reads "Object.assign(X.prototype, {...})".
func (w *walker) assignMembers(arguments cst.Node) bool {
	target, literal := arguments.First(), arguments.Nth(1)
	if literal.Kind() != "object" || extract.Count(arguments) != 2 || w.In != model.None {
		return false
	}
	s, ok := w.memberOf(target)
	if ok {
		w.value(target)
		w.object(literal, s)
	}
	return ok
}
