package typescript

import (
	"fmt"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/syntax/cst"
)

// choices returns the canonical alternatives of a type, and none if it admits anything.
func (s *solver) choices(n cst.Node, e *env) []string {
	if !n.Exists() || n.Text() == "any" || n.Text() == "unknown" {
		return nil
	}
	if !is(n, "union_type") {
		return []string{s.canonical(n, e)}
	}
	var choices []string
	for _, operand := range operandsOf(n) {
		if operand.Text() != "undefined" { // compilers differ on adding it to what is optional
			choices = append(choices, s.canonical(operand, e))
		}
	}
	return choices
}

// canonical spells a type without layout, comments, quoting style, the names of
// parameters and type parameters, or the paths that lead to a name.
func (s *solver) canonical(n cst.Node, e *env) string {
	const longest = 20_000
	if !n.Exists() || !s.enter() {
		return ""
	}
	defer s.leave()
	var words []string
	switch {
	case n.IsComment(), is(n, ",", ";", "readonly"), n.FieldName() == "pattern" && !is(n, "rest_pattern", "this"):
		return ""
	case isOptionsType(n):
		return "options" // each has an entry of its own
	case is(n, "string"):
		return `"` + unquote(n) + `"`
	case is(n, "nested_type_identifier", "member_expression"):
		return n.Last().Text()
	case is(n, "parenthesized_type", "type_annotation"):
		return s.canonical(n.First(), e)
	case is(n, "array_type"):
		return "Array < " + s.canonical(n.First(), e) + " >"
	case is(n, "union_type", "intersection_type", "object_type"):
		parts := operandsOf(n)
		for _, part := range parts {
			words = append(words, s.canonical(part, e))
		}
		slices.Sort(words)
		joined := strings.Join(words, ", ")
		return n.Kind() + "(" + joined[:min(longest, len(joined))] + ")"
	case s.parameterIn(n).Exists():
		parameter := s.parameterIn(n)
		if bound := e.get(parameter); bound != nil && bound.node.Exists() {
			return s.canonical(bound.node, bound.env)
		}
		return fmt.Sprintf("$%d", position(parameter))
	case !n.Head().Exists():
		return n.Text()
	}
	for part := n.Head(); part.Exists(); part = part.Next() {
		if word := s.canonical(part, e); word != "" {
			words = append(words, word)
		}
	}
	joined := strings.Join(words, " ")
	return joined[:min(longest, len(joined))]
}
