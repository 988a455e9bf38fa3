package search

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
)

func (c concept) worth() float64 { return c.weight * c.variants[0].rarity }

// A use is a term's place in the query.
type use struct {
	concept int
	weight  float64
}

func (r *request) uses(term string) []use {
	if r.byTerm == nil {
		r.byTerm = map[string][]use{}
		for i, c := range r.concepts {
			for _, v := range c.variants {
				r.byTerm[v.term] = append(r.byTerm[v.term], use{i, v.weight})
			}
		}
	}
	return r.byTerm[term]
}

// share is how much of the query the matched concepts make up.
func (r *request) share(matched *[maxConcepts]float64) float64 {
	sum := 0.0
	for i, c := range r.concepts {
		sum += matched[i] * c.worth()
	}
	return sum / r.total
}

// covered is the share of the query that a passage matches; a stand-in counts half.
func (r *request) covered(c *candidate) float64 {
	share := 0.0
	for set := c.concepts; set != 0; set &= set - 1 {
		i := bits.TrailingZeros64(set)
		share += r.concepts[i].worth() * float64(1+c.exact>>i&1) / 2
	}
	return share / r.total
}

// matched lists the query's own words that a passage holds, the rarest first.
func (r *request) matched(c *candidate) []string {
	var held []concept
	for i, concept := range r.concepts {
		if c.exact>>i&1 == 1 && concept.weight == 1 {
			held = append(held, concept)
		}
	}
	slices.SortStableFunc(held, func(a, b concept) int { return cmp.Compare(b.worth(), a.worth()) })
	matched := make([]string, len(held))
	for i, concept := range held {
		matched[i] = concept.word
	}
	return matched
}

// rarityOf compares a word of the query with its rarest.
func (r *request) rarityOf(word string) float64 {
	own, most := 0.0, 0.0
	for _, c := range r.concepts {
		if most = max(most, c.worth()); strings.EqualFold(c.word, word) {
			own = c.worth()
		}
	}
	return own / most
}
