package syntax

import (
	"github.com/searchdocs/searchdocs/internal/code/syntax/cst"
)

func (w *jsWalker) interfaceDeclaration(n cst.Node) {
	body, parents := n.Field("body"), n.Child("extends_type_clause")
	s := Symbol{Kind: Interface, Signature: w.header(n.Start(), n, body)}
	for parent := range parents.Children() {
		s.Extends = append(s.Extends, typeName(parent.Text()))
	}
	defer w.leave(w.enter(w.declare(s, n.Field("name"), n)))
	w.typeParams(n.Field("type_parameters"))
	w.typ(parents)
	w.members(body, 0)
}

func (w *jsWalker) typeAlias(n cst.Node) {
	value := n.Field("value")
	s := Symbol{Kind: Type, Type: w.code(value), Signature: w.header(n.Start(), n, cst.Node{})}
	if value.Kind() == "function_type" {
		s.Params = w.params(value)
	}
	id := w.declare(s, n.Field("name"), n)
	defer w.leave(w.enter(id))
	w.typeParams(n.Field("type_parameters"))
	if kind := value.Kind(); kind == "intersection_type" || kind == "object_type" {
		w.intersected(value)
	} else {
		w.yield(id, w.typ(value))
	}
}

// intersected gives an alias the members and parents that its parts hold.
func (w *jsWalker) intersected(n cst.Node) {
	switch n.Kind() {
	case "intersection_type", "parenthesized_type":
		for part := range n.Children() {
			w.intersected(part)
		}
	case "object_type":
		w.members(n, 0)
	default:
		if parent := w.typ(n).named(); parent.known() {
			alias := w.symbol(w.in)
			alias.Extends = append(alias.Extends, string(parent))
		}
	}
}

// typeParams binds each type parameter to its constraint, whose members it has.
func (w *jsWalker) typeParams(list cst.Node) {
	for param := range list.Children() {
		w.bind(typeParamKey(param.Field("name").Text()), Unknown)
	}
	for param := range list.Children() {
		w.assign(typeParamKey(param.Field("name").Text()), w.typ(param.Field("constraint")).named())
		w.typ(param.Field("value"))
	}
}

// typ visits a type and returns a value of it.
func (w *jsWalker) typ(n cst.Node) Expr {
	switch n.Kind() {
	case "":
	case "type_identifier":
		return w.useType(n, asType()).instance()
	case "nested_type_identifier":
		return w.useMemberNode(w.value(n.Field("module")), n.Field("name"), asType()).instance()
	case "type_annotation", "opting_type_annotation", "parenthesized_type", "readonly_type", "constraint":
		return w.typ(n.First())
	case "this_type":
		return This
	case "predefined_type":
		if name := n.Text(); name == "string" || name == "number" || name == "boolean" {
			return Expr(name).instance()
		}
	case "array_type":
		return w.typ(n.First()).collection()
	case "generic_type":
		return w.genericType(n)
	case "union_type":
		return w.unionType(n)
	case "intersection_type":
		return w.typ(n.First()).or(w.typ(n.Nth(1)))
	case "type_query":
		return w.value(n.First())
	case "lookup_type":
		object := w.typ(n.First())
		w.typ(n.Nth(1))
		if key, ok := jsString(n.Nth(1).First()); ok && isPath(key) {
			return object.member(key)
		}
	default:
		w.structuralType(n)
	}
	return Unknown
}

// structuralType visits a type that has no name to give a value.
func (w *jsWalker) structuralType(n cst.Node) {
	switch n.Kind() {
	case "object_type":
		if !w.local && w.in != None {
			w.members(n, Option)
			return
		}
	case "function_type", "constructor_type", "method_signature", "call_signature", "construct_signature":
		defer w.leave(w.block())
		w.signature(n, "", nil)
		return
	case "conditional_type":
		defer w.leave(w.block())
		w.bindInferred(n.Field("right"))
	case "index_signature":
		defer w.leave(w.block())
	case "mapped_type_clause":
		w.bind(typeParamKey(n.First().Text()), Unknown)
	}
	for child := range n.Children() {
		w.typ(child)
	}
}

// bindInferred binds each "infer T", which holds beyond the type that it stands in.
func (w *jsWalker) bindInferred(n cst.Node) {
	if n.Kind() == "infer_type" {
		w.bind(typeParamKey(n.First().Text()), Unknown)
	}
	for child := range n.Children() {
		if child.Kind() != "conditional_type" {
			w.bindInferred(child)
		}
	}
}

func (w *jsWalker) genericType(n cst.Node) Expr {
	generic := w.typ(n.Field("name"))
	first, last := Unknown, Unknown
	for argument := range n.Field("type_arguments").Children() {
		if last = w.typ(argument); argument.Prev().Kind() == "<" {
			first = last
		}
	}
	switch generic.named() {
	case "Promise", "PromiseLike", "Awaited", "Readonly", "Partial", "Required", "NonNullable", "Pick", "Omit":
		return first
	case "Array", "ReadonlyArray", "Set", "ReadonlySet", "Iterable", "AsyncIterable", "Map", "ReadonlyMap", "WeakMap", "Record":
		return last.collection().or(generic)
	case "ReturnType":
		return first.call()
	}
	return generic
}

// unionType returns a value only for "T | undefined" and its like.
func (w *jsWalker) unionType(n cst.Node) Expr {
	value, parts := Unknown, 0
	for part := range n.Children() {
		if partValue := w.typ(part); part.Kind() != "literal_type" && part.Text() != "void" {
			value = partValue
			parts++
		}
	}
	if parts != 1 {
		return Unknown
	}
	return value
}
