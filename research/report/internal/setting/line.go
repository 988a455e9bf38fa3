package setting

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/search/defaults"
	"github.com/searchdocs/searchdocs/internal/search/token"
	"github.com/searchdocs/searchdocs/research/report/internal/lexical"
)

const (
	maxLineBytes = 200 // a longer line is data or minified code
	commentLines = 12  // of a setting's comment or its entry in a docstring
	nearbyLines  = 120 // between a setting and its docstring or the start of its block
)

var (
	// opener matches the line that starts a function, a type or a literal, and names it.
	opener       = text.Pattern(`^(?:func \([^)]*\) |(?:[\w*]+ )*?)(?:this\.#?)?(\w+)\s*(?:[(:={<]|$)`)
	function     = text.Pattern(`\b(def|function) |^constructor\(`)
	commentStart = text.Pattern(`^\s*(//|#[ :]|/?\*)`)
	saysBound    = text.Pattern(`(?i)max|limit|attempts|total`)
	// docEntry matches `:param name: Words`, `name - Words` and the like.
	docEntry = text.Pattern(`^\s*(?::param (?:\w+ )?|\* \*\*)?(\w+)\**(?::| --?)(?:$| +(?:\W*[A-Za-z]+ [a-z]+ |\W+optional))`)
)

// settingAt reads a line as a setting, and scores it for a topic.
func settingAt(lines []string, i int, terms []string) (s Setting, ok bool) {
	if len(lines[i]) > maxLineBytes || strings.Contains(lines[i], ">>>") {
		return s, false
	}
	a, isInline := assignmentIn(lines[i], terms)
	if a.Name == "" {
		return s, false
	}
	name, b := a.Name, blockOf(lines, i)
	isParameter := isInline || b.isFunction && a.HasComma
	isField := a.Operator == ":" && defaults.IsMentioned(b.name)
	if name[0] == '_' || !a.IsDefault() && !a.IsConstant() && !isParameter && !isField { // a variable, an argument or a table's row
		return s, false
	}
	if owner := opener().FindStringSubmatch(strings.TrimSpace(lines[i])); isInline && owner != nil && owner[1] != "__init__" && owner[1] != "constructor" {
		b.name = strings.TrimPrefix(b.name+"."+owner[1], ".")
	}
	s = Setting{Excerpt: excerptAbove(lines, i), Name: name, Block: b.name, Assignment: a.Text}
	if isParameter {
		s.Doc = docOf(lines, i, name)
	}
	s.score = s.bearing(terms) * weightOf(name, a.Value)
	if a.IsDefault() || defaults.IsMentioned(b.name) || b.isConstructor {
		s.score *= 1.5
	}
	return s, s.score > 0 && lexical.Holds(s.Text, s.Text)
}

// excerptAbove returns line i with its comment, or with the line before it if it
// is too short to be quoted alone.
func excerptAbove(lines []string, i int) Excerpt {
	first := i
	for first > 0 && i-first < commentLines && commentStart().MatchString(lines[first-1]) {
		first--
	}
	if len(text.Collapse(strings.Join(lines[first:i+1], " "))) < lexical.MinQuoteBytes {
		first = max(0, first-1)
	}
	return Excerpt{strings.Join(lines[first:i+1], "\n"), first + 1}
}

// assignmentIn returns a line's assignment, or the first parameter in its signature
// that is named after the topic. With neither, the result has no name.
func assignmentIn(line string, terms []string) (a defaults.Assignment, isInline bool) {
	if !strings.Contains(line, ") => ") && !function().MatchString(line) || commentStart().MatchString(line) {
		a, _ = defaults.Statement(line)
		return a, false
	}
	for _, parameter := range defaults.Parameters(line) {
		if lexical.Relevance(parameter.Name, terms) > 0 {
			return parameter, true
		}
	}
	return a, false
}

// bearing is 0 unless the setting and what surrounds it have most of the topic's
// words; a bound that has one of two in its name will do. A topic of one word must
// be in its name, or be its block's.
func (s Setting) bearing(terms []string) float64 {
	around := strings.Join([]string{s.Block, s.Text, s.Doc.Text}, " ")
	inner := s.Block[strings.LastIndexByte(s.Block, '.')+1:]
	isTopics := lexical.Relevance(inner, terms) > 0 && !slices.ContainsFunc(token.Terms(inner), func(term string) bool {
		return !slices.Contains(terms, term) && !slices.Contains([]string{"default", "option", "config"}, term)
	})
	has := token.Terms(around)
	missing := len(slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return slices.Contains(has, term) }))
	named := lexical.Relevance(s.Assignment, terms)
	if 2*missing >= len(terms) && (missing > 1 || named == 0 || !saysBound().MatchString(s.Name)) {
		return 0
	}
	if named == 0 && !isTopics && (len(terms) == 1 || lexical.Relevance(s.Doc.Text, terms) == 0) {
		return 0
	}
	return named/4 + lexical.Relevance(around, terms)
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
func docOf(lines []string, i int, name string) Excerpt {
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
			return Excerpt{strings.Join(lines[at:end], "\n"), at + 1}
		}
	}
	return Excerpt{}
}
