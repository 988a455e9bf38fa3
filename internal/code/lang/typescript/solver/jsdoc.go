package solver

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// docOf returns the comment just before a declaration, without its markers.
func docOf(decl cst.Node) string {
	n := decl
	for is(n.Parent(), "variable_declarator", "lexical_declaration", "variable_declaration", "ambient_declaration", "export_statement",
		"expression_statement", "assignment_expression", "type_annotation") || n.FieldName() == "value" && is(n.Parent(), "pair", "public_field_definition") {
		n = n.Parent()
	}
	for is(n.Prev(), "decorator") {
		n = n.Prev()
	}
	if doc := extract.DocBefore(n); !strings.Contains(doc, "@license") {
		return doc
	}
	return ""
}

// documentedParameter reads "@param {Type} name" or "@param {Type} [name]",
// which is how JavaScript declares types.
func (c *Checker) documentedParameter(callable cst.Node, name string) model.Parameter {
	if f := c.fileOf(callable); f == nil || !f.isJavaScript() {
		return model.Parameter{}
	}
	for _, tag := range strings.Split(docOf(callable), "@param")[1:] {
		typ, rest := braced(tag)
		words := strings.Fields(rest)
		if len(words) == 0 {
			continue
		}
		if documented, _, _ := strings.Cut(strings.Trim(words[0], "[]"), "="); documented == name {
			typ, suffixed := strings.CutSuffix(typ, "=")
			return model.Parameter{Name: name, Type: typ, Optional: suffixed || words[0][0] == '['}
		}
	}
	return model.Parameter{}
}

// documentedResult reads "@returns {Type}".
func documentedResult(callable cst.Node) string {
	_, tag, _ := strings.Cut(docOf(callable), "@return")
	typ, _ := braced(strings.TrimPrefix(tag, "s"))
	return typ
}

// braced splits "{Type} rest".
func braced(tag string) (typ, rest string) {
	if tag = strings.TrimSpace(tag); !strings.HasPrefix(tag, "{") {
		return "", tag
	}
	depth := 0
	for i, r := range tag {
		switch r {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return model.OneLine(tag[1:i]), tag[i+1:]
			}
		}
	}
	return "", ""
}
