package solver

import (
	"slices"
	"strconv"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
)

// template evaluates a template literal type. If its parts are all literals, it is
// spelled out. Otherwise it is a string with pieces, which is a pattern.
func (s *solver) template(n cst.Node, e *env) *typ {
	const mostSpellings, longest = 500, 200
	var pieces []*typ
	for part := range n.Children() {
		if is(part, "template_type") {
			pieces = append(pieces, s.typeFrom(part.First(), e))
		} else {
			pieces = append(pieces, literal(part.Text(), "string"))
		}
	}
	t := literal("", "string")
	for _, piece := range pieces {
		if slices.ContainsFunc(piece.alternatives(), func(part *typ) bool { return part.kind() != kindLiteral }) {
			return &typ{form: kindPrimitive, name: "string", base: n.Text(), pieces: pieces}
		}
		if len(t.alternatives())*len(piece.alternatives()) > mostSpellings {
			return primitive("string")
		}
		t = each(t, func(head *typ) *typ {
			return each(piece, func(tail *typ) *typ {
				if head.kind() != kindLiteral || len(head.name) > longest {
					return primitive("string")
				}
				return literal(head.name+tail.name, "string")
			})
		})
	}
	return t
}

// splitBy returns the part of text that each piece of a pattern matches, or nil. As
// in the compiler, a placeholder ends where the next literal first occurs.
func splitBy(pieces []*typ, text string) []string {
	parts := make([]string, len(pieces))
	for i, piece := range pieces {
		length := len(text)
		switch {
		case piece.kind() == kindLiteral:
			if length = len(piece.name); !strings.HasPrefix(text, piece.name) {
				return nil
			}
		case i == len(pieces)-1:
		case pieces[i+1].kind() != kindLiteral:
			length = 1
		case i == len(pieces)-2:
			length = strings.LastIndex(text, pieces[i+1].name)
		default:
			length = strings.Index(text, pieces[i+1].name)
		}
		if length < 0 || length > len(text) {
			return nil
		}
		parts[i], text = text[:length], text[length:]
	}
	if text != "" {
		return nil
	}
	return parts
}

// fitsPattern reports whether a value of type from may match the pieces of a pattern.
func fitsPattern(from *typ, pieces []*typ) bool {
	if from.kind() != kindLiteral || from.base != "string" {
		return from.pieces != nil
	}
	if slices.ContainsFunc(pieces, func(piece *typ) bool { return piece.kind() == kindUnion }) {
		return true
	}
	parts := splitBy(pieces, from.name)
	for i, part := range parts {
		if _, err := strconv.ParseFloat(part, 64); err != nil && pieces[i].isPrimitive("number") {
			return false
		}
	}
	return parts != nil
}

// recased evaluates the types that the compiler has built in.
func recased(name string, t *typ) *typ {
	if t.kind() != kindLiteral || t.name == "" {
		return nil
	}
	switch name {
	case "Uppercase":
		return literal(strings.ToUpper(t.name), t.base)
	case "Lowercase":
		return literal(strings.ToLower(t.name), t.base)
	case "Capitalize":
		return literal(strings.ToUpper(t.name[:1])+t.name[1:], t.base)
	case "Uncapitalize":
		return literal(strings.ToLower(t.name[:1])+t.name[1:], t.base)
	}
	return nil
}
