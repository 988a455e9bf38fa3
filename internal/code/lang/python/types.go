package python

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// typ visits an annotation and returns a value of it.
func (w *walker) typ(n cst.Node) model.Expr {
	switch n.Kind() {
	case "", "none":
	case "type", "parenthesized_expression":
		return w.typ(n.First())
	case "identifier", "attribute":
		if typ := w.expr(n, extract.AsType()); model.LastName(string(typ)) == "Self" {
			return model.This
		} else if model.LastName(string(typ)) != "Any" {
			return typ.Instance()
		}
	case "member_type":
		return w.UseMemberNode(w.typ(n.First()).Named(), n.Last(), extract.AsType()).Instance()
	case "string":
		return w.quotedType(n.Child("string_content"))
	case "union_type", "binary_operator":
		return w.typ(n.First()).Or(w.typ(n.Last()))
	case "generic_type", "subscript":
		return w.genericType(n)
	case "list", "tuple":
		for part := range n.Children() {
			w.typ(part)
		}
	default:
		w.value(n)
	}
	return model.Unknown
}

func (w *walker) genericType(n cst.Node) model.Expr {
	generic := w.typ(n.First())
	name := model.LastName(string(generic.Named()))
	var arguments []model.Expr
	for argument := range n.Child("type_parameter").Or(n).Children() {
		switch {
		case argument.FieldName() == "value":
		case name == "Literal" || name == "Annotated" && len(arguments) > 0:
			w.value(argument.Child("string").Or(argument))
		default:
			arguments = append(arguments, w.typ(argument))
		}
	}
	arguments = append(arguments, model.Unknown, model.Unknown)
	switch name {
	case "Optional", "Union", "Annotated", "Final", "ClassVar", "Awaitable", "Required", "NotRequired":
		return arguments[0]
	case "type", "Type":
		return arguments[0].Named()
	case "list", "List", "set", "Set", "frozenset", "Sequence", "Iterable", "Iterator", "AsyncIterator", "deque", "Deque", "Collection":
		return arguments[0].Collection().Or(generic)
	case "dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "DefaultDict":
		return arguments[1].Collection().Or(generic)
	}
	return generic
}

// quotedType notes the names in a forward reference such as "Optional[a.B]".
func (w *walker) quotedType(content cst.Node) model.Expr {
	written, value := content.Text(), model.Unknown
	if strings.Contains(written, "Literal") {
		return model.Unknown
	}
	for start := 0; start < len(written); start++ {
		length := strings.IndexAny(written[start:], ".,[]|()'\"*: \t\r\n")
		if length < 0 {
			length = len(written) - start
		}
		if name := written[start : start+length]; start > 0 && written[start-1] == '.' {
			value = w.UseMember(value, name, content.Start()+start, extract.AsType()).Or(value)
		} else if name != "None" {
			value = w.Use(name, content.Start()+start, extract.AsType()).Or(value)
		}
		start += length
	}
	switch outer, _, isGeneric := strings.Cut(written, "["); {
	case value == "Self":
		return model.This
	case isGeneric && outer != "Optional":
		if value = model.Expr(outer); !extract.IsPath(outer) {
			return model.Unknown
		}
	}
	return value.Instance()
}
