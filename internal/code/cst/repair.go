package cst

import (
	"regexp"
	"strings"
)

// A repair rewrites valid syntax that a grammar fails on into a form that it
// accepts, moving no byte. It may guess: it is tried only on a
// file with errors, and kept only if it leaves less damage.
type repair func(source string) string

func moduleRepairs() []repair {
	return []repair{
		overwrite(' ', `\bexport\b[^;'"]*\bfrom\s*['"][^'"\n]*['"][ \t]*((?:with|assert)\s*\{[^}]*\})`),
		overwrite(' ', `\bimport\s+(defer)\s+\*`),
		overwrite('_', `\b(using)\s*[?:,.)]`),
	}
}

func typeScriptRepairs() []repair {
	return append(moduleRepairs(),
		overwrite(' ', `\bexport\s+(type)\s*\*`),
		overwrite(' ', `(?:[<,]|\*/|//.*\n)\s*(in\s+out|in|out)\s+[A-Z_]`),
		// An import type becomes an identifier that has the import as its text.
		overwrite('_', `\btypeof\s+(import\([^()\n]*\))|\b(import\([^()\n]*\))\.[A-Z_$]`),
		// "using" is a keyword only before a name.
		overwrite('_', `\b(using)\s*[:?,)]`),
		separateCallSignatures,
		nameDefaultFunctions(),
	)
}

func cSharpRepairs() []repair {
	return []repair{
		keepFirstBranch,
		embodyTypes(),
		// An empty collection expression becomes a name, and a spread its operand.
		overwrite('_', `(?:[=(,:?]\s|[=(]|=>\s*|\breturn\s+)\s*(\[\])\s*[;,):}]`),
		overwrite(' ', `(?:[=(,>n]\s*\[|,)\s*(\.\.)\s*\w`),
		overwrite(' ', `\b(params)\s+[\w.]+<[^()\n]*>\s+\w+\s*\)`),
	}
}

// overwrite fills whatever the pattern's groups match, except line ends.
func overwrite(filler byte, pattern string) repair {
	compiled := regexp.MustCompile(pattern)
	return func(source string) string {
		fixed := []byte(source)
		for _, match := range compiled.FindAllStringSubmatchIndex(source, -1) {
			for group := 2; group < len(match); group += 2 {
				if match[group] >= 0 {
					fill(fixed[match[group]:match[group+1]], filler)
				}
			}
		}
		return string(fixed)
	}
}

func fill(span []byte, filler byte) {
	for i, c := range span {
		if c != '\n' {
			span[i] = filler
		}
	}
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

func nameDefaultFunctions() repair {
	nameless := regexp.MustCompile(`\b` + defaultFunction + `( *[(<])`)
	return func(source string) string { return nameless.ReplaceAllString(source, namedFunction+"$1") }
}

// restoreDefaultNames points those names at the word "default" of the original.
func restoreDefaultNames(nodes []node, source string) {
	const length, back = uint32(len("default")), uint32(len("function "))
	for i := range nodes {
		if n := &nodes[i]; n.end-n.start == length && int(n.end) <= len(source) && strings.HasSuffix(source[:n.end], defaultFunction) {
			n.start, n.end = n.start-back, n.end-back
		}
	}
}

// embodyTypes gives C#'s "class A : B;" an empty body, in place of the semicolon
// and the line end. Lines are counted in the original.
func embodyTypes() repair {
	bodiless := regexp.MustCompile(`(?m)^[ \t]*(?:\[.*\][ \t]*)?(?:[a-z]+[ \t]+)*(?:class|struct|interface)[ \t]+\w[^{};/]*;\s`)
	return func(source string) string {
		fixed := []byte(source)
		for _, match := range bodiless.FindAllStringIndex(source, -1) {
			copy(fixed[match[1]-2:], "{}")
		}
		return string(fixed)
	}
}

// keepFirstBranch settles C#'s conditional compilation, which the grammar
// accepts only around whole statements and members.
func keepFirstBranch(source string) string {
	fixed := []byte(source)
	offset, depth, droppedAt := 0, 0, 0
	for line := range strings.Lines(source) {
		directive, isDirective := strings.CutPrefix(strings.TrimSpace(line), "#")
		directive = strings.TrimSpace(directive)
		if isDirective || droppedAt > 0 {
			fill(fixed[offset:offset+len(line)], ' ')
		}
		offset += len(line)
		switch {
		case !isDirective:
		case strings.HasPrefix(directive, "if"):
			depth++
		case strings.HasPrefix(directive, "el") && droppedAt == 0:
			droppedAt = depth
		case strings.HasPrefix(directive, "endif"):
			if droppedAt == depth {
				droppedAt = 0
			}
			depth--
		}
	}
	return string(fixed)
}
