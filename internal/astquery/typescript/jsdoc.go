package typescript

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/astquery/check"
	"github.com/searchdocs/searchdocs/internal/syntax/cst"
)

// docOf returns the comment just before a declaration, without its markers.
func (c *Checker) docOf(decl cst.Node) string {
	n := decl
	for is(n.Parent(), "variable_declarator", "lexical_declaration", "variable_declaration", "ambient_declaration", "export_statement",
		"expression_statement", "assignment_expression", "type_annotation") || n.FieldName() == "value" && is(n.Parent(), "pair", "public_field_definition") {
		n = n.Parent()
	}
	for is(n.Prev(), "decorator") {
		n = n.Prev()
	}
	var lines []string
	for comment := n.Prev(); comment.IsComment(); n, comment = comment, comment.Prev() {
		body := comment.Text()
		if strings.HasPrefix(body, "/**") && !strings.Contains(body, "@license") {
			return blockText(body)
		}
		isTrailing := comment.Prev().Exists() && comment.Prev().EndLine() == comment.Line()
		if !strings.HasPrefix(body, "//") || comment.EndLine() < n.Line()-1 || isTrailing {
			break
		}
		lines = append([]string{strings.TrimSpace(strings.TrimLeft(body, "/"))}, lines...)
	}
	return strings.Join(lines, "\n")
}

func blockText(comment string) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSuffix(strings.TrimPrefix(comment, "/**"), "*/")) {
		if rest, starred := strings.CutPrefix(strings.TrimLeft(line, " \t"), "*"); starred {
			line = strings.TrimPrefix(rest, " ")
		}
		lines = append(lines, strings.TrimRight(line, " \t\r\n"))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// documentedParameter reads "@param {Type} name" or "@param {Type} [name]",
// which is how JavaScript declares types.
func (c *Checker) documentedParameter(callable cst.Node, name string) check.Parameter {
	if f := c.fileOf(callable); f == nil || !f.isJavaScript() {
		return check.Parameter{}
	}
	for _, tag := range strings.Split(c.docOf(callable), "@param")[1:] {
		typ, rest := braced(tag)
		words := strings.Fields(rest)
		if len(words) == 0 {
			continue
		}
		if documented, _, _ := strings.Cut(strings.Trim(words[0], "[]"), "="); documented == name {
			typ, suffixed := strings.CutSuffix(typ, "=")
			return check.Parameter{Name: name, Type: typ, Optional: suffixed || words[0][0] == '['}
		}
	}
	return check.Parameter{}
}

// documentedResult reads "@returns {Type}".
func (c *Checker) documentedResult(callable cst.Node) string {
	_, tag, _ := strings.Cut(c.docOf(callable), "@return")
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
				return check.OneLine(tag[1:i]), tag[i+1:]
			}
		}
	}
	return "", ""
}
