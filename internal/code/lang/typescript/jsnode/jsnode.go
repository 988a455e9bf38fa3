// Package jsnode reads the nodes of JavaScript and TypeScript trees, for both
// the parser of facts and the type checker.
package jsnode

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Annotated returns the type in ": T", or n if it is a bare type.
func Annotated(n cst.Node) cst.Node {
	if strings.HasSuffix(n.Kind(), "_annotation") {
		return n.First()
	}
	return n
}

// Result returns the annotation of a callable's result or a field's type, or no node.
func Result(n cst.Node) cst.Node { return n.Field("return_type").Or(n.Field("type")) }

// ResultType returns the type in the annotation that [Result] gives.
func ResultType(n cst.Node) cst.Node { return Annotated(Result(n)) }

// IsFunction reports whether n is a function written as a value.
func IsFunction(n cst.Node) bool {
	kind := n.Kind()
	return kind == "arrow_function" || kind == "function_expression" || kind == "generator_function"
}

// IsCompound reports whether n holds further statements of the same function.
func IsCompound(n cst.Node) bool {
	switch n.Kind() {
	case "statement_block", "if_statement", "else_clause", "for_statement", "for_in_statement", "while_statement", "do_statement",
		"try_statement", "catch_clause", "finally_clause", "switch_statement", "switch_body", "switch_case", "switch_default", "labeled_statement":
		return true
	}
	return false
}

// Name is the name that a key or identifier spells.
func Name(n cst.Node) string {
	if name, ok := String(n); ok {
		return name
	}
	if n.End()-n.Start() > model.MaxExprBytes {
		return ""
	}
	return n.Text()
}

// String returns the value of a string, or of a template with no substitutions.
func String(n cst.Node) (string, bool) {
	if kind := n.Kind(); kind != "string" && kind != "template_string" {
		return "", false
	}
	return extract.Unquote(n.Text())
}

// Unwrap sees through parentheses and type assertions.
func Unwrap(n cst.Node) cst.Node {
	for {
		switch n.Kind() {
		case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression":
			n = n.First()
		default:
			return n
		}
	}
}

// Property returns the value of one property of an object literal; a method is its own value.
func Property(literal cst.Node, name string) cst.Node {
	if literal.Kind() == "object" {
		for n := range literal.Children() {
			if Name(n.Field("key").Or(n.Field("name")).Or(n)) == name {
				return n.Field("value").Or(n)
			}
		}
	}
	return cst.Node{}
}
