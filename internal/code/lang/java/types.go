package java

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// typeParams declares the type parameters of the symbol being walked. A bound
// loses its arguments, which often name the parameter again.
func (w *walker) typeParams(n cst.Node) {
	list := n.Field("type_parameters")
	for param := range list.Children() {
		name := param.Child("type_identifier").Text()
		w.Bind(extract.TypeParamKey(name), model.Expr(name))
	}
	for param := range list.Children() {
		var bounds []model.Expr
		for bound := range param.Child("type_bound").Children() {
			bounds = append(bounds, w.typ(bound).Named().Instance())
		}
		s := w.Symbol(w.In)
		s.TypeParams = append(s.TypeParams, model.TypeParam{Name: param.Child("type_identifier").Text(), Bound: model.Either(bounds...).OrEmpty()})
	}
}

// parents visits an extends or implements clause of the type being walked.
func (w *walker) parents(clause cst.Node) {
	for parent := range clause.Children() {
		if parent.Kind() == "type_list" {
			w.parents(parent)
		} else if value := w.typ(parent); value != value.Named().Instance() {
			w.Symbol(w.In).GenericParents = append(w.Symbol(w.In).GenericParents, value)
		}
	}
}

func (w *walker) typ(n cst.Node) model.Expr { return w.namedType(n, extract.AsType()) }

// namedType visits a type and returns a value of it; how applies to its name.
func (w *walker) namedType(n cst.Node, how extract.Usage) model.Expr {
	switch n.Kind() {
	case "integral_type", "floating_point_type", "boolean_type":
		return model.Expr(n.Text()).Instance()
	case "type_identifier":
		if n.Text() == "var" {
			return model.Unknown
		}
		return w.UseType(n, how).Instance()
	case "scoped_type_identifier":
		return w.UseMemberNode(w.typ(n.First()).Named(), n.Last(), how).Instance()
	case "array_type":
		return withDimensions(w.typ(n.Field("element")), n)
	case "generic_type":
		generic := w.namedType(n.First(), how).Named()
		var arguments []model.Expr
		for argument := range n.Child("type_arguments").Children() {
			arguments = append(arguments, w.typ(argument))
		}
		return generic.Of(arguments...)
	case "annotation", "marker_annotation":
		return w.value(n)
	case "catch_type":
		var each []model.Expr
		for child := range n.Children() {
			each = append(each, w.typ(child))
		}
		return model.Either(each...)
	}
	first := model.Unknown
	for child := range n.Children() {
		first = first.Or(w.typ(child))
	}
	return first
}

// withDimensions applies the brackets of an array type, or those after a declared name.
func withDimensions(value model.Expr, n cst.Node) model.Expr {
	for part := range n.Children() {
		switch part.Kind() {
		case "dimensions_expr":
			value = value.Collection()
		case "dimensions":
			for range strings.Count(part.Text(), "[") {
				value = value.Collection()
			}
		}
	}
	return value
}

// literalType returns a value of a literal's type, or Unknown for any other node.
func literalType(n cst.Node) model.Expr {
	switch kind := n.Kind(); {
	case kind == "string_literal":
		return aString
	case kind == "character_literal":
		return "char{}"
	case kind == "true" || kind == "false":
		return aBoolean
	case kind == "null_literal":
		return nullType + "{}"
	case strings.HasSuffix(kind, "_integer_literal") && strings.ContainsAny(n.Text(), "lL"):
		return "long{}"
	case strings.HasSuffix(kind, "_integer_literal"):
		return "int{}"
	case strings.HasSuffix(kind, "_floating_point_literal") && strings.HasSuffix(strings.ToLower(n.Text()), "f"):
		return "float{}"
	case strings.HasSuffix(kind, "_floating_point_literal"):
		return "double{}"
	}
	return model.Unknown
}

const (
	aString  model.Expr = "String{}"
	aBoolean model.Expr = "boolean{}"
)

// operation returns the type of a binary expression, where that is plain.
func operation(operator string, left, right model.Expr) model.Expr {
	switch operator {
	case "==", "!=", "<", ">", "<=", ">=", "&&", "||":
		return aBoolean
	}
	switch {
	case operator == "+" && (left == aString || right == aString):
		return aString
	case left == right && (left == "int{}" || left == "long{}" || left == "double{}"):
		return left
	}
	return model.Unknown
}

// atLeast is a value that has the members of value, and may have more.
func atLeast(value model.Expr) model.Expr { return model.Either(value, model.Unknown) }
