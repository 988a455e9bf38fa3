package maven

import (
	"iter"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
)

// statement is one call or assignment of a Gradle script, with the block that
// follows it. That much structure is common to Groovy and Kotlin.
type statement struct {
	text  string
	body  []*statement
	outer *statement
	// otherwise is the "if" that an "else" belongs to.
	otherwise *statement
	braceless bool
}

const deepestBlock = 100

var (
	scriptToken = text.Pattern(`(?s:""".*?"""|'''.*?'''|/\*.*?\*/)|"(?:\$\{[^{}\n]*\}|[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|//.*|\n\s*(?:\?[.:]|\.|&&|\|\|)|[(){}\[\];\n]|[^(){}\[\];\n"'/]+|.`)
	literal     = text.Pattern(quoted)
	identifier  = text.Pattern(`[A-Za-z_]\w*`)
)

// parseScript returns a statement whose body is the script, without its comments.
func parseScript(content string) *statement {
	root := &statement{}
	open, depth, brackets := root, 0, []string(nil)
	var pending strings.Builder
	for _, token := range scriptToken().FindAllString(strings.ReplaceAll(content, "\r", ""), -1) {
		inner := len(brackets) > 0
		switch {
		case strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*") || len(token) > 1 && token[0] != '\n' && strings.Contains(token, "\n"):
		case token == "(" || token == "[" || token == "{" && (inner || depth == deepestBlock):
			brackets = append(brackets, token)
			pending.WriteString(token)
		case inner && (token == ")" || token == "]" || token == "}" && brackets[len(brackets)-1] == "{"):
			brackets = brackets[:len(brackets)-1]
			pending.WriteString(token)
		case token == "{":
			open, depth = open.add(pending.String(), true), depth+1
			pending.Reset()
		case token == "}" || !inner && (token == ";" || token == "\n" && !continues(pending.String())):
			open.add(pending.String(), false)
			pending.Reset()
			if brackets = nil; token == "}" && open != root {
				for open, depth = open.outer, depth-1; open.braceless; {
					open = open.outer
				}
			}
		default:
			pending.WriteString(strings.ReplaceAll(token, "\n", " "))
		}
	}
	open.add(pending.String(), false)
	return root
}

// continues reports whether a statement goes on after the end of a line.
func continues(s string) bool {
	s = strings.TrimSpace(s)
	head, rest := cutBranch(s)
	return s != "" && (strings.ContainsRune(",=+&|", rune(s[len(s)-1])) || head != "" && rest == "")
}

// cutBranch cuts "if (...)", "else if (...)" or "else" from the start of s.
func cutBranch(s string) (head, rest string) {
	rest = s
	if after, ok := strings.CutPrefix(s, "else"); ok && (after == "" || after[0] == ' ') {
		rest = strings.TrimSpace(after)
	}
	if after, ok := strings.CutPrefix(rest, "if"); ok && strings.HasPrefix(strings.TrimSpace(after), "(") {
		_, rest = cutBrackets(after)
	}
	return strings.TrimSpace(s[:len(s)-len(rest)]), strings.TrimSpace(rest)
}

// cutBrackets returns what is inside the first pair of round brackets, and what follows it.
func cutBrackets(s string) (inside, rest string) {
	start, depth := strings.IndexByte(s, '('), 0
	for i := max(start, 0); start >= 0 && i < len(s); i++ {
		switch s[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return s[start+1 : i], s[i+1:]
			}
		}
	}
	return "", ""
}

// add appends a statement. A branch without braces gets a block all the same.
func (s *statement) add(source string, opens bool) *statement {
	added := &statement{text: strings.TrimSpace(source), outer: s}
	if added.text == "" && !opens {
		return nil
	}
	if strings.HasPrefix(added.text, "else") && len(s.body) > 0 {
		added.otherwise = s.body[len(s.body)-1]
	}
	s.body = append(s.body, added)
	if head, rest := cutBranch(added.text); head != "" && rest != "" {
		added.text, added.braceless = head, true
		added.body = []*statement{{text: rest, outer: added}}
		return added.body[0]
	}
	return added
}

// all yields the statements inside s, at any depth.
func (s *statement) all() iter.Seq[*statement] {
	return func(yield func(*statement) bool) { s.walk(yield) }
}

func (s *statement) walk(yield func(*statement) bool) bool {
	for _, inner := range s.body {
		if !yield(inner) || !inner.walk(yield) {
			return false
		}
	}
	return true
}

// names returns the identifiers of the statement's own text.
func (s *statement) names() []string {
	return identifier().FindAllString(literal().ReplaceAllString(s.text, " "), -1)
}

func (s *statement) mentions(names ...string) bool {
	return s != nil && slices.ContainsFunc(names, func(name string) bool { return strings.Contains(s.text, name) && slices.Contains(s.names(), name) })
}

// inside reports whether a block around s mentions one of the names.
func (s *statement) inside(names ...string) bool {
	for outer := s.outer; outer != nil; outer = outer.outer {
		if outer.mentions(names...) {
			return true
		}
	}
	return false
}

// conditional reports whether the script may skip s.
func (s *statement) conditional() bool {
	return s.inside("if", "else", "when", "switch", "try", "catch", "let", "task", "tasks")
}

func (s *statement) literals() []string {
	all := literal().FindAllString(s.text, -1)
	for i, spelled := range all {
		all[i] = spelled[1 : len(spelled)-1]
	}
	return all
}

// after returns the text that follows the first of the names: a call's
// arguments, or the value that is assigned.
func (s *statement) after(names ...string) (string, bool) {
	if !s.mentions(names...) {
		return "", false
	}
	blanked := literal().ReplaceAllStringFunc(s.text, func(quoted string) string { return strings.Repeat(" ", len(quoted)) })
	for _, at := range identifier().FindAllStringIndex(blanked, -1) {
		if !slices.Contains(names, blanked[at[0]:at[1]]) {
			continue
		}
		rest := strings.TrimSpace(strings.TrimPrefix(s.text[at[1]:], ".set"))
		if strings.HasPrefix(rest, "(") {
			rest, _ = cutBrackets(rest)
		}
		return strings.TrimSpace(strings.TrimLeft(rest, "=:")), true
	}
	return "", false
}
