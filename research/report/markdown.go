package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/searchdocs/searchdocs/internal/text"
)

// plain puts text on one line, where nothing in it but a simple code span acts as Markdown.
func plain(s string) string {
	escape := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "<", `\<`, "*", `\*`, "~", `\~`, "`", "\\`", "__", `\_\_`)
	s = strings.ReplaceAll(text.OneLine(s), "``", "`")
	pieces := strings.Split(s, "`")
	if len(pieces)%2 == 0 || strings.Contains(s, "``") {
		return escape.Replace(s)
	}
	for i := 0; i < len(pieces); i += 2 {
		pieces[i] = escape.Replace(pieces[i])
	}
	return strings.Join(pieces, "`")
}

var (
	// decoration is a link, an image, emphasis or a Sphinx role, around the text that a reader sees.
	decoration = text.Pattern("(?::\\w+:)?(`[^`]*`)|!?\\[([^][]*)\\]\\([^()\\s]*\\)|\\*\\*([^*]+)\\*\\*|__(\\w+:)__|^\\s*#+ ")
	listItem   = text.Pattern(`\n\s*([-+] |\d+\. )`)
	fence      = text.Pattern("\n[ \t]*```+")
)

// rendered is [plain] for Markdown that a source wrote, which it shows as its readers see it.
func rendered(s string) string { return plain(decoration().ReplaceAllString(s, "$1$2$3$4")) }

func codeSpan(s string) string {
	s = text.OneLine(s)
	marks := "`"
	for strings.Contains(s, marks) {
		marks += "`"
	}
	if len(marks) > 1 {
		s = " " + s + " "
	}
	return marks + s + marks
}

// codeBlock fences code, less the indentation that all its lines share.
func codeBlock(language, code string) string {
	const maxLineBytes = 1000
	lines, margin := text.Lines(code), len(code)
	for _, line := range lines {
		if rest := strings.TrimLeft(line, " \t"); rest != "" {
			margin = min(margin, len(line)-len(rest))
		}
	}
	for i, line := range lines {
		lines[i] = text.Clip(text.Inert(line[min(margin, len(line)):]), maxLineBytes)
	}
	code, fence := strings.Join(lines, "\n"), "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	if strings.ContainsFunc(language, func(r rune) bool { return !unicode.IsLetter(r) }) {
		language = ""
	}
	return fence + language + "\n" + code + "\n" + fence
}

// blockQuote quotes a page's paragraphs, and keeps its code as code.
func blockQuote(s string) string {
	var blocks []string
	for i, piece := range fence().Split("\n"+s, -1) {
		if i%2 == 1 {
			language, code, _ := strings.Cut(piece, "\n")
			blocks = append(blocks, codeBlock(language, code))
			continue
		}
		var quoted []string
		for _, paragraph := range paragraphs(listItem().ReplaceAllString(piece, "\n\n$1")) {
			if paragraph = rendered(paragraph); strings.HasPrefix(paragraph, "#") {
				quoted = append(quoted, `> \`+paragraph)
			} else if paragraph != "" {
				quoted = append(quoted, "> "+paragraph)
			}
		}
		if len(quoted) > 0 {
			blocks = append(blocks, strings.Join(quoted, "\n>\n"))
		}
	}
	return strings.Join(blocks, "\n\n")
}

// link makes a link of a web address. Any other stays text.
func link(title, address string) string {
	if !strings.HasPrefix(address, "http://") && !strings.HasPrefix(address, "https://") {
		return plain(title)
	}
	escape := strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E", `\`, "%5C", "`", "%60")
	return "[" + plain(title) + "](" + escape.Replace(text.OneLine(address)) + ")"
}

// anchor is the fragment that GitHub gives a heading.
func anchor(title string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}

func bullets(items []string) string { return "- " + strings.Join(items, "\n- ") }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func sentence(s string) string {
	if s = strings.TrimSpace(s); strings.HasSuffix(s, ".") || strings.HasSuffix(s, "?") {
		return s
	}
	return s + "."
}

func capitalised(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(first)) + s[size:]
}
