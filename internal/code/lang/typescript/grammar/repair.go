package grammar

import (
	"regexp"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
)

func moduleRepairs() []cst.Repair {
	return []cst.Repair{
		// JSX takes an ampersand that starts no entity as text. A bar is valid wherever else one stands.
		{Rewrite: func(source string) string { return strings.ReplaceAll(source, "&", "|") }, Within: []string{"jsx_text", "string_fragment"}},
		cst.Overwrite(' ', `\bexport\b[^;'"]*\bfrom\s*['"][^'"\n]*['"][ \t]*((?:with|assert)\s*\{[^}]*\})`),
		cst.Overwrite(' ', `\bimport\s+(defer)\s+\*|\bimport\s+(source)\s+\w+\s+from\b|\bimport(\.defer|\.source)\(`),
		cst.Overwrite(' ', `\b(accessor)[ \t]+[#\w]`),
		// "using" is a keyword only before a name.
		cst.Overwrite('_', `\b(using)\s*[?:,.)]`),
	}
}

func javaScriptRepairs() []cst.Repair {
	return append(moduleRepairs(),
		// A reserved word may name a JSX attribute.
		cst.Overwrite('_', `\s(class|for|default|in|if|case|switch|delete|new|with)(?::[\w-]+)?=["'{]`),
		cst.Replace("with", `['"][ \t]*(assert)\s*\{`),
	)
}

func typeScriptRepairs() []cst.Repair {
	const typeKeyword = `any|string|number|boolean|object|symbol|unknown|readonly|unique|asserts`
	return append(moduleRepairs(),
		cst.Overwrite(' ', `\bexport\s+(type)\s*\*|\bimport\s+(type)\s+\w+\s*=|\bkeyof\s+(readonly)\s|\babstract\s+(override)\s+(?:readonly\s|\w+[?:;])`),
		cst.Overwrite(' ', `(?:[<,]|\*/|//.*\n)\s*(in\s+out|in|out)\s+[A-Z_]`),
		// An import type becomes an identifier that has the import as its text.
		cst.Overwrite('_', `\btypeof\s+(import\([^()\n]*\))|\b(import\([^()\n]*\))\.[A-Z_$]`),
		// These keywords may name a member, a parameter or an element of a tuple.
		cst.Overwrite('_', `(?m)\b(abstract|accessor)\s*\??[:=;(]|^\s*(in|instanceof)(?:[\d_$]\w*)?\??:`),
		cst.Overwrite('_', `[\[(,]\s*(`+typeKeyword+`)\??:|\((`+typeKeyword+`)\)\s*=>`),
		cst.Replace("const", `\bfor\s*(?:await\s*)?\(\s*((?:await\s+)?using)\s+\w+\s+of\b`),
		// Within a module, "global {" becomes a name and a block.
		cst.Overwrite(';', `(?m)(?:^|[{;}])[ \t]*global( )\{`),
		// The type arguments of a tagged template.
		cst.Overwrite(' ', "[\\w)](<(?:[^<>`$]|=>|<[^<>`$]*>)*>)`"),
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
