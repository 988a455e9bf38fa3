package typescript

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// declareFunction adds s for whole, with the parameters and result of function.
func (w *walker) declareFunction(s model.Declaration, name, whole, function cst.Node) int {
	if s.Signature == "" {
		s.Signature = w.Header(extract.SignatureStart(function), function, function.Field("body"))
	}
	s.Params, s.Type = w.params(function), w.Code(jsnode.ResultType(function))
	s.Flags |= extract.When(function.Has("async"), model.Async) | extract.When(!function.Field("body").Exists(), model.Overload)
	id := w.declare(s, name, whole)
	w.applyJSDoc(id)
	return id
}

func (w *walker) params(function cst.Node) []model.Param {
	if only := function.Field("parameter"); only.Exists() {
		return []model.Param{{Name: only.Text()}}
	}
	var params []model.Param
	for n := range function.Field("parameters").Children() {
		pattern, value := n.Field("pattern").Or(n.Field("left")).Or(n), n.Field("value").Or(n.Field("right"))
		param := model.Param{Type: w.Code(n.Field("type").First()), Default: w.OneLine(value.Text(), extract.MaxValueBytes)}
		param.Name, param.Rest = strings.CutPrefix(w.Code(pattern), "...")
		param.Optional = value.Exists() || n.Kind() == "optional_parameter"
		if param.Name != "this" {
			params = append(params, param)
		}
	}
	return params
}

// function visits the signature and body of a function that has a symbol. An
// empty this leaves that to the function's own form.
func (w *walker) function(id int, n cst.Node, this model.Expr) {
	defer w.Leave(w.Enter(id))
	defer func(class int) { w.class = class }(w.class)
	s := w.Symbol(id)
	if s.Flags.Has(model.Decorated) {
		w.controllerRoutes(n)
	}
	if s.Kind == model.Function && extract.IsCapitalized(s.Name) && n.Kind() != "arrow_function" && n.Kind() != "method_definition" {
		this, w.class = model.Expr(s.Name).Instance(), id // a constructor from before classes
	}
	if name := n.Field("name").Text(); n.Kind() == "function_expression" && name != s.Name && name != "" {
		w.Bind(name, model.Unknown)
	}
	w.Yield(id, w.signature(n, this, w.documentedArgs(id)))
	w.Local = true
	w.Yield(id, extract.Constructed(w.body(n)))
}

// closure visits a function that has no symbol; args are what it is known to be called with.
func (w *walker) closure(n cst.Node, args ...model.Expr) {
	defer w.Leave(w.Block())
	w.Local = true
	if name := n.Field("name"); name.Exists() {
		w.Bind(name.Text(), model.Unknown)
	}
	w.signature(n, "", args)
	w.body(n)
}

// signature binds a function's parameters and returns its declared result.
func (w *walker) signature(n cst.Node, this model.Expr, args []model.Expr) model.Expr {
	w.typeParams(n.Field("type_parameters"))
	if n.Kind() != "arrow_function" || this != "" {
		w.Bind("this", this)
	}
	bind := func(name cst.Node, value model.Expr) { w.Bind(name.Text(), value) }
	argument := func() (value model.Expr) {
		if len(args) > 0 {
			value, args = args[0], args[1:]
		}
		return value.Or(model.Unknown)
	}
	if only := n.Field("parameter"); only.Exists() {
		bind(only, argument())
	}
	for param := range n.Field("parameters").Children() {
		w.decorators(param)
		value := w.typ(param.Field("type")).Or(w.value(param.Field("value"))).Or(argument())
		w.pattern(param.Field("pattern").Or(param), value, bind)
	}
	return w.typ(jsnode.Result(n))
}

// body visits a function's body and returns what its last statement returns.
func (w *walker) body(function cst.Node) model.Expr {
	body := function.Field("body")
	if body.Kind() != "statement_block" {
		return w.value(body)
	}
	w.hoistVars(body)
	for n := range body.Children() {
		w.hoist(n)
	}
	result := model.Unknown
	for n := range body.Children() {
		if n.Kind() == "return_statement" {
			result = w.value(n.First())
		} else {
			w.value(n)
		}
	}
	return result
}

func (w *walker) decorators(n cst.Node) {
	for child := range n.Children() {
		if child.Kind() == "decorator" {
			w.children(child)
		}
	}
}

func (w *walker) classDeclaration(s model.Declaration, name, whole, class cst.Node) int {
	body, heritage := class.Field("body"), class.Child("class_heritage")
	s.Kind, s.Signature = model.Class, w.Header(extract.SignatureStart(class), class, body)
	s.Flags |= extract.When(class.Has("abstract"), model.Abstract)
	if base := heritage.Child("extends_clause").Field("value").Or(heritage.Child("extends").Next()); base.Exists() {
		s.Extends = []string{extract.TypeName(base.Text())}
		s.Flags |= extract.When(model.LastName(s.Extends[0]) == "Component" || model.LastName(s.Extends[0]) == "PureComponent", model.Component)
	}
	for parent := range heritage.Child("implements_clause").Children() {
		s.Implements = append(s.Implements, extract.TypeName(parent.Text()))
	}
	id := w.declare(s, name, whole)
	defer w.Leave(w.Enter(id))
	if own := class.Field("name"); own.Exists() && own.Text() != w.Symbol(id).Name {
		w.Bind(own.Text(), model.Expr(w.Symbol(id).Name)) // as in "var A = class _A {}"
	}
	w.decorators(class)
	w.typeParams(class.Field("type_parameters"))
	w.children(heritage)
	w.Bind("this", model.This)
	for member := range body.Children() {
		w.fields[extract.MemberKey{Parent: id, Name: jsnode.Name(member.Field("name").Or(member.Field("property")))}] = true
	}
	w.members(body, 0)
	return id
}

