package search

import (
	"cmp"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
)

// A question about a default is settled by a line that gives the value. Such a
// line is often a private constant with no comment, and need not say "default",
// while many lines that say so give no value.

const literalValue = "(?:-?\\d|['\"`]|(?i:true|false|infinity|null|none|nil|undefined)\\b)"

var (
	// statedDefault matches "Default: 5", "@default true", "defaults to `GET`" and "5 by default".
	statedDefault = text.Pattern(`(?i)\bdefault(?:s| value)?(?: is| to| of| will be|:|\s*=)?[\s*_(\[]*` + literalValue +
		`|@default|\bdefaults to\b|\bdefault(?: \w+){0,3}(?: is\b|:)|(?:\d\w*(?: \w+)?|enabled|disabled|` + "`" + `),? (?:by |\()default`)
	// fallback matches x ?? 5, x || 5 and x or 5.
	fallback = text.Pattern(`(?:\?\?|\|\||\bor|unwrap_or\()=?\s*` + literalValue)
	// assignment matches x = 5, x: 5 and x: Some(5), and the same with a constant.
	assignment = text.Pattern(`[\w\]'"]\s*(?::=|=|:)\s*(?:\w+\((?:\w+=)?)?(?:` + literalValue + `|(?:\w+(?:\.|::))+[A-Z]\w+[,;]?$)`)
)

// asksValue reports whether the query asks what holds when the user sets nothing.
func (r *request) asksValue() bool {
	return (r.intent == Reference || r.intent == Topic && r.Deep) && r.on(signalValue) &&
		(r.says("default defaults") || r.saysPhrase("how many", "how long", "how much", "how big", "how often", "not set", "don t"))
}

// asksValue reports the words that ask for a value, and so are not the question's subject.
func (c concept) asksValue() bool { return among(c.word, "default defaults value set setting") }

// studyValues scores the line that best gives a value for the query's subject.
// What the value is of may stand in that line, the one above, or the passage's name.
func (r *request) studyValues(c *candidate, lines []string) {
	const weight = 1.0
	if !r.wantsValue || c.Role != Code && c.Role != Docs {
		return
	}
	var named [maxConcepts]float64
	if !c.Kind.IsCallable() || len(lines) < pieceLines {
		r.overlap(cmp.Or(c.Name(), c.Symbol), &named)
	}
	best := 0.0
	for i, line := range lines {
		sure := givesValue(c, indexed(line))
		if sure == 0 {
			continue
		}
		matched := named
		if i > 0 && c.Role == Code {
			r.overlap(indexed(lines[i-1]), &matched)
		}
		r.overlap(indexed(line), &matched)
		if match := sure * r.subjectShare(c, &matched); match > best {
			best, c.Focus = match, c.StartLine+i
		}
	}
	c.add(r, signalValue, weight*best)
}

// givesValue says how surely a line gives a default value.
func givesValue(c *candidate, line string) float64 {
	const anyAssignment = 0.7
	lower := strings.ToLower(line)
	switch {
	case strings.HasPrefix(strings.TrimSpace(line), "default:") && c.Role == Code:
		return 0 // a branch of a switch
	case strings.Contains(lower, "default") && statedDefault().MatchString(line):
		return 1
	case c.Role != Code || IsComment(line):
		return 0
	case fallback().MatchString(line):
		return 1
	case !assignment().MatchString(line):
		return 0
	case strings.Contains(lower, "default") || strings.Contains(strings.ToLower(c.Symbol), "default") && !c.IsDefaultExport():
		return 1
	}
	return anyAssignment
}

// subjectShare is how much of the query, apart from its asking words, a line
// matches. What only the rest of its passage matches counts for less.
func (r *request) subjectShare(c *candidate, matched *[maxConcepts]float64) float64 {
	const elsewhere = 0.3
	held, total := 0.0, 0.0
	for i, concept := range r.concepts {
		if !concept.asksValue() {
			held += concept.worth() * max(matched[i], elsewhere*float64(c.concepts>>i&1))
			total += concept.worth()
		}
	}
	if total == 0 {
		return 0
	}
	return held / total
}

// IsComment reports whether a line of code starts as a comment does.
func IsComment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "*") || strings.HasPrefix(line, "/*") || strings.HasPrefix(line, "# ")
}
