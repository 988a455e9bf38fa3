package search

import (
	"context"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
)

// readPassages is how many different passages are opened, at least.
const readPassages = 50

// read opens the best candidates, scores what only their text can show, and
// picks the hits. It also says whether any were left over.
func (s *Searcher) read(ctx context.Context, r *request, candidates []*candidate) ([]Hit, bool, error) {
	candidates = r.foldCopies(candidates)
	opened := r.shortlist(candidates, max(readPassages, 2*r.Limit))
	for _, c := range opened {
		lines, err := s.Lines(c.File)
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return nil, false, err
		}
		if c.EndLine <= len(lines) { // or the file has just been cut short
			r.study(c, lines[c.StartLine-1:c.EndLine])
		}
	}
	more := len(candidates) > len(opened)
	opened = slices.DeleteFunc(opened, func(c *candidate) bool { return c.terms == nil })
	sortCandidates(opened)
	s.weighMentions(r, opened)
	if err := s.weighMeaning(ctx, r, opened); err != nil {
		return nil, false, err
	}
	opened = r.foldVariants(opened)
	hits := []Hit{}
	r.spread(opened)
	for _, c := range opened[:min(len(opened), r.Limit)] {
		c.Coverage, c.Matched = r.covered(c), r.matched(c)
		hits = append(hits, c.Hit)
	}
	return hits, more || len(opened) > len(hits), nil
}

// indexed returns as much of a line as the index reads.
func indexed(line string) string { return line[:min(len(line), lineBytes)] }

// study finds a passage's best line, and scores the query's words that stand
// together in it.
func (r *request) study(c *candidate, lines []string) {
	c.terms, c.Focus = map[string]bool{}, c.StartLine
	near, bestLine := proximity{request: r, position: reach + 1}, 0.0
	for i, line := range lines {
		var matched [maxConcepts]float64
		for term := range r.stems.of(indexed(line)) {
			c.terms[term] = true
			r.mark(term, &matched)
			near.see(term)
		}
		if share := r.share(&matched); share > bestLine {
			bestLine, c.Focus, c.line = share, c.StartLine+i, strings.TrimSpace(line)
		}
	}
	c.add(r, signalPhrase, r.weights().phrase*(r.share(&near.paired)+bestLine))
	if r.intent == Why && c.Role == Code && c.Kind.IsCallable() && !c.Marks.Has(Documented) && (text.IsComment(c.line) || strings.Contains(c.line, " // ")) {
		c.scale(r, signalAPI, 1/undocumented) // a remark in the body explains as well as a doc comment
	}
	r.studyLiterals(c, lines, bestLine)
	r.studyValues(c, lines)
	r.studyMessages(c, lines)
}

func (r *request) studyLiterals(c *candidate, lines []string, bestLine float64) {
	const weight, goodLine = 0.3, 0.5
	held := 0
	for _, literal := range r.literals {
		if i := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, literal) }); i >= 0 {
			if held++; bestLine < goodLine {
				c.Focus = c.StartLine + i
			}
		}
	}
	c.add(r, signalLiteral, weight*float64(held)/float64(max(len(r.literals), 1)))
}

// reach is how many terms apart two words still stand together.
const reach = 3

// A proximity notes the concepts that stand together in a text as they do in the query.
type proximity struct {
	*request
	position int
	lastSeen [maxConcepts]int
	paired   [maxConcepts]float64
}

func (p *proximity) see(term string) {
	p.position++
	for _, use := range p.uses(term) {
		p.lastSeen[use.concept] = p.position
		for other := max(use.concept-reach+1, 0); other < min(use.concept+reach, len(p.concepts)); other++ {
			if gap := p.position - p.lastSeen[other]; gap > 0 && gap <= reach && p.concepts[other].weight == 1 {
				p.paired[use.concept], p.paired[other] = max(p.paired[use.concept], use.weight), max(p.paired[other], use.weight)
			}
		}
	}
}
