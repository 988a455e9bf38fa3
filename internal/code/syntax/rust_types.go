package syntax

import (
	"github.com/searchdocs/searchdocs/internal/code/syntax/cst"
)

func isRustWrapper(name string) bool {
	switch name {
	case "Option", "Result", "Box", "Arc", "Rc", "Pin", "Cow", "RefCell", "Mutex", "MutexGuard":
		return true
	}
	return false
}

// generics binds an item's type parameters, each to the first trait that bounds it.
func (w *rustWalker) generics(item cst.Node) {
	list := item.Field("type_parameters")
	for param := range list.Children() {
		param = param.Field("name").Or(param)
		name := param.Field("left").Or(param).Text()
		if w.bind(typeParamKey(name), Unknown); param.Kind() == "identifier" {
			w.bind(name, Unknown) // a const parameter
		}
	}
	for _, clauses := range []cst.Node{list, item.Child("where_clause")} {
		for clause := range clauses.Children() {
			w.typ(clause.Field("default_type"))
			clause = clause.Field("name").Or(clause)
			w.assign(typeParamKey(clause.Field("left").Text()), w.typ(clause.Field("bounds")).named())
		}
	}
}

// typ visits a type and returns a value of it.
func (w *rustWalker) typ(n cst.Node) Expr {
	switch n.Kind() {
	case "", "lifetime":
		return Unknown
	case "primitive_type":
		return Expr(n.Text()).instance()
	case "type_identifier", "scoped_type_identifier":
		if typ := w.path(n, asType()); typ != This {
			return typ.instance()
		}
		return This
	case "generic_type":
		return w.genericType(n)
	case "array_type":
		w.value(n.Field("length"))
		return w.typ(n.Field("element")).collection()
	case "type_binding":
		return w.typ(n.Field("type"))
	case "macro_invocation", "block":
		return w.value(n)
	}
	first := Unknown
	for child := range n.Children() {
		first = first.or(w.typ(child))
	}
	if n.Kind() == "tuple_type" || n.Kind() == "function_type" {
		return Unknown
	}
	return first
}

func (w *rustWalker) genericType(n cst.Node) Expr {
	generic := w.typ(n.Field("type"))
	var arguments []Expr
	for argument := range n.Field("type_arguments").Children() {
		if argument.Kind() != "lifetime" {
			arguments = append(arguments, w.typ(argument))
		}
	}
	arguments = append(arguments, Unknown, Unknown)
	switch name := LastName(string(generic.named())); name {
	case "Vec", "VecDeque", "HashSet", "BTreeSet", "Iterator", "IntoIterator":
		return arguments[0].collection().or(generic)
	case "HashMap", "BTreeMap":
		return arguments[1].collection().or(generic)
	default:
		if isRustWrapper(name) || name == "Future" {
			return arguments[0].or(generic)
		}
	}
	return generic
}
