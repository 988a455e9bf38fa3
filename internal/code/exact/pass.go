package exact

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/graph"
	"github.com/searchdocs/searchdocs/internal/code/lsp"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// inFlight is how many questions a server is asked at once.
const inFlight = 8

// pass is one query's work with a graph and a server.
type pass struct {
	ctx     context.Context
	graph   *graph.Graph
	server  *lsp.Session
	files   map[string]*file
	settled map[lsp.Place]model.Use
}

func placeOf(s model.Symbol) lsp.Place {
	return lsp.Place{File: s.File, Line: s.Line, Column: s.Column}
}

// sees reports whether a declaration is part of what the server builds.
func (p *pass) sees(s model.Symbol) (bool, error) {
	if s.Kind == model.WholeFile {
		return true, nil
	}
	places, err := p.server.Definitions(p.ctx, placeOf(s))
	return len(places) > 0, err
}

func (p *pass) mustSee(s model.Symbol) error {
	ok, err := p.sees(s)
	if err != nil || ok {
		return err
	}
	return searchdocs.Errorf(searchdocs.TypeAST, searchdocs.CodeToolFailed, "the server does not know %s at %s:%d", s.Name, s.File, s.Line).
		WithHint("That code may be left out of the build, or lack a manifest.")
}

// uses returns the places where the symbols are used, or only those where they
// are named as a parent.
func (p *pass) uses(symbols []model.Symbol, asParent bool) ([]lsp.Place, error) {
	sites := map[lsp.Place][]model.Symbol{}
	for _, s := range symbols {
		if s.Kind == model.WholeFile {
			continue
		}
		listed, err := p.server.References(p.ctx, placeOf(s))
		if err != nil {
			return nil, err
		}
		for _, place := range listed {
			if place.File != "" && p.isUse(place) {
				sites[place] = append(sites[place], s)
			}
		}
		known, possible := p.graph.UsesOf(s.Site())
		for _, use := range slices.Concat(known, possible) {
			place := lsp.Place{File: use.File, Line: use.Line, Column: use.Column}
			if sites[place] == nil && use.Kind != model.Imports && use.Kind != model.ReExports {
				sites[place] = nil
			}
		}
	}
	if asParent {
		maps.DeleteFunc(sites, func(place lsp.Place, _ []model.Symbol) bool {
			return len(p.clausesAt(place)) == 0
		})
	}
	if err := p.settle(sites); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.SortedFunc(maps.Keys(sites), lsp.Place.Compare), func(place lsp.Place) bool {
		return !slices.ContainsFunc(p.meaning(place), func(to model.Symbol) bool { return has(symbols, to) })
	}), nil
}

// settle asks what the name at each site means. A site's symbols are those that
// the server listed it as a use of. They count only if its answer here says
// nothing else, since such lists take in the uses of related methods too.
func (p *pass) settle(sites map[lsp.Place][]model.Symbol) error {
	places := slices.SortedFunc(maps.Keys(sites), lsp.Place.Compare)
	answers := make([][]lsp.Place, len(places))
	asking, ctx := errgroup.WithContext(p.ctx)
	asking.SetLimit(inFlight)
	for i, place := range places {
		asking.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				answers[i], err = p.server.Definitions(ctx, place)
			}
			return err
		})
	}
	if err := asking.Wait(); err != nil {
		return err
	}
	for i, place := range places {
		use := model.Use{Name: p.word(place), Line: place.Line, Column: place.Column, Kind: kindOf(p.file(place.File).refs[place])}
		to := p.symbolsMeant(place, answers[i])
		if slices.Equal(answers[i], []lsp.Place{{}}) {
			use.Resolution = p.elsewhere(place)
		} else if len(to) == 0 {
			to = sites[place]
		}
		for _, s := range to {
			use.Sites = append(use.Sites, s.Site())
		}
		if use.Found() || use.Import != "" {
			p.settled[place] = use
		}
	}
	return nil
}

// symbolsMeant turns the definitions of the name at site into symbols.
func (p *pass) symbolsMeant(site lsp.Place, definitions []lsp.Place) (meant []model.Symbol) {
	add := func(s model.Symbol) {
		if !has(meant, s) {
			meant = append(meant, s)
		}
	}
	for _, place := range definitions {
		s, ok := p.symbolAt(place)
		// Servers give a module's place as the start of its file.
		if !ok || place.Line == 1 && place.Column == 1 && s.Name != p.word(site) {
			continue
		}
		if add(s); s.Kind == model.Constructor && p.graph.Container(s).Name == p.word(site) {
			add(p.graph.Container(s))
		}
	}
	// Some servers give only the type where it is constructed.
	if len(meant) == 1 && meant[0].Kind.IsType() {
		for _, e := range p.edgesAt(site) {
			if e.Kind == model.Calls && e.To.Kind.IsCallable() {
				add(e.To)
			}
		}
	}
	return meant
}

// meaning returns what the name at a place stands for, by the best tier that knows.
func (p *pass) meaning(place lsp.Place) (symbols []model.Symbol) {
	if use, ok := p.settled[place]; ok {
		return p.graph.Targets(graph.Use{Use: use})
	}
	for _, e := range p.edgesAt(place) {
		symbols = append(symbols, e.To)
	}
	return symbols
}

func (p *pass) tier(place lsp.Place) graph.Tier {
	if _, ok := p.settled[place]; ok {
		return graph.Exact
	}
	return graph.BuiltIn
}

func has(symbols []model.Symbol, s model.Symbol) bool { return slices.ContainsFunc(symbols, s.Same) }

func kindOf(ref model.Ref) model.EdgeKind {
	if ref.Kind == model.RefCall || ref.Kind == model.RefNew {
		return model.Calls
	}
	return model.References
}

// elsewhere resolves a name that the server says another package declares.
func (p *pass) elsewhere(place lsp.Place) model.Resolution {
	resolution := model.Resolution{Import: model.UnknownImport, Unknown: "another package declares it"}
	for _, e := range p.edgesAt(place) {
		if e.To.Foreign != "" {
			resolution.Import = e.To.Foreign
		} else if e.To.Source != p.graph.Source() {
			return model.Resolution{Sites: []model.Site{e.To.Site()}}
		}
	}
	return resolution
}
