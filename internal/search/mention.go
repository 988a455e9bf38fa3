package search

import (
	"cmp"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/search/token"
)

// weighMentions raises the declarations and sections that the best passages name
// near their best line. Prose that shares the asker's words often points to an
// API whose own words are different. It sorts the candidates again.
func (s *Searcher) weighMentions(r *request, sorted []*candidate) {
	const voters, weight = 10, 0.25
	if !r.intent.asks() || len(sorted) == 0 || sorted[0].Score == 0 {
		return
	}
	votes := map[string]float64{}
	for _, c := range sorted[:min(len(sorted), voters)] {
		for _, name := range mentioned(c, s.lines[c.File]) {
			if name != c.Name() && name != c.Symbol && !HasWord(r.Text, name) {
				votes[name] = max(votes[name], c.Score/sorted[0].Score)
			}
		}
	}
	for _, c := range sorted {
		if !c.Marks.Has(Continued) && (c.Marks.Has(Public) || c.Role == Docs) {
			c.add(r, signalMention, weight*votes[cmp.Or(c.Name(), c.Symbol)])
		}
	}
	sortCandidates(sorted)
}

// mentioned lists the words written as code in the prose around a passage's Focus.
// lines are those of its file.
func mentioned(c *candidate, lines []string) []string {
	const around = 3
	var names []string
	for _, line := range lines[max(c.StartLine, c.Focus-around)-1 : min(c.EndLine, c.Focus+around)] {
		if c.Role == Code && !text.IsComment(line) {
			continue
		}
		for at, word := range token.Words(indexed(line)) {
			if len(token.Split(word)) > 1 || at > 0 && strings.IndexByte("`.[", line[at-1]) >= 0 {
				names = append(names, word)
			}
		}
	}
	return names
}
