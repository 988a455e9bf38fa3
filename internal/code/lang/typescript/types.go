package typescript

import (
	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

func (w *walker) interfaceDeclaration(n cst.Node) {
	body, parents := n.Field("body"), n.Child("extends_type_clause")
	s := model.Declaration{Kind: model.Interface, Signature: w.Header(n.Start(), n, body)}
	for parent := range parents.Children() {
		s.Extends = append(s.Extends, extract.TypeName(parent.Text()))
	}
	defer w.Leave(w.Enter(w.declare(s, n.Field("name"), n)))
	w.typeParams(n.Field("type_parameters"))
	w.typ(parents)
	w.members(body, 0)
}

func (w *walker) typeAlias(n cst.Node) {
	value := n.Field("value")
	s := model.Declaration{Kind: model.Type, Type: w.Code(value), Signature: w.Header(n.Start(), n, cst.Node{})}
	if value.Kind() == "function_type" {
		s.Params = w.params(value)
	}
	id := w.declare(s, n.Field("name"), n)
	defer w.Leave(w.Enter(id))
	w.typeParams(n.Field("type_parameters"))
	if kind := value.Kind(); kind == "intersection_type" || kind == "object_type" {
		w.intersected(value)
	} else {
		w.Yield(id, w.typ(value))
	}
}

// intersected gives an alias the members and parents that its parts hold.
func (w *walker) intersected(n cst.Node) {
	switch n.Kind() {
	case "intersection_type", "parenthesized_type":
		for part := range n.Children() {
			w.intersected(part)
		}
	case "object_type":
		w.members(n, 0)
	default:
		if parent := w.typ(n).Named(); parent.Known() {
			alias := w.Symbol(w.In)
			alias.Extends = append(alias.Extends, string(parent))
		}
	}
}

// typeParams binds each type parameter to its constraint, whose members it has.
func (w *walker) typeParams(list cst.Node) {
	for param := range list.Children() {
		w.Bind(extract.TypeParamKey(param.Field("name").Text()), model.Unknown)
	}
	for param := range list.Children() {
		w.Assign(extract.TypeParamKey(param.Field("name").Text()), w.typ(param.Field("constraint")).Named())
		w.typ(param.Field("value"))
	}
}

// typ visits a type and returns a value of it.
func (w *walker) typ(n cst.Node) model.Expr {
	switch n.Kind() {
	case "":
	case "type_identifier":
		return w.UseType(n, extract.AsType()).Instance()
	case "nested_type_identifier":
		return w.UseMemberNode(w.value(n.Field("module")), n.Field("name"), extract.AsType()).Instance()
	case "type_annotation", "opting_type_annotation", "parenthesized_type", "readonly_type", "constraint":
		return w.typ(n.First())
	case "this_type":
		return model.This
	case "predefined_type":
		if name := n.Text(); name == "string" || name == "number" || name == "boolean" {
			return model.Expr(name).Instance()
		}
	case "array_type":
		return w.typ(n.First()).Collection()
	case "generic_type":
		return w.genericType(n)
	case "union_type":
		return w.unionType(n)
	case "intersection_type":
		return w.typ(n.First()).Or(w.typ(n.Nth(1)))
	case "type_query":
		return w.value(n.First())
	case "lookup_type":
		object := w.typ(n.First())
		w.typ(n.Nth(1))
		if key, ok := jsnode.String(n.Nth(1).First()); ok && extract.IsPath(key) {
			return object.Member(key)
		}
	default:
		w.structuralType(n)
	}
	return model.Unknown
}

// structuralType visits a type that has no name to give a value.
func (w *walker) structuralType(n cst.Node) {
	switch n.Kind() {
	case "object_type":
		if !w.Local && w.In != model.None {
			w.members(n, model.Option)
			return
		}
	case "function_type", "constructor_type", "method_signature", "call_signature", "construct_signature":
		defer w.Leave(w.Block())
		w.signature(n, "", nil)
		return
	case "conditional_type":
		defer w.Leave(w.Block())
		w.bindInferred(n.Field("right"))
	case "index_signature":
		defer w.Leave(w.Block())
	case "mapped_type_clause":
		w.Bind(extract.TypeParamKey(n.First().Text()), model.Unknown)
	}
	for child := range n.Children() {
		w.typ(child)
	}
}

// bindInferred binds each "infer T", which holds beyond the type that it stands in.
func (w *walker) bindInferred(n cst.Node) {
	if n.Kind() == "infer_type" {
		w.Bind(extract.TypeParamKey(n.First().Text()), model.Unknown)
	}
	for child := range n.Children() {
		if child.Kind() != "conditional_type" {
			w.bindInferred(child)
		}
	}
}

func (w *walker) genericType(n cst.Node) model.Expr {
	generic := w.typ(n.Field("name"))
	first, last := model.Unknown, model.Unknown
	for argument := range n.Field("type_arguments").Children() {
		if last = w.typ(argument); argument.Prev().Kind() == "<" {
			first = last
		}
	}
	switch generic.Named() {
	case "Promise", "PromiseLike", "Awaited", "Readonly", "Partial", "Required", "NonNullable", "Pick", "Omit":
		return first
	case "Array", "ReadonlyArray", "Set", "ReadonlySet", "Iterable", "AsyncIterable", "Map", "ReadonlyMap", "WeakMap", "Record":
		return last.Collection().Or(generic)
	case "ReturnType":
		return first.Call()
	}
	return generic
}

// unionType returns a value only for "T | undefined" and its like.
func (w *walker) unionType(n cst.Node) model.Expr {
	value, parts := model.Unknown, 0
	for part := range n.Children() {
		if partValue := w.typ(part); part.Kind() != "literal_type" && part.Text() != "void" {
			value = partValue
			parts++
		}
	}
	if parts != 1 {
		return model.Unknown
	}
	return value
}
