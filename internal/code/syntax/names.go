package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/searchdocs/searchdocs/internal/base/text"
)

// typeName is a type as written, without its type arguments.
func typeName(written string) string {
	var name strings.Builder
	depth := 0
	for _, r := range text.Clip(written, maxSignatureBytes) {
		switch {
		case r == '<' || r == '[' || r == '(':
			depth++
		case r == '>' || r == ']' || r == ')':
			depth--
		case depth == 0 && r != '*' && !unicode.IsSpace(r):
			name.WriteRune(r)
		}
	}
	return strings.ReplaceAll(strings.TrimPrefix(name.String(), "global::"), "::", ".")
}

// LastName returns the part of a dotted name after its last dot.
func LastName(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

// isPath reports whether s is a name, or names joined by dots.
func isPath(s string) bool {
	return s != "" && len(s) <= maxExprBytes && !strings.ContainsFunc(s, func(r rune) bool {
		return r != '.' && r != '_' && r != '$' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

func isCapitalized(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// wordSet makes a set of the words in list.
func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
