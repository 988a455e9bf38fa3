package rust

import (
	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

func isRustWrapper(name string) bool {
	switch name {
	case "Option", "Result", "Box", "Arc", "Rc", "Pin", "Cow", "RefCell", "Mutex", "MutexGuard":
		return true
	}
	return false
}

// generics binds an item's type parameters, each to the first trait that bounds it.
func (w *walker) generics(item cst.Node) {
	list := item.Field("type_parameters")
	for param := range list.Children() {
		name := param.Field("name").Text()
		if w.Bind(extract.TypeParamKey(name), model.Unknown); param.Kind() == "const_parameter" {
			w.Bind(name, model.Unknown)
		}
	}
	for _, clauses := range []cst.Node{list, item.Child("where_clause")} {
		for clause := range clauses.Children() {
			w.typ(clause.Field("default_type"))
			w.Assign(extract.TypeParamKey(clause.Field("name").Or(clause.Field("left")).Text()), w.typ(clause.Field("bounds")).Named())
		}
	}
}

// typ visits a type and returns a value of it.
func (w *walker) typ(n cst.Node) model.Expr {
	switch n.Kind() {
	case "", "lifetime":
		return model.Unknown
	case "primitive_type":
		return model.Expr(n.Text()).Instance()
	case "type_identifier", "scoped_type_identifier":
		if typ := w.path(n, extract.AsType()); typ != model.This {
			return typ.Instance()
		}
		return model.This
	case "generic_type":
		return w.genericType(n)
	case "array_type":
		w.value(n.Field("length"))
		return w.typ(n.Field("element")).Collection()
	case "type_binding":
		return w.typ(n.Field("type"))
	case "macro_invocation", "block":
		return w.value(n)
	}
	first := model.Unknown
	for child := range n.Children() {
		first = first.Or(w.typ(child))
	}
	if n.Kind() == "tuple_type" || n.Kind() == "function_type" {
		return model.Unknown
	}
	return first
}

func (w *walker) genericType(n cst.Node) model.Expr {
	generic := w.typ(n.Field("type"))
	var arguments []model.Expr
	for argument := range n.Field("type_arguments").Children() {
		if argument.Kind() != "lifetime" {
			arguments = append(arguments, w.typ(argument))
		}
	}
	arguments = append(arguments, model.Unknown, model.Unknown)
	switch name := model.LastName(string(generic.Named())); name {
	case "Vec", "VecDeque", "HashSet", "BTreeSet", "Iterator", "IntoIterator":
		return arguments[0].Collection().Or(generic)
	case "HashMap", "BTreeMap":
		return arguments[1].Collection().Or(generic)
	default:
		if isRustWrapper(name) || name == "Future" {
			return arguments[0].Or(generic)
		}
	}
	return generic
}
