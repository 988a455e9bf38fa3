package extract

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/cst"
)

// MaxDocBytes bounds a doc comment, which several symbols may share.
const MaxDocBytes = 16 << 10

// Comment is a doc comment's text and the offset at which it starts.
type Comment struct {
	Text  string
	Start int
}

// IsComment tells comments from the other text that may stand anywhere.
func IsComment(n cst.Node) bool { return n.IsComment() && strings.HasSuffix(n.Kind(), "comment") }

// lastLine is the line of n's last visible byte; some comments include their line end.
func lastLine(n cst.Node) int {
	if strings.HasSuffix(n.Text(), "\n") && !IsComment(n) {
		return n.EndLine() - 1
	}
	return n.EndLine()
}

// DocOf reads a comment once, however many names one statement declares under it.
func (b *Builder) DocOf(n cst.Node) Comment {
	if n != b.lastDocumented {
		b.lastDoc, b.lastDocumented = commentBefore(n), n
		if b.Style.PlainDoc != nil {
			b.lastDoc.Text = b.Style.PlainDoc(b.lastDoc.Text)
		}
	}
	return b.lastDoc
}

// DocBefore returns the doc comment of a declaration, without its markers: the
// block comment or the run of line comments just above it.
func DocBefore(n cst.Node) string { return commentBefore(n).Text }

func commentBefore(n cst.Node) Comment {
	var run []string
	start, line := 0, n.Line()
	for prev := n.Prev(); IsComment(prev); prev = prev.Prev() {
		raw := prev.Text()
		isDocBlock := strings.HasPrefix(raw, "/**") && len(run) == 0 && prev.Prev().Exists()
		if prev.EndLine() < line-1 && !isDocBlock || isInnerDoc(raw) || trails(prev) && prev.EndLine() < n.Line() {
			break
		}
		if isDirective(raw) {
			line = prev.Line()
			continue
		}
		if strings.HasPrefix(raw, "/*") {
			if len(run) == 0 || strings.HasPrefix(raw, "/**") {
				return Comment{CleanComment(raw), prev.Start()}
			}
			break
		}
		run = append(run, strings.TrimRight(raw, "\r\n"))
		start, line = prev.Start(), prev.Line()
	}
	slices.Reverse(run)
	return Comment{CleanComment(strings.Join(run, "\n")), start}
}

// trails reports whether a comment follows code on its line, and so is about that code.
func trails(n cst.Node) bool {
	prev := n.Prev()
	return prev.Exists() && !IsComment(prev) && lastLine(prev) == n.Line()
}

func isInnerDoc(raw string) bool {
	return strings.HasPrefix(raw, "//!") || strings.HasPrefix(raw, "/*!") || strings.HasPrefix(raw, "#!")
}

// isDirective reports whether a comment speaks to a tool and not to a reader.
func isDirective(raw string) bool {
	return HasAnyPrefix(strings.TrimLeft(raw, "/*# "),
		"eslint-", "@ts-", "prettier-ignore", "biome-ignore", "istanbul ", "@__", "__PURE__", "<reference ", "sourceMappingURL", "region", "endregion")
}

// FileComment returns the comment that opens a file, if no declaration claims it
// and it is not a licence.
func FileComment(root cst.Node) string {
	var run []string
	for n := root.Head(); IsComment(n); n = n.Next() {
		if !isDirective(n.Text()) {
			run = append(run, strings.TrimRight(n.Text(), "\r\n"))
		}
		next := n.Next()
		if next.Exists() && next.Line() <= n.EndLine()+1 && !strings.HasPrefix(n.Text(), "/*") {
			continue
		}
		doc := CleanComment(strings.Join(run, "\n"))
		claimed := next.Exists() && !IsComment(next) && next.Line() <= n.EndLine()+1
		if lower := strings.ToLower(doc); doc != "" && !claimed && !strings.Contains(lower, "copyright") && !strings.Contains(lower, "license") {
			return doc
		}
		run = nil
	}
	return ""
}

// CleanComment removes the markers from one block comment or a run of line comments.
func CleanComment(raw string) string {
	if raw == "" {
		return ""
	}
	raw, isBlock := strings.CutPrefix(raw, "/*")
	if isBlock {
		raw = strings.TrimLeft(strings.TrimRight(strings.TrimSuffix(raw, "/"), "*"), "*!")
	}
	lines := text.Lines(text.Clip(raw, MaxDocBytes))
	for i, line := range lines {
		switch trimmed := strings.TrimLeft(line, " \t"); {
		case !isBlock && strings.HasPrefix(trimmed, "#"):
			lines[i] = strings.TrimLeft(trimmed, "#:")
		case !isBlock:
			lines[i] = strings.TrimPrefix(strings.TrimLeft(trimmed, "/"), "!")
		case i > 0 && strings.HasPrefix(trimmed, "*") && !strings.HasPrefix(trimmed, "**"):
			lines[i] = trimmed[1:]
		}
	}
	return Dedent(lines)
}

// Dedent joins lines without the indentation that all but the first share.
func Dedent(lines []string) string {
	indent := -1
	for _, line := range lines[min(1, len(lines)):] {
		if content := strings.TrimLeft(line, " \t"); content != "" && (indent < 0 || len(line)-len(content) < indent) {
			indent = len(line) - len(content)
		}
	}
	for i := 1; i < len(lines); i++ {
		lines[i] = strings.TrimRight(lines[i][min(max(indent, 0), len(lines[i])):], " \t")
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func isDeprecation(doc string) bool {
	return strings.Contains(doc, "eprecated") && (strings.Contains(doc, "@deprecated") || strings.Contains(doc, ".. deprecated::") ||
		strings.HasPrefix(doc, "Deprecated:") || strings.Contains(doc, "\nDeprecated:"))
}
