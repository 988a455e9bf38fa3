package solver

import (
	"iter"
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
)

// walk yields root and all that it holds, in order and without recursion. It
// does not enter a node that prune accepts.
func walk(root cst.Node, prune func(cst.Node) bool) iter.Seq[cst.Node] {
	return func(yield func(cst.Node) bool) {
		for n := root; n.Exists() && yield(n); {
			if head := n.Head(); head.Exists() && (n == root || prune == nil || !prune(n)) {
				n = head
				continue
			}
			for n != root && !n.Next().Exists() {
				n = n.Parent()
			}
			if n == root {
				return
			}
			n = n.Next()
		}
	}
}

func is(n cst.Node, kinds ...string) bool { return slices.Contains(kinds, n.Kind()) }

func isClass(n cst.Node) bool {
	return n.IsNamed() && is(n, "class_declaration", "abstract_class_declaration", "class")
}

func isFunctionDeclaration(n cst.Node) bool {
	return is(n, "function_declaration", "generator_function_declaration", "function_signature")
}

func isMethod(n cst.Node) bool {
	return is(n, "method_definition", "method_signature", "abstract_method_signature")
}

// isCallable reports whether n has parameters.
func isCallable(n cst.Node) bool {
	return jsnode.IsFunction(n) || isFunctionDeclaration(n) || isMethod(n) ||
		is(n, "function_type", "constructor_type", "call_signature", "construct_signature")
}

func isNamespace(n cst.Node) bool { return n.IsNamed() && is(n, "internal_module", "module") }

func isParameter(n cst.Node) bool { return is(n, "required_parameter", "optional_parameter") }

// nameOf returns the node that names a declaration, or the declaration itself.
func nameOf(decl cst.Node) cst.Node {
	switch {
	case is(decl, "assignment_expression"):
		return jsnode.KeyOf(decl.Field("left")).Or(decl)
	case is(decl, "jsx_attribute"):
		return decl.First()
	case isParameter(decl):
		return decl.Field("pattern").Or(decl)
	}
	return decl.Field("name").Or(decl.Field("key")).Or(decl)
}

// unquote returns a name's or a string's text without its quotes.
func unquote(n cst.Node) string {
	if text := n.Text(); is(n, "string", "template_string") && len(text) >= 2 {
		return text[1 : len(text)-1]
	}
	return n.Text()
}

// unwrap looks through what does not change a value.
func unwrap(n cst.Node) cst.Node {
	for {
		switch n.Kind() {
		case "parenthesized_expression", "sequence_expression":
			n = n.Last()
		case "non_null_expression":
			n = asserted(n)
		case "satisfies_expression":
			n = n.First()
		case "assignment_expression":
			n = n.Field("right")
		default:
			return n
		}
	}
}

// asserted returns the x in "x!". The grammar binds that mark too loosely: it
// reads "a - b!.c" as "(a - b)!.c".
func asserted(n cst.Node) cst.Node {
	operand := n.First()
	for n.FieldName() == "object" && is(operand, "binary_expression", "unary_expression") {
		operand = operand.Last()
	}
	return operand
}
