package syntax

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/syntax/cst"
	"github.com/searchdocs/searchdocs/internal/code/syntax/jsnode"
)

// declareFunction adds s for whole, with the parameters and result of function.
func (w *jsWalker) declareFunction(s Symbol, name, whole, function cst.Node) int {
	if s.Signature == "" {
		s.Signature = w.header(signatureStart(function), function, function.Field("body"))
	}
	s.Params, s.Type = w.params(function), w.code(jsnode.ResultType(function))
	s.Flags |= when(function.Has("async"), Async) | when(!function.Field("body").Exists(), Overload)
	id := w.declare(s, name, whole)
	w.applyJSDoc(id)
	return id
}

func (w *jsWalker) params(function cst.Node) []Param {
	if only := function.Field("parameter"); only.Exists() {
		return []Param{{Name: only.Text()}}
	}
	var params []Param
	for n := range function.Field("parameters").Children() {
		pattern, value := n.Field("pattern").Or(n.Field("left")).Or(n), n.Field("value").Or(n.Field("right"))
		param := Param{Type: w.code(n.Field("type").First()), Default: w.oneLine(value.Text(), maxValueBytes)}
		param.Name, param.Rest = strings.CutPrefix(w.code(pattern), "...")
		param.Optional = value.Exists() || n.Kind() == "optional_parameter"
		if param.Name != "this" {
			params = append(params, param)
		}
	}
	return params
}

// function visits the signature and body of a function that has a symbol. An
// empty this leaves that to the function's own form.
func (w *jsWalker) function(id int, n cst.Node, this Expr) {
	defer w.leave(w.enter(id))
	defer func(class int) { w.class = class }(w.class)
	s := w.symbol(id)
	if s.Kind == Function && isCapitalized(s.Name) && n.Kind() != "arrow_function" && n.Kind() != "method_definition" {
		this, w.class = Expr(s.Name).instance(), id // a constructor from before classes
	}
	if name := n.Field("name").Text(); n.Kind() == "function_expression" && name != s.Name && name != "" {
		w.bind(name, Unknown)
	}
	w.yield(id, w.signature(n, this, w.documentedArgs(id)))
	w.local = true
	w.yield(id, constructed(w.body(n)))
}

// constructed keeps an inferred result only if it is plainly one type's instance, or this.
func constructed(result Expr) Expr {
	if result == This || result.named().known() {
		return result
	}
	return Unknown
}

// closure visits a function that has no symbol; args are what it is known to be called with.
func (w *jsWalker) closure(n cst.Node, args ...Expr) {
	defer w.leave(w.block())
	w.local = true
	if name := n.Field("name"); name.Exists() {
		w.bind(name.Text(), Unknown)
	}
	w.signature(n, "", args)
	w.body(n)
}

// signature binds a function's parameters and returns its declared result.
func (w *jsWalker) signature(n cst.Node, this Expr, args []Expr) Expr {
	w.typeParams(n.Field("type_parameters"))
	if n.Kind() != "arrow_function" || this != "" {
		w.bind("this", this)
	}
	bind := func(name cst.Node, value Expr) { w.bind(name.Text(), value) }
	argument := func() (value Expr) {
		if len(args) > 0 {
			value, args = args[0], args[1:]
		}
		return value.or(Unknown)
	}
	if only := n.Field("parameter"); only.Exists() {
		bind(only, argument())
	}
	for param := range n.Field("parameters").Children() {
		w.decorators(param)
		value := w.typ(param.Field("type")).or(w.value(param.Field("value"))).or(argument())
		w.pattern(param.Field("pattern").Or(param), value, bind)
	}
	return w.typ(jsnode.Result(n))
}

// body visits a function's body and returns what its last statement returns.
func (w *jsWalker) body(function cst.Node) Expr {
	body := function.Field("body")
	if body.Kind() != "statement_block" {
		return w.value(body)
	}
	w.hoistVars(body)
	for n := range body.Children() {
		w.hoist(n)
	}
	result := Unknown
	for n := range body.Children() {
		if n.Kind() == "return_statement" {
			result = w.value(n.First())
		} else {
			w.value(n)
		}
	}
	return result
}

func (w *jsWalker) decorators(n cst.Node) {
	for child := range n.Children() {
		if child.Kind() == "decorator" {
			w.children(child)
		}
	}
}

func (w *jsWalker) classDeclaration(s Symbol, name, whole, class cst.Node) int {
	body, heritage := class.Field("body"), class.Child("class_heritage")
	s.Kind, s.Signature = Class, w.header(signatureStart(class), class, body)
	s.Flags |= when(class.Has("abstract"), Abstract)
	if base := heritage.Child("extends_clause").Field("value").Or(heritage.Child("extends").Next()); base.Exists() {
		s.Extends = []string{typeName(base.Text())}
		s.Flags |= when(LastName(s.Extends[0]) == "Component" || LastName(s.Extends[0]) == "PureComponent", Component)
	}
	for parent := range heritage.Child("implements_clause").Children() {
		s.Implements = append(s.Implements, typeName(parent.Text()))
	}
	id := w.declare(s, name, whole)
	defer w.leave(w.enter(id))
	if own := class.Field("name"); own.Exists() && own.Text() != w.symbol(id).Name {
		w.bind(own.Text(), Expr(w.symbol(id).Name)) // as in "var A = class _A {}"
	}
	w.decorators(class)
	w.typeParams(class.Field("type_parameters"))
	w.children(heritage)
	w.bind("this", This)
	for member := range body.Children() {
		w.fields[memberKey{id, jsName(member.Field("name").Or(member.Field("property")))}] = true
	}
	w.members(body, 0)
	return id
}

