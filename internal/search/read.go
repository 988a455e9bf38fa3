package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
)

// readPassages is how many different passages are opened, at least.
const readPassages = 50

// read opens the best candidates, scores what only their text can show, and
// picks the hits. It also says whether any were left over.
func (s *Searcher) read(ctx context.Context, r *request, candidates []*candidate) ([]Hit, bool, error) {
	candidates = r.foldCopies(candidates)
	opened := r.spread(candidates, max(int(P("readn", readPassages)), 2*r.Limit), false)
	for _, c := range opened {
		lines, err := s.Lines(c.File)
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return nil, false, err
		}
		if c.EndLine <= len(lines) { // or the file has just been cut short
			s.study(r, c, lines[c.StartLine-1:c.EndLine])
		}
	}
	more := len(candidates) > len(opened)
	opened = slices.DeleteFunc(opened, func(c *candidate) bool { return c.terms == nil })
	sortCandidates(opened)
	opened = r.foldVariants(opened)
	hits := []Hit{}
	for _, c := range r.spread(opened, r.Limit, true) {
		c.Coverage, c.Matched = r.coverage(c)
		hits = append(hits, c.Hit)
	}
	return hits, more || len(opened) > len(hits), nil
}

// study finds a passage's best line, and scores the query's words that stand
// together in it.
func (s *Searcher) study(r *request, c *candidate, lines []string) {
	const reach = 3 // terms
	c.terms, c.Focus = map[string]bool{}, c.StartLine
	var lastSeen [maxConcepts]int
	var paired [maxConcepts]float64
	position, bestLine := reach, 0.0
	for i, line := range lines {
		var matched [maxConcepts]float64
		for term := range s.stems.of(line[:min(len(line), lineBytes)]) {
			c.terms[term] = true
			position++
			for _, use := range r.uses(term) {
				matched[use.concept], lastSeen[use.concept] = max(matched[use.concept], use.weight), position
				for other := max(use.concept-2, 0); other < min(use.concept+3, len(r.concepts)); other++ {
					if gap := position - lastSeen[other]; gap > 0 && gap <= reach && r.concepts[other].weight == 1 {
						paired[use.concept], paired[other] = max(paired[use.concept], use.weight), max(paired[other], use.weight)
					}
				}
			}
		}
		share := r.share(&matched)
		if share > bestLine {
			bestLine, c.Focus, c.line = share, c.StartLine+i, strings.TrimSpace(line)
		}
	}
	c.add(r, signalPhrase, r.weights().phrase*(r.share(&paired)+bestLine))
	for _, literal := range r.literals {
		if i := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, literal) }); i >= 0 && !strings.HasPrefix(literal, "/") {
			c.add(r, signalLiteral, P("literal", 0.3)/float64(len(r.literals)))
			if bestLine < 0.5 {
				c.Focus = c.StartLine + i
			}
		}
	}
	s.studyMessages(r, c, lines)
}

// spread picks up to n candidates, best first, making each one count against
// the later ones from its file and its declaration. With keep, it also lowers their scores.
func (r *request) spread(sorted []*candidate, n int, keep bool) []*candidate {
	perFile, perSymbol := P("deepfile", 0.93), P("deepsym", 0.85)
	if !r.Deep && r.intent.surveys() {
		perFile = P("spread", 0.5)
	}
	if !keep {
		perFile = math.Sqrt(perFile)
	}
	type symbolKey struct {
		symbol string
		prose  bool
	}
	files, symbols := map[int64]int{}, map[symbolKey]int{}
	type pick struct {
		*candidate
		factor float64
	}
	picks := make([]pick, len(sorted))
	for i, c := range sorted {
		const most = 4 // a bundle is one file, and must not sink for that
		key := symbolKey{c.Symbol, c.Kind == ""}
		picks[i] = pick{c, 1}
		if r.on(signalSpread) {
			picks[i].factor = math.Pow(perFile, float64(min(files[c.doc], most))) * math.Pow(perSymbol, float64(min(symbols[key], most)))
		}
		if r.Deep && keep && r.intent.asks() {
			if slices.ContainsFunc(sorted[:i], func(better *candidate) bool {
				return len(c.line) > 20 && better.line == c.line && better.Name() != c.Name()
			}) {
				picks[i].factor *= P("sameline", 0.7)
			}
		}
		files[c.doc]++
		if c.Symbol != "" && r.Deep {
			symbols[key]++
		}
	}
	slices.SortStableFunc(picks, func(a, b pick) int { return cmp.Compare(b.Score*b.factor, a.Score*a.factor) })
	picked := make([]*candidate, min(n, len(picks)))
	for i := range picked {
		if picked[i] = picks[i].candidate; keep {
			picked[i].scale(r, signalSpread, picks[i].factor)
		}
	}
	return picked
}