func jsModifiers(n, name cst.Node) model.Flags {
	access := n.Child("accessibility_modifier").Text()
	private := access == "private" || name.Kind() == "private_property_identifier"
	return extract.When(private, model.Private) | extract.When(!private, model.Exported) | extract.When(access == "protected", model.Protected) |
		extract.When(n.Has("static"), model.Static) | extract.When(n.Has("abstract"), model.Abstract) |
		extract.When(n.Has("?"), model.Optional) | extract.When(n.Has("override_modifier"), model.Override)
}

// members declares what a class, an interface or an object type holds.
func (w *walker) members(body cst.Node, marks model.Flags) {
	for n := range body.Children() {
		name := n.Field("name").Or(n.Field("property"))
		s := model.Declaration{Kind: model.Field, Flags: marks | jsModifiers(n, name)}
		switch n.Kind() {
		case "method_definition", "method_signature", "abstract_method_signature":
			s.Flags |= extract.When(body.Kind() != "class_body", model.Abstract)
			w.method(s, name, n)
		case "call_signature", "construct_signature":
			if s.Name, s.Kind = "()", model.Method; n.Has("new") {
				s.Name, s.Kind = "new", model.Constructor
			}
			w.function(w.declareFunction(s, name, n, n), n, "")
		case "public_field_definition", "field_definition", "property_signature":
			w.decorators(n)
			w.computedKey(name)
			s.Type, s.Signature = w.Code(n.Field("type").First()), w.Header(extract.SignatureStart(n), n, n.Field("value"))
			w.define(s, name, n, n.Field("type"), n.Field("value"))
		case "index_signature":
			w.typ(n)
		default:
			w.value(n)
		}
	}
}

func (w *walker) computedKey(key cst.Node) {
	if key.Kind() == "computed_property_name" {
		w.children(key)
	}
}

// method declares a method, constructor or accessor; an accessor is a field to its users.
func (w *walker) method(s model.Declaration, name, n cst.Node) {
	w.computedKey(name)
	class := w.In
	isConstructor := name.Text() == "constructor" && w.Symbol(class).Kind == model.Class
	switch {
	case isConstructor:
		s.Kind = model.Constructor
		defer func(outer int) { w.class = outer }(w.class)
		w.class = class
	case !n.Has("get") && !n.Has("set"):
		s.Kind = model.Method
	}
	id := w.declareFunction(s, name, n, n)
	if added := w.Symbol(id); s.Kind == model.Field && id != class {
		if added.Flags &^= model.Overload | model.Abstract; n.Has("set") && len(added.Params) > 0 {
			added.Type = added.Params[0].Type
		}
		added.Params = nil
	}
	this := w.thisOf(id)
	if w.Symbol(class).Kind == model.Class && n.Parent().Kind() != "object" {
		this = model.This
	}
	w.function(id, n, this)
	if isConstructor {
		w.parameterProperties(n)
	}
}

// parameterProperties declares the fields in "constructor(private x: T)".
func (w *walker) parameterProperties(constructor cst.Node) {
	for param := range constructor.Field("parameters").Children() {
		if name := param.Field("pattern"); param.Has("accessibility_modifier") || param.Has("readonly") {
			s := model.Declaration{Kind: model.Field, Flags: jsModifiers(param, name), Type: w.Code(param.Field("type").First()), Signature: w.Code(param)}
			w.Yield(w.declare(s, name, param), w.Quietly(func() model.Expr { return w.typ(param.Field("type")) }))
		}
	}
}

// object declares the properties of an object literal, each like model.
func (w *walker) object(literal cst.Node, shared model.Declaration) {
	for n := range literal.Children() {
		s, key := shared, n.Field("key")
		s.Kind = model.Field
		switch n.Kind() {
		case "method_definition":
			w.method(s, n.Field("name"), n)
		case "pair":
			w.computedKey(key)
			s.Signature = jsnode.Name(key)
			w.define(s, key, n, cst.Node{}, n.Field("value"))
		case "shorthand_property_identifier":
			s.Signature = n.Text()
			value := w.value(n)
			s.Value = w.stringValue(n)
			w.Yield(w.declare(s, n, n), value)
		default:
			w.value(n)
		}
	}
}

// looseObject visits an object literal that has no name. Its functions are
// worth a symbol, as the methods of what a factory returns; its data is not.
func (w *walker) looseObject(literal cst.Node) {
	defer w.Leave(w.Block())
	w.Local = true
	for n := range literal.Children() {
		switch key, value := n.Field("key"), n.Field("value"); {
		case n.Kind() == "method_definition":
			w.method(model.Declaration{Kind: model.Field, Flags: model.Option}, n.Field("name"), n)
		case jsnode.IsFunction(value) && value.Field("body").Kind() == "statement_block":
			w.computedKey(key)
			w.define(model.Declaration{Kind: model.Field, Flags: model.Option, Signature: jsnode.Name(key)}, key, n, cst.Node{}, value)
		default:
			w.value(n)
		}
	}
}
