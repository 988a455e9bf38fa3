package report

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/text"
)

// A setting's comment may have so many lines, and its docstring or its block's start be so many away.
const commentLines, nearbyLines = 12, 120

var (
	// assignment matches `name = 3`, `name: Type = 3`, `name: 3` and `name: given ?? 3`,
	// after any keywords. It captures the name, the operator, the value and a comma.
	assignment = text.Pattern(`^\s*(?:[\w()]+ )*?(\w+)(: [\w.?]+ \?\?|: [^=]+=| *=|:) *` +
		`(-?\d[\w.]*(?: ?\* ?[\w.]+)*|true|false|True|False|[A-Z][A-Z_]{3,}|"[^"]{1,30}"|'[^']{1,30}'|[A-Z][\w:]*\([\w=., ]*\d[\w=., ]*\))(,?);?\s*(?:(?://|#).*)?$`)
	// inlineParameter is the same for a parameter of a function whose signature is one line.
	inlineParameter = text.Pattern(`[(,{] *(\w+)((?:: [\w |]+)? *=) *(-?\d[\w.]*|true|false|True|False)()`)
	// opener matches the line that starts a function, a type or a literal, and names it.
	opener       = text.Pattern(`^(?:func \([^)]*\) |(?:[\w*]+ )*?)(?:this\.#?)?(\w+)\s*(?:[(:={<]|$)`)
	function     = text.Pattern(`\b(def|function) |^constructor\(`)
	commentStart = text.Pattern(`^\s*(//|#[ :]|/?\*)`)
	saysDefault  = text.Pattern(`(?i)default`)
	saysBound    = text.Pattern(`(?i)max|limit|attempts|total`)
	// docEntry matches `:param name: Words`, `name - Words` and the like.
	docEntry = text.Pattern(`^\s*(?::param (?:\w+ )?|\* \*\*)?(\w+)\**(?::| --?)(?:$| +(?:\W*[A-Za-z]+ [a-z]+ |\W+optional))`)
)

// settingAt reads a line as a setting, and scores it for a topic.
func settingAt(lines []string, i int, terms []string) (s setting, ok bool) {
	if len(lines[i]) > maxTitleBytes || strings.Contains(lines[i], ">>>") {
		return s, false
	}
	m, isInline := assignmentIn(lines[i], terms)
	if m == nil {
		return s, false
	}
	part := func(n int) string { return lines[i][m[2*n]:m[2*n+1]] }
	name, operator, value := part(1), part(2), part(3)
	b := blockOf(lines, i)
	isDefault := saysDefault().MatchString(name) || strings.HasSuffix(operator, "??")
	isConstant := name == strings.ToUpper(name) && operator != ":"
	isParameter := isInline || b.isFunction && part(4) == ","
	isField := operator == ":" && saysDefault().MatchString(b.name)
	if name[0] == '_' || !isDefault && !isConstant && !isParameter && !isField { // a variable, an argument or a table's row
		return s, false
	}
	if owner := opener().FindStringSubmatch(strings.TrimSpace(lines[i])); isInline && owner != nil && owner[1] != "__init__" && owner[1] != "constructor" {
		b.name = strings.TrimPrefix(b.name+"."+owner[1], ".")
	}
	first := i
	for first > 0 && i-first < commentLines && commentStart().MatchString(lines[first-1]) {
		first--
	}
	if len(text.Collapse(strings.Join(lines[first:i+1], " "))) < minQuoteBytes {
		first = max(0, first-1)
	}
	s = setting{name: name, passage: passage{Text: strings.Join(lines[first:i+1], "\n"), Line: first + 1, Heading: b.name, Setting: text.Collapse(lines[i][m[2]:m[7]])}}
	if isParameter {
		s.doc = docOf(lines, i, name)
	}
	s.score = s.bearing(terms) * weightOf(name, value)
	if isDefault || saysDefault().MatchString(b.name) || b.isConstructor {
		s.score *= 1.5
	}
	return s, s.score > 0 && s.holds(s.Text)
}

