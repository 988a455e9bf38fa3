package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"

	"github.com/searchdocs/searchdocs/internal/distinct"
	"github.com/searchdocs/searchdocs/internal/text"
	"github.com/searchdocs/searchdocs/internal/web"
)

const (
	passageBytes = 1200
	maxPassages  = 5 // of one page
	// minQuoteBytes keeps a word or two, which stand anywhere, from counting as a quote.
	minQuoteBytes = 12
)

// termsOf returns the stems of the words that carry meaning, with identifiers
// taken apart. A script without spaces gives one term to each character.
func termsOf(s string) (terms []string) {
	var spaced strings.Builder
	previous := ' '
	for _, r := range s {
		if unicode.IsUpper(r) && unicode.IsLower(previous) || unicode.Is(unicode.Han, r) || unicode.Is(unicode.Han, previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	for word := range strings.FieldsFuncSeq(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if !english.IsStopWord(word) {
			terms = append(terms, english.Stem(word, false))
		}
	}
	return terms
}

// topicTerms are the distinct terms of a topic, less the words that only frame it.
func topicTerms(topic string) []string {
	return distinct.Append(nil, termsOf(framing().ReplaceAllString(topic, " "))...)
}

// relevance runs from 0 to 1: mostly the share of the terms that s has, and a little how often.
func relevance(s string, terms []string) (score float64) {
	counts := map[string]float64{}
	for _, term := range termsOf(s) {
		counts[term]++
	}
	for _, term := range terms {
		if n := counts[term]; n > 0 {
			score += math.Min(1, 0.7+0.1*n) / float64(len(terms))
		}
	}
	return score
}

// bestPassages returns the passages of a page that bear most on a topic, or its
// first ones if none does, and the relevance of the best.
func bestPassages(content, topic string) (best []passage, _ float64) {
	type scored struct {
		passage
		score float64
	}
	terms := topicTerms(topic)
	var all []scored
	inCode := false
	for _, p := range web.Split(content, passageBytes) {
		if len(p.Text) >= minQuoteBytes {
			all = append(all, scored{passage{Text: p.Text, Heading: text.Clip(p.Heading, maxTitleBytes), InCode: inCode}, relevance(p.Heading+"\n"+p.Text, terms)})
		}
		if len(fence().FindAllString("\n"+p.Text, -1))%2 == 1 {
			inCode = !inCode
		}
	}
	if len(all) == 0 {
		return nil, 0
	}
	slices.SortStableFunc(all, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	for _, p := range all[:min(len(all), maxPassages)] {
		if p.score > 0 || all[0].score == 0 {
			best = append(best, p.passage)
		}
	}
	return best, all[0].score
}

// commentMark is what starts a line of a comment, a list or a quotation.
var commentMark = text.Pattern(`(?m)^[ \t]*(/\*+|\*+/?|//[/!]?|#+|>)([ \t]|$)`)

// holds reports whether quote stands in the passage. Spacing may differ, and a
// comment may be quoted without the marks that start its lines.
func (p passage) holds(quote string) bool {
	quote = text.Collapse(quote)
	return len(quote) >= minQuoteBytes &&
		(strings.Contains(text.Collapse(p.Text), quote) || strings.Contains(text.Collapse(commentMark().ReplaceAllString(p.Text, "")), quote))
}

// owner says in which block a setting stands, if in any.
func (p passage) owner() string {
	if p.Heading == "" {
		return ""
	}
	return " in " + codeSpan(p.Heading)
}

// fenced returns text from the start of the passage as Markdown that stands by itself.
func (p passage) fenced(text string) string {
	if p.InCode {
		return "```\n" + text
	}
	return text
}

// place says where a quote stands: under which heading, or on which lines.
func (p passage) place(quote string) string {
	if p.Line == 0 {
		return p.Heading
	}
	lines := text.Lines(p.Text)
	first, end := 0, len(lines)
	holds := func(first, end int) bool { return passage{Text: strings.Join(lines[first:end], "\n")}.holds(quote) }
	for first+1 < end && holds(first, end-1) {
		end--
	}
	for first+1 < end && holds(first+1, end) {
		first++
	}
	if end-first == 1 {
		return fmt.Sprintf("line %d", p.Line+first)
	}
	return fmt.Sprintf("lines %d-%d", p.Line+first, p.Line+end-1)
}
