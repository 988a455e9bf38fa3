package search

import (
	"cmp"
	"math"
	"math/bits"
	"path"
	"slices"
	"strings"
)

// rank scores the candidates by all that is known without opening their files,
// and sorts them.
func (s *Searcher) rank(r *request, candidates []*candidate) {
	var bestText, bestFile, bestCover float64
	for _, c := range candidates {
		prior := r.rolePrior(c.Role)
		bestCover = max(bestCover, r.covered(c))
		bestText, bestFile = max(bestText, prior*c.text), max(bestFile, prior*c.file)
	}
	w := r.weights()
	paths := map[int64]float64{}
	rivals := r.rivals(candidates)
	depths := r.depths(candidates)
	for _, c := range candidates {
		if _, ok := paths[c.doc]; !ok {
			paths[c.doc] = s.pathMatch(r, c.File)
		}
		c.prior = 1
		c.add(r, signalText, w.text*c.text/bestText)
		c.add(r, signalCoverage, w.coverage*r.covered(c)/bestCover)
		c.add(r, signalVector, P("vector", 0.6)*reciprocal(c.vectorRank))
		c.add(r, signalFile, w.file*c.file/bestFile)
		c.add(r, signalDepth, w.depth*depths[c.doc])
		c.add(r, signalName, w.name*s.nameMatch(r, c))
		c.add(r, signalPath, w.path*paths[c.doc])
		c.add(r, signalDefinition, w.definition*r.definitionMatch(c, rivals))
		if c.Marks.Has(Testing) && c.Role == Code {
			c.Role = Test
		}
		c.scale(r, signalRole, r.rolePrior(c.Role))
		c.scale(r, signalAPI, r.apiPrior(c))
		c.scale(r, signalAge, s.agePrior(c))
	}
	sortCandidates(candidates)
}

// depths scores each file, from 0 to 1, by how many good passages it has: a file
// that is about the query has several, and one that mentions it has one.
func (r *request) depths(candidates []*candidate) map[int64]float64 {
	const decay = 0.7
	byText := slices.Clone(candidates)
	slices.SortStableFunc(byText, func(a, b *candidate) int { return cmp.Compare(b.text, a.text) })
	depths, seen, best := map[int64]float64{}, map[int64]float64{}, 0.0
	for _, c := range byText {
		depths[c.doc] += c.text * math.Pow(decay, seen[c.doc])
		seen[c.doc]++
		best = max(best, depths[c.doc]*r.rolePrior(c.Role))
	}
	for doc := range depths {
		depths[doc] /= best
	}
	return depths
}

// reciprocal is the worth of a rank, from 1 downwards. Cosines mean something
// different for every model, so the vector channel is fused by its ranks alone.
func reciprocal(rank int) float64 {
	k := P("vk", 10)
	if rank == 0 {
		return 0
	}
	return (k + 1) / (k + float64(rank))
}

// agePrior lowers the changelog entries of earlier major versions, which may
// describe what has since been replaced.
func (s *Searcher) agePrior(c *candidate) float64 {
	if c.Role != Changelog || c.Release == "" {
		return 1
	}
	passages := s.store.documents[c.doc].passages
	newest := passages[slices.IndexFunc(passages, func(p Passage) bool { return p.Release != "" })].Release
	major := func(release string) string { return strings.SplitN(strings.TrimPrefix(release, "v"), ".", 2)[0] }
	if major(c.Release) == major(newest) {
		return 1
	}
	return P("age", 0.7)
}

// sortCandidates puts the best first and, among equals, the plainest path, which
// is the copy that a reader should be sent to.
func sortCandidates(candidates []*candidate) {
	slices.SortFunc(candidates, func(a, b *candidate) int {
		if a.Score != b.Score {
			return cmp.Compare(b.Score, a.Score)
		}
		return cmp.Or(comparePaths(a.File, b.File), a.StartLine-b.StartLine)
	})
}

func comparePaths(a, b string) int {
	return cmp.Or(outputFolders(a)-outputFolders(b), strings.Count(a, "/")-strings.Count(b, "/"), len(a)-len(b), cmp.Compare(a, b))
}