// assignmentIn returns the submatches of a line's assignment, or of the first
// parameter in its signature that is named after the topic.
func assignmentIn(line string, terms []string) (m []int, isInline bool) {
	signature, _, isArrow := strings.Cut(line, ") => ")
	if !isArrow && !function().MatchString(line) || commentStart().MatchString(line) {
		return assignment().FindStringSubmatchIndex(line), false
	}
	signature, _, _ = strings.Cut(signature, ") {")
	for _, m := range inlineParameter().FindAllStringSubmatchIndex(signature, -1) {
		isWhole := strings.TrimSpace(signature[m[1]:]) == "" || strings.ContainsAny(strings.TrimSpace(signature[m[1]:])[:1], ",)}")
		if isWhole && relevance(line[m[2]:m[3]], terms) > 0 {
			return m, true
		}
	}
	return nil, false
}

// bearing is 0 unless the setting and what surrounds it have most of the topic's
// words; a bound that has one of two in its name will do. A topic of one word must
// be in its name, or be its block's.
func (s setting) bearing(terms []string) float64 {
	around := strings.Join([]string{s.Heading, s.Text, s.doc.Text}, " ")
	inner := s.Heading[strings.LastIndexByte(s.Heading, '.')+1:]
	isTopics := relevance(inner, terms) > 0 && !slices.ContainsFunc(termsOf(inner), func(term string) bool {
		return !slices.Contains(terms, term) && !slices.Contains([]string{"default", "option", "config"}, term)
	})
	has := termsOf(around)
	missing := len(slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return slices.Contains(has, term) }))
	named := relevance(s.Setting, terms)
	if 2*missing >= len(terms) && (missing > 1 || named == 0 || !saysBound().MatchString(s.name)) {
		return 0
	}
	if named == 0 && !isTopics && (len(terms) == 1 || relevance(s.doc.Text, terms) == 0) {
		return 0
	}
	return named/4 + relevance(around, terms)
}

// weightOf favours bounds, and values that speak for themselves.
func weightOf(name, value string) float64 {
	weight := 1.0
	if saysBound().MatchString(name) {
		weight = 1.7
	}
	if isName := value[0] >= 'A' && value == strings.ToUpper(value); isName || value[0] == '"' || value[0] == '\'' {
		return weight / 3
	}
	return weight
}

// docOf returns the nearest entry for a parameter in a docstring, if there is one.
func docOf(lines []string, i int, name string) passage {
	for step := range 2 * nearbyLines {
		at := i + (step/2+1)*(1-2*(step%2))
		if at < 0 || at >= len(lines) || !strings.Contains(lines[at], name) {
			continue
		}
		if m := docEntry().FindStringSubmatch(lines[at]); m != nil && m[1] == name {
			end := at + 1
			for end < min(len(lines), at+commentLines) && strings.TrimSpace(lines[end]) != "" && text.Indent(lines[end]) > text.Indent(lines[at]) {
				end++
			}
			return passage{Text: strings.Join(lines[at:end], "\n"), Line: at + 1, Heading: "Parameter `" + name + "`", Explains: name}
		}
	}
	return passage{}
}

// block is what a line stands in. Its name has up to two parts, as `Client.send`.
type block struct {
	name                      string
	isFunction, isConstructor bool
}

// blockOf goes by indentation, which serves every language alike.
func blockOf(lines []string, i int) (b block) {
	var names []string
	for at, within := i-1, text.Indent(lines[i]); at >= 0 && within > 0 && len(names) < 2; at-- {
		line := strings.TrimSpace(lines[at])
		if line == "" || text.Indent(lines[at]) >= within || commentStart().MatchString(line) {
			continue
		}
		m := opener().FindStringSubmatch(line)
		if m == nil {
			break
		}
		isConstructor := m[1] == "__init__" || m[1] == "constructor"
		if within == text.Indent(lines[i]) && i-at < nearbyLines && strings.HasSuffix(line, "(") {
			b.isFunction, b.isConstructor = function().MatchString(line), isConstructor
		}
		if within = text.Indent(lines[at]); !isConstructor && !slices.Contains(strings.Fields("const var return if else for try"), m[1]) {
			names = slices.Insert(names, 0, m[1])
		}
	}
	b.name = strings.Join(names, ".")
	return b
}
