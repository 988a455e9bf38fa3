// Package lexical compares texts by their words: how much one bears on a topic,
// and whether one holds a quote.
package lexical

import (
	"math"

	"github.com/searchdocs/searchdocs/internal/search/token"
)

// Relevance runs from 0 to 1: mostly the share of the terms that s has, and a little how often.
func Relevance(s string, terms []string) (score float64) {
	counts := map[string]float64{}
	for _, term := range token.Terms(s) {
		counts[term]++
	}
	for _, term := range terms {
		if n := counts[term]; n > 0 {
			score += math.Min(1, 0.7+0.1*n) / float64(len(terms))
		}
	}
	return score
}
