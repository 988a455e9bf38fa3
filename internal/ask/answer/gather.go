package answer

import (
	"cmp"
	"context"
	"slices"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/codebase"
	"github.com/searchdocs/searchdocs/internal/search"
)

const (
	// consideredHits is how many hits an answer of the default size chooses from.
	consideredHits = 24
	// Below headShare of the best score a hit is filler, and after the first few
	// below tailShare.
	headShare, tailShare = 0.35, 0.6
)

// A place is a hit on its way into the answer.
type place struct {
	search.Hit
	// because, if set, says how a hop reached it.
	because string
}

// A gathering is the work on one question.
type gathering struct {
	*search.Searcher
	source   searchdocs.Metadata
	question string
	opts     Options
	results  search.Results
	findings Findings
}

// Gather returns the evidence that a source holds for a question. Finding
// nothing is not an error: the notes then say so.
func Gather(ctx context.Context, source *codebase.Codebase, question string, opts Options) (Findings, error) {
	var findings Findings
	err := source.Search(ctx, func(s *search.Searcher) (err error) {
		g := &gathering{Searcher: s, source: source.Metadata(), question: question, opts: opts}
		err = g.run(ctx)
		findings = g.findings
		return err
	})
	return findings, err
}

func (g *gathering) run(ctx context.Context) (err error) {
	limit := consideredHits * max(1, min(g.opts.budget()/DefaultTokenBudget, 10))
	query := search.Query{Text: g.question, Limit: limit, Deep: true}
	if g.opts.AskedOf != g.source.Package {
		query.Ignore = g.opts.AskedOf
	}
	if g.results, err = g.Search(ctx, query); err != nil {
		return err
	}
	g.findings.Warnings = g.results.Warnings
	places := g.relevant()
	for _, step := range []func([]place) ([]place, error){
		g.followRaises, g.followDefaults, g.followTypes, g.completeLead, g.widen,
		g.followUses, g.addUsage, g.checkNames, g.followReexports,
	} {
		if places, err = step(places); err != nil {
			return err
		}
	}
	if g.findings.Evidence, err = g.cite(places); err != nil {
		return err
	}
	g.noteRelevance()
	g.noteMinified()
	return g.followFacade()
}

// relevant keeps the hits that are worth a reader's time.
func (g *gathering) relevant() []place {
	hits := g.results.Hits
	if g.confidence() < hopeless {
		return nil
	}
	var places []place
	changelogs := 0
	for _, h := range hits {
		const mostChangelogs = 2
		if h.Role == search.Changelog {
			changelogs++
		}
		if h.Role == search.Test && len(places) > 0 && !h.Message && !g.results.WantsTests {
			continue
		}
		share := headShare
		if len(places) > fairShares {
			share = tailShare
		}
		if h.Score >= share*hits[0].Score && (h.Role != search.Changelog || changelogs <= mostChangelogs) {
			places = append(places, place{Hit: h})
		}
	}
	return places
}

// confidence is the most of the question that any of the first hits covers.
func (g *gathering) confidence() float64 {
	const first = 5
	best := 0.0
	for _, h := range g.results.Hits[:min(first, len(g.results.Hits))] {
		if h.Message || h.Named {
			return 1
		}
		best = max(best, h.Coverage)
	}
	return best
}

// insert puts a place at the given position, unless it already stands earlier.
func insert(places []place, at int, p place) []place {
	i := slices.IndexFunc(places, func(have place) bool { return have.File == p.File && have.StartLine == p.StartLine })
	if i >= 0 && i <= at {
		if !p.Message {
			return places
		}
		at = i
	}
	if i >= 0 {
		p.Matched, p.Reasons, p.Score = places[i].Matched, places[i].Reasons, places[i].Score
		p.Focus = cmp.Or(p.Focus, places[i].Focus)
		places = slices.Delete(places, i, i+1)
	}
	return slices.Insert(places, min(at, len(places)), p)
}
