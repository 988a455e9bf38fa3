// Package lexical compares texts by their words: how much one bears on a topic,
// and whether one holds a quote.
package lexical

import (
	"math"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// Terms returns the stems of the words that carry meaning, with identifiers
// taken apart. A script without spaces gives one term to each character.
func Terms(s string) (terms []string) {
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

// Relevance runs from 0 to 1: mostly the share of the terms that s has, and a little how often.
func Relevance(s string, terms []string) (score float64) {
	counts := map[string]float64{}
	for _, term := range Terms(s) {
		counts[term]++
	}
	for _, term := range terms {
		if n := counts[term]; n > 0 {
			score += math.Min(1, 0.7+0.1*n) / float64(len(terms))
		}
	}
	return score
}
