package typescript

import (
	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

func (w *walker) stringValue(n cst.Node) model.String {
	switch n = jsnode.Unwrap(n); n.Kind() {
	case "string":
		return extract.Quoted(n.Text())
	case "template_string":
		value := extract.Literal("")
		for part := range n.Children() {
			if part.Kind() == "template_substitution" {
				value = extract.Concat(value, w.stringValue(part.First()))
			} else {
				value = extract.Concat(value, extract.Literal(part.Text()))
			}
		}
		return value
	case "identifier", "shorthand_property_identifier", "member_expression":
		return w.NamedString(n.Text(), n.Field("property").Or(n).Start())
	case "binary_expression":
		if n.Has("+") {
			return extract.Concat(w.stringValue(n.Field("left")), w.stringValue(n.Field("right")))
		}
	}
	return extract.Computed(n.Text())
}

// isFixed reports whether a declaration's value stays: a const, a readonly field,
// or a key of an object or of the module's exports.
func isFixed(declaration cst.Node) bool {
	switch declaration.Kind() {
	case "variable_declarator":
		return declaration.Parent().Has("const")
	case "pair", "export_statement":
		return true
	case "assignment_expression":
		return jsnode.ExportName(declaration.Field("left")) != ""
	}
	return declaration.Has("readonly")
}

// paths spells out a path, or an array of them.
func (w *walker) paths(n cst.Node) (paths []string) {
	if n.Kind() != "array" {
		return []string{w.path(n)}
	}
	for element := range n.Children() {
		paths = append(paths, w.path(element))
	}
	return paths
}

// path spells out a route's path. It is empty for no node.
func (w *walker) path(n cst.Node) string {
	if !n.Exists() {
		return ""
	}
	return w.RoutePath(w.stringValue(n))
}

// jsStrings reads a string, or an array of them.
func jsStrings(n cst.Node) (all []string) {
	if s, ok := jsnode.String(n); ok {
		return []string{s}
	}
	for element := range n.Children() {
		if s, ok := jsnode.String(element); ok && n.Kind() == "array" {
			all = append(all, s)
		}
	}
	return all
}
