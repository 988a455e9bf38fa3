package syntax

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/syntax/cst"
)

// typ visits an annotation and returns a value of it.
func (w *pyWalker) typ(n cst.Node) Expr {
	switch n.Kind() {
	case "", "none":
	case "type", "parenthesized_expression":
		return w.typ(n.First())
	case "identifier", "attribute":
		if typ := w.expr(n, asType()); LastName(string(typ)) == "Self" {
			return This
		} else if LastName(string(typ)) != "Any" {
			return typ.instance()
		}
	case "member_type":
		return w.useMemberNode(w.typ(n.First()).named(), n.Last(), asType()).instance()
	case "string":
		return w.quotedType(n.Child("string_content"))
	case "union_type", "binary_operator":
		return w.typ(n.First()).or(w.typ(n.Last()))
	case "generic_type", "subscript":
		return w.genericType(n)
	case "list", "tuple":
		for part := range n.Children() {
			w.typ(part)
		}
	default:
		w.value(n)
	}
	return Unknown
}

func (w *pyWalker) genericType(n cst.Node) Expr {
	generic := w.typ(n.First())
	name := LastName(string(generic.named()))
	var arguments []Expr
	for argument := range n.Child("type_parameter").Or(n).Children() {
		switch {
		case argument.FieldName() == "value":
		case name == "Literal" || name == "Annotated" && len(arguments) > 0:
			w.value(argument.Child("string").Or(argument))
		default:
			arguments = append(arguments, w.typ(argument))
		}
	}
	arguments = append(arguments, Unknown, Unknown)
	switch name {
	case "Optional", "Union", "Annotated", "Final", "ClassVar", "Awaitable", "Required", "NotRequired":
		return arguments[0]
	case "type", "Type":
		return arguments[0].named()
	case "list", "List", "set", "Set", "frozenset", "Sequence", "Iterable", "Iterator", "AsyncIterator", "deque", "Deque", "Collection":
		return arguments[0].collection().or(generic)
	case "dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "DefaultDict":
		return arguments[1].collection().or(generic)
	}
	return generic
}

// quotedType notes the names in a forward reference such as "Optional[a.B]".
func (w *pyWalker) quotedType(content cst.Node) Expr {
	written, value := content.Text(), Unknown
	if strings.Contains(written, "Literal") {
		return Unknown
	}
	for start := 0; start < len(written); start++ {
		length := strings.IndexAny(written[start:], ".,[]|()'\"*: \t\r\n")
		if length < 0 {
			length = len(written) - start
		}
		if name := written[start : start+length]; start > 0 && written[start-1] == '.' {
			value = w.useMember(value, name, content.Start()+start, asType()).or(value)
		} else if name != "None" {
			value = w.use(name, content.Start()+start, asType()).or(value)
		}
		start += length
	}
	switch outer, _, isGeneric := strings.Cut(written, "["); {
	case value == "Self":
		return This
	case isGeneric && outer != "Optional":
		if value = Expr(outer); !isPath(outer) {
			return Unknown
		}
	}
	return value.instance()
}