// outputFolders counts the folders of a path that are named for a build.
func outputFolders(file string) int {
	n := 0
	for folder := range strings.SplitSeq(file, "/") {
		switch folder {
		case "dist", "build", "esm", "cjs", "es", "umd", "browser", "legacy":
			n++
		}
	}
	return n
}

// overlap compares a name with the query. It returns the share of the name's
// words that the query holds, and the concepts that they match with their weights.
func (s *Searcher) overlap(r *request, name string, matched *[maxConcepts]float64) float64 {
	count, held := 0, 0.0
	for _, word := range words(name) {
		terms := s.stems.terms(word)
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

// nameMatch is high when a declaration's name or a heading says what the query
// says, and little else.
func (s *Searcher) nameMatch(r *request, c *candidate) float64 {
	if c.Symbol == "" || c.Role == Changelog {
		return 0
	}
	var matched [maxConcepts]float64
	own := s.overlap(r, cmp.Or(c.Name(), c.Symbol), &matched)
	if own == 0 {
		return 0
	}
	s.overlap(r, c.Symbol, &matched)
	match := own * math.Sqrt(r.share(&matched))
	if c.Marks.Has(Continued) {
		match *= P("contname", 0.6)
	}
	return match
}

// pathMatch is high when the file's name, and less so its folders, say what the query says.
func (s *Searcher) pathMatch(r *request, file string) float64 {
	folder, base := path.Split(file)
	name := strings.TrimSuffix(strings.TrimSuffix(base, path.Ext(base)), ".d")
	if among(strings.ToLower(name), "index mod __init__ lib main doc readme") && folder != "" {
		folder, name = path.Split(strings.TrimSuffix(folder, "/"))
	}
	var inName, inFolder [maxConcepts]float64
	own := max(s.overlap(r, name, &inName), r.markWithin(strings.ToLower(name), &inName))
	s.overlap(r, folder, &inFolder)
	for i := range r.concepts {
		inFolder[i] = max(inFolder[i]-inName[i], 0)
	}
	floor := P("pfloor", 0.3)
	return (floor+(1-floor)*own)*math.Pow(r.share(&inName), P("ppow", 0.5)) + P("folder", 0.5)*r.share(&inFolder)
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

// rivals counts, for each name in the query, the different things that bear it.
func (r *request) rivals(candidates []*candidate) []int {
	counts := make([]int, len(r.names))
	for i := range r.names {
		symbols := map[string]bool{}
		for _, c := range candidates {
			if c.names&(1<<i) != 0 && c.Role == Code {
				symbols[c.Symbol] = true
			}
		}
		counts[i] = len(symbols)
	}
	return counts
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

// definitionMatch is high when the passage declares what the query names.
func (r *request) definitionMatch(c *candidate, rivals []int) float64 {
	best := 0.0
	for set := c.names; set != 0; set &= set - 1 {
		i := bits.TrailingZeros64(set)
		name, match := r.names[i], standing(c)
		switch {
		case name.plain:
			if strings.EqualFold(name.Text, c.Name()) && c.Marks.Has(Public) {
				best = max(best, match*match*P("plain", 0.3)*r.rarityOf(name.Text))
			}
			continue
		case name.Text == c.Name():
			c.Named = true
		case declares(name.Text) == declares(c.Name()):
			match *= P("case", 0.6)
		default: // a field that shares its parent's passage
			match = P("shared", 0.3)
		}
		owner := strings.ToLower(strings.TrimSuffix(c.Symbol, c.Name()))
		qualifier := strings.ToLower(name.Qualifier)
		switch {
		case qualifier != "" && (strings.HasSuffix(owner, qualifier+".") || owner == "" && strings.Contains(strings.ToLower(c.File), qualifier)):
			match /= standing(c)
		case r.intent == Symbol && i < len(r.names)-1, slices.ContainsFunc(r.names, func(n Name) bool { return n.Qualifier == name.Text }):
			match *= 0.4 // it only qualifies the name that is meant
		case r.intent == Symbol:
			if qualifier != "" {
				match *= 0.8
			}
		case !name.Certain:
			match *= P("uncertain", 0.5) / math.Pow(float64(max(rivals[i], 1)), P("rivals", 0.25))
		default:
			match /= math.Pow(float64(max(rivals[i], 1)), P("rivals", 0.25))
		}
		best = max(best, match)
	}
	return best
}
