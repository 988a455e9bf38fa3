package answer

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/codebase"
	"github.com/searchdocs/searchdocs/internal/code/graph"
	"github.com/searchdocs/searchdocs/internal/code/model"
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
	// importLine, if set, is the line of code that imports its declaration.
	importLine string
}

// A gathering is the work on one question.
type gathering struct {
	*search.Searcher
	code     *codebase.Codebase
	source   searchdocs.Metadata
	question string
	opts     Options
	results  search.Results
	findings Findings
	working  bool // the source is a working folder

	// outline is the graph of the source's declarations, made when first needed.
	outline func() *graph.Graph
	// asked are the names of the whole question.
	asked []search.Name
	// unindexed are the question's identifiers that no indexed code holds.
	unindexed []search.Name
	// restOnly says that the results are those of the question without them.
	restOnly bool
	// unknown are its plain words that not even a text search found.
	unknown     []string
	textMatches []textMatch
	// message is what a text search for a pasted message found.
	message search.TextMatches
}

// Gather returns the evidence that a source holds for a question. Finding
// nothing is not an error: the notes then say so.
func Gather(ctx context.Context, source *codebase.Codebase, question string, opts Options) (Findings, error) {
	var findings Findings
	err := source.Search(ctx, func(s *search.Searcher) (err error) {
		g := &gathering{Searcher: s, code: source, source: source.Metadata(), question: question, opts: opts, working: source.Tree().Working()}
		g.findings.source = source.Metadata()
		g.outline = sync.OnceValue(func() *graph.Graph { return s.Outline(model.PackageOf(g.source)) })
		err = g.run(ctx)
		findings = g.findings
		return err
	})
	return findings, err
}

func (g *gathering) run(ctx context.Context) error {
	places, err := g.findPlaces(ctx)
	if err != nil {
		return err
	}
	if err := g.resolveNames(ctx, places); err != nil {
		return err
	}
	for _, step := range []func([]place) ([]place, error){
		g.followRaises, g.followDefaults, g.followTypes, g.completeLead, g.widen, g.followUses, g.addUsage,
		g.findProviders, g.addMentions, g.insertTextMatches, g.followReexports, g.addImportLine,
	} {
		if places, err = step(places); err != nil {
			return err
		}
	}
	if g.findings.Evidence, err = g.cite(places); err != nil {
		return err
	}
	g.findings.unfound = slices.DeleteFunc(g.findings.unfound, func(u unfound) bool { return u.isSettled })
	for i, u := range g.findings.unfound {
		g.findings.Notes = slices.Insert(g.findings.Notes, i, u.note(nil))
	}
	g.noteRelevance(places)
	g.noteMinified()
	g.noteUnranked()
	return g.followFacade()
}

// findPlaces ranks what the index holds, and searches the other text for what it lacks.
func (g *gathering) findPlaces(ctx context.Context) ([]place, error) {
	if err := g.search(ctx, g.question); err != nil {
		return nil, err
	}
	g.asked = g.results.Names
	if err := g.recordHeld(); err != nil {
		return nil, err
	}
	places := g.relevant()
	for _, look := range []func(context.Context, []place) error{g.checkNames, g.grepMessage, g.grepUnknown} {
		if err := look(ctx, places); err != nil {
			return nil, err
		}
	}
	return g.searchTheRest(ctx, places)
}

func (g *gathering) search(ctx context.Context, words string) (err error) {
	limit := consideredHits * max(1, min(g.opts.budget()/DefaultTokenBudget, 10))
	query := search.Query{Text: words, Limit: limit, Deep: true}
	if g.opts.AskedOf != g.source.Package {
		query.Ignore = g.opts.AskedOf
	}
	g.results, err = g.Search(ctx, query)
	g.findings.Warnings = g.results.Warnings
	return err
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