func jsModifiers(n, name cst.Node) Flags {
	access := n.Child("accessibility_modifier").Text()
	private := access == "private" || name.Kind() == "private_property_identifier"
	return when(private, Private) | when(!private, Exported) | when(access == "protected", Protected) |
		when(n.Has("static"), Static) | when(n.Has("abstract"), Abstract) |
		when(n.Has("?"), Optional) | when(n.Has("override_modifier"), Override)
}

// members declares what a class, an interface or an object type holds.
func (w *jsWalker) members(body cst.Node, marks Flags) {
	for n := range body.Children() {
		name := n.Field("name").Or(n.Field("property"))
		s := Symbol{Kind: Field, Flags: marks | jsModifiers(n, name)}
		switch n.Kind() {
		case "method_definition", "method_signature", "abstract_method_signature":
			s.Flags |= when(body.Kind() != "class_body", Abstract)
			w.method(s, name, n)
		case "call_signature", "construct_signature":
			if s.Name, s.Kind = "()", Method; n.Has("new") {
				s.Name, s.Kind = "new", Constructor
			}
			w.function(w.declareFunction(s, name, n, n), n, "")
		case "public_field_definition", "field_definition", "property_signature":
			w.decorators(n)
			w.computedKey(name)
			s.Type, s.Signature = w.code(n.Field("type").First()), w.header(signatureStart(n), n, n.Field("value"))
			w.define(s, name, n, n.Field("type"), n.Field("value"))
		case "index_signature":
			w.typ(n)
		default:
			w.value(n)
		}
	}
}

func (w *jsWalker) computedKey(key cst.Node) {
	if key.Kind() == "computed_property_name" {
		w.children(key)
	}
}

// method declares a method, constructor or accessor; an accessor is a field to its users.
func (w *jsWalker) method(s Symbol, name, n cst.Node) {
	w.computedKey(name)
	class := w.in
	isConstructor := name.Text() == "constructor" && w.symbol(class).Kind == Class
	switch {
	case isConstructor:
		s.Kind = Constructor
		defer func(outer int) { w.class = outer }(w.class)
		w.class = class
	case !n.Has("get") && !n.Has("set"):
		s.Kind = Method
	}
	id := w.declareFunction(s, name, n, n)
	if added := w.symbol(id); s.Kind == Field && id != class {
		if added.Flags &^= Overload | Abstract; n.Has("set") && len(added.Params) > 0 {
			added.Type = added.Params[0].Type
		}
		added.Params = nil
	}
	this := w.thisOf(id)
	if w.symbol(class).Kind == Class && n.Parent().Kind() != "object" {
		this = This
	}
	w.function(id, n, this)
	if isConstructor {
		w.parameterProperties(n)
	}
}

// parameterProperties declares the fields in "constructor(private x: T)".
func (w *jsWalker) parameterProperties(constructor cst.Node) {
	for param := range constructor.Field("parameters").Children() {
		if name := param.Field("pattern"); param.Has("accessibility_modifier") || param.Has("readonly") {
			s := Symbol{Kind: Field, Flags: jsModifiers(param, name), Type: w.code(param.Field("type").First()), Signature: w.code(param)}
			w.yield(w.declare(s, name, param), w.quietly(func() Expr { return w.typ(param.Field("type")) }))
		}
	}
}

// object declares the properties of an object literal, each like model.
func (w *jsWalker) object(literal cst.Node, model Symbol) {
	for n := range literal.Children() {
		s, key := model, n.Field("key")
		s.Kind = Field
		switch n.Kind() {
		case "method_definition":
			w.method(s, n.Field("name"), n)
		case "pair":
			w.computedKey(key)
			s.Signature = jsName(key)
			w.define(s, key, n, cst.Node{}, n.Field("value"))
		case "shorthand_property_identifier":
			s.Signature = n.Text()
			value := w.value(n)
			w.yield(w.declare(s, n, n), value)
		default:
			w.value(n)
		}
	}
}

// looseObject visits an object literal that has no name. Its functions are
// worth a symbol, as the methods of what a factory returns; its data is not.
func (w *jsWalker) looseObject(literal cst.Node) {
	defer w.leave(w.block())
	w.local = true
	for n := range literal.Children() {
		switch key, value := n.Field("key"), n.Field("value"); {
		case n.Kind() == "method_definition":
			w.method(Symbol{Kind: Field, Flags: Option}, n.Field("name"), n)
		case jsnode.IsFunction(value) && value.Field("body").Kind() == "statement_block":
			w.computedKey(key)
			w.define(Symbol{Kind: Field, Flags: Option, Signature: jsName(key)}, key, n, cst.Node{}, value)
		default:
			w.value(n)
		}
	}
}
