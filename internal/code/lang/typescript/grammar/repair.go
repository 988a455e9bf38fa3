package grammar

import (
	"regexp"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
)

func moduleRepairs() []cst.Repair {
	return []cst.Repair{
		cst.Overwrite(' ', `\bexport\b[^;'"]*\bfrom\s*['"][^'"\n]*['"][ \t]*((?:with|assert)\s*\{[^}]*\})`),
		cst.Overwrite(' ', `\bimport\s+(defer)\s+\*`),
		cst.Overwrite('_', `\b(using)\s*[?:,.)]`),
	}
}

func typeScriptRepairs() []cst.Repair {
	return append(moduleRepairs(),
		cst.Overwrite(' ', `\bexport\s+(type)\s*\*`),
		cst.Overwrite(' ', `(?:[<,]|\*/|//.*\n)\s*(in\s+out|in|out)\s+[A-Z_]`),
		// An import type becomes an identifier that has the import as its text.
		cst.Overwrite('_', `\btypeof\s+(import\([^()\n]*\))|\b(import\([^()\n]*\))\.[A-Z_$]`),
		// "using" is a keyword only before a name.
		cst.Overwrite('_', `\b(using)\s*[:?,)]`),
		cst.Repair{Rewrite: separateCallSignatures},
		nameDefaultFunctions(),
	)
}

// separateCallSignatures ends the member before a generic call signature with a
// semicolon, taken from the indentation of the line after that member.
func separateCallSignatures(source string) string {
	fixed := []byte(source)
	offset, gap, open := 0, -1, false
	for line := range strings.Lines(source) {
		code := strings.TrimSpace(line)
		if gap < 0 && (line[0] == ' ' || line[0] == '\t') {
			gap = offset
		}
		offset += len(line)
		if code == "" || code[0] == '*' || code[0] == '/' {
			continue
		}
		if open && gap >= 0 && code[0] == '<' && (code == "<" || len(code) > 1 && code[1] != '/' && strings.ContainsAny(code, "(,")) {
			fixed[gap] = ';'
		}
		gap = -1
		open = !strings.ContainsAny(code[len(code)-1:], "{([;,=:|&?<") && !strings.HasSuffix(code, "=>")
	}
	return string(fixed)
}

// The grammar wants a name or a body in "export default function (): T;". There
// is room for a name only in place of a keyword.
const (
	defaultFunction = "export default function"
	namedFunction   = "export function default"
)

func nameDefaultFunctions() cst.Repair {
	nameless := regexp.MustCompile(`\b` + defaultFunction + `( *[(<])`)
	return cst.Repair{
		Rewrite: func(source string) string { return nameless.ReplaceAllString(source, namedFunction+"$1") },
		// The name is the word "default" of the original.
		Moved: func(source string, start, end int) int {
			if end-start == len("default") && strings.HasSuffix(source[:end], defaultFunction) {
				return len("function ")
			}
			return 0
		},
	}
}
