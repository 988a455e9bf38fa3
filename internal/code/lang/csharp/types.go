package csharp

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// typeParams declares the type parameters of the symbol being walked, each bound by its first constraint that is a type.
func (w *walker) typeParams(n cst.Node) {
	var params []model.TypeParam
	for param := range n.Child("type_parameter_list").Children() {
		name := param.Field("name").Text()
		w.Bind(extract.TypeParamKey(name), model.Expr(name))
		params = append(params, model.TypeParam{Name: name})
	}
	for clause := range n.Children() {
		if clause.Kind() != "type_parameter_constraints_clause" {
			continue
		}
		i := slices.IndexFunc(params, func(p model.TypeParam) bool { return p.Name == clause.First().Text() })
		for constraint := range clause.Children() {
			if bound := w.typ(constraint.Field("type")).Named().Instance(); i >= 0 {
				params[i].Bound = params[i].Bound.Or(bound).OrEmpty()
			}
		}
	}
	w.Symbol(w.In).TypeParams = append(w.Symbol(w.In).TypeParams, params...)
}

// parents visits the base list of the type being walked.
func (w *walker) parents(list cst.Node) {
	for parent := range list.Children() {
		if value := w.typ(parent); value.Named().Known() && value != value.Named().Instance() {
			w.Symbol(w.In).GenericParents = append(w.Symbol(w.In).GenericParents, value)
		}
	}
}

// typeName visits a type's name, which may be qualified or generic.
func (w *walker) typeName(n cst.Node, how extract.Usage) model.Expr {
	switch n.Kind() {
	case "qualified_name":
		return w.memberName(w.typeName(n.Field("qualifier"), extract.AsValue()), n.Field("name"), how)
	case "alias_qualified_name":
		return w.typeName(n.Field("name"), how)
	case "generic_name":
		w.typ(n.Last())
		return w.UseType(n.First(), how)
	}
	return w.UseType(n, how)
}

func (w *walker) typ(n cst.Node) model.Expr { return w.namedType(n, extract.AsType()) }

// namedType visits a type and returns a value of it; how applies to its name.
func (w *walker) namedType(n cst.Node, how extract.Usage) model.Expr {
	switch n.Kind() {
	case "identifier", "qualified_name", "alias_qualified_name":
		return w.typeName(n, how).Instance()
	case "predefined_type":
		if n.Text() != "void" {
			return model.Expr(n.Text()).Instance()
		}
	case "array_type":
		w.value(n.Field("rank"))
		return w.typ(n.Field("type")).Collection()
	case "generic_name":
		return w.genericType(n, how)
	case "argument_list":
		return w.value(n)
	case "tuple_element":
		w.typ(n.Field("type"))
		return model.Unknown
	}
	first := model.Unknown
	for child := range n.Children() {
		first = first.Or(w.typ(child))
	}
	return first
}

func (w *walker) genericType(n cst.Node, how extract.Usage) model.Expr {
	generic, last := w.UseType(n.First(), how), model.Unknown
	var arguments []model.Expr
	for argument := range n.Last().Children() {
		last = w.typ(argument)
		arguments = append(arguments, last)
	}
	switch generic {
	case "Task", "ValueTask", "Nullable":
		return last
	case "List", "IList", "IReadOnlyList", "IEnumerable", "IAsyncEnumerable", "IQueryable", "ICollection", "IReadOnlyCollection",
		"HashSet", "Queue", "Stack", "Span", "ReadOnlySpan", "Dictionary", "IDictionary", "IReadOnlyDictionary", "ConcurrentDictionary":
		return last.Collection().Or(generic.Instance())
	}
	return generic.Of(arguments...)
}
