package search

import (
	"cmp"
	"math"
	"path"
	"strings"

	"slices"

	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/search/token"
)

// overlap compares a name with the query. It returns the share of the name's
// words that the query holds, and the concepts that they match with their weights.
func (r *request) overlap(name string, matched *[maxConcepts]float64) float64 {
	count, held := 0, 0.0
	for _, word := range token.Words(name) {
		terms := r.stems.terms(word)
		parts, whole := terms, 0.0
		if len(terms) > 1 {
			parts, whole = terms[:len(terms)-1], r.mark(terms[len(terms)-1], matched)
		}
		for _, term := range parts {
			count++
			held += max(whole, r.mark(term, matched))
		}
	}
	return held / float64(max(count, 1))
}

// mark notes the concepts that term stands for, and returns how well it stands for any.
func (r *request) mark(term string, matched *[maxConcepts]float64) float64 {
	best := 0.0
	for _, use := range r.uses(term) {
		matched[use.concept] = max(matched[use.concept], use.weight)
		best = max(best, use.weight)
	}
	return best
}

// nameMatch is high when a declaration's name or a heading says what the query
// says, and little else.
func (r *request) nameMatch(c *candidate) float64 {
	const laterPiece = 0.6
	if c.Symbol == "" || c.IsDefaultExport() || c.Role == Changelog {
		return 0
	}
	var matched [maxConcepts]float64
	own := r.overlap(cmp.Or(c.Name(), c.Symbol), &matched)
	if own == 0 {
		return 0
	}
	r.overlap(c.Symbol, &matched)
	match := own * math.Sqrt(r.share(&matched))
	if c.Marks.Has(Continued) {
		match *= laterPiece
	}
	return match
}

// pathMatch is high when the file's name, and less so its folders, say what the query says.
func (r *request) pathMatch(file string) float64 {
	const floor, folderWeight = 0.3, 0.5
	folder, base := path.Split(file)
	name := strings.TrimSuffix(strings.TrimSuffix(base, path.Ext(base)), ".d")
	if (among(strings.ToLower(name), "index main readme") || slices.Contains(lang.StyleOf(file).FolderFiles, name)) && folder != "" {
		folder, name = path.Split(strings.TrimSuffix(folder, "/"))
	}
	var inName, inFolder [maxConcepts]float64
	own := max(r.overlap(name, &inName), r.markWithin(strings.ToLower(name), &inName))
	r.overlap(folder, &inFolder)
	for i := range r.concepts {
		inFolder[i] = max(inFolder[i]-inName[i], 0)
	}
	return (floor+(1-floor)*own)*math.Sqrt(r.share(&inName)) + folderWeight*r.share(&inFolder)
}

// markWithin finds the query's words in a name that runs its words together or
// cuts them short, as file names do. It returns the share of the name they cover.
func (r *request) markWithin(name string, matched *[maxConcepts]float64) float64 {
	const shortest, partial = 4, 0.7
	covered := 0
	for i, c := range r.concepts {
		term := c.variants[0].term
		switch {
		case matched[i] >= partial || len(term) < shortest:
		case strings.HasPrefix(name, term) || strings.HasSuffix(name, strings.ToLower(c.word)):
			matched[i], covered = partial, covered+len(term)
		case len(name) >= shortest-1 && strings.HasPrefix(term, name):
			matched[i], covered = partial, len(name)
		}
	}
	return partial * min(float64(covered)/float64(max(len(name), 1)), 1)
}
