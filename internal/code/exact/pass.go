package exact

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/index"
	"github.com/searchdocs/searchdocs/internal/code/lsp"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// inFlight is how many questions a server is asked at once.
const inFlight = 8

// pass is one query's work with a view and a server.
type pass struct {
	ctx     context.Context
	view    *index.View
	server  *lsp.Session
	files   map[string]*file
	settled map[lsp.Place]index.Use
}

func placeOf(s index.Symbol) lsp.Place {
	return lsp.Place{File: s.File, Line: s.Line, Column: s.Column}
}

// sees reports whether a declaration is part of what the server builds.
func (p *pass) sees(s index.Symbol) (bool, error) {
	if s.Kind == index.WholeFile {
		return true, nil
	}
	places, err := p.server.Definitions(p.ctx, placeOf(s))
	return len(places) > 0, err
}

func (p *pass) mustSee(s index.Symbol) error {
	ok, err := p.sees(s)
	if err != nil || ok {
		return err
	}
	return searchdocs.Errorf(searchdocs.TypeAST, searchdocs.CodeToolFailed, "the server does not know %s at %s:%d", s.Name, s.File, s.Line).
		WithHint("That code may be left out of the build, or lack a manifest.")
}

// uses returns the places where the symbols are used, or only those where they
// are named as a parent.
func (p *pass) uses(symbols []index.Symbol, asParent bool) ([]lsp.Place, error) {
	sites := map[lsp.Place][]index.Symbol{}
	for _, s := range symbols {
		if s.Kind == index.WholeFile {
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
		for _, e := range slices.Concat(p.view.Incoming(s, index.Calls, index.References), p.view.Possible(s.Name)) {
			place := lsp.Place{File: e.From.File, Line: e.Line, Column: e.Column}
			if sites[place] == nil {
				sites[place] = nil
			}
		}
	}
	if asParent {
		maps.DeleteFunc(sites, func(place lsp.Place, _ []index.Symbol) bool {
			return len(p.clausesAt(place)) == 0
		})
	}
	if err := p.settle(sites); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.SortedFunc(maps.Keys(sites), lsp.Place.Compare), func(place lsp.Place) bool {
		return !slices.ContainsFunc(p.meaning(place), func(to index.Symbol) bool { return has(symbols, to) })
	}), nil
}

// settle asks what the name at each site means. A site's symbols are those that
// the server listed it as a use of. They count only if its answer here says
// nothing else, since such lists take in the uses of related methods too.
func (p *pass) settle(sites map[lsp.Place][]index.Symbol) error {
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
		to := p.symbolsMeant(place, answers[i])
		if slices.Equal(answers[i], []lsp.Place{{}}) {
			to = []index.Symbol{p.foreign(place)}
		} else if len(to) == 0 {
			to = sites[place]
		}
		if len(to) > 0 {
			p.settled[place] = index.Use{In: p.enclosing(place), Line: place.Line, Column: place.Column, Kind: kindOf(p.file(place.File).refs[place]), To: to}
		}
	}
	return nil
}

// symbolsMeant turns the definitions of the name at site into symbols.
func (p *pass) symbolsMeant(site lsp.Place, definitions []lsp.Place) (meant []index.Symbol) {
	add := func(s index.Symbol) {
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
		if add(s); s.Kind == model.Constructor && p.view.Container(s).Name == p.word(site) {
			add(p.view.Container(s))
		}
	}
	// Some servers give only the type where it is constructed.
	if len(meant) == 1 && meant[0].Kind.IsType() {
		for _, e := range p.edgesAt(site) {
			if e.Kind == index.Calls && e.To.Kind.IsCallable() {
				add(e.To)
			}
		}
	}
	return meant
}

// foreign returns the symbol of another package that is named at a place.
func (p *pass) foreign(place lsp.Place) index.Symbol {
	for _, e := range p.edgesAt(place) {
		if e.To.Foreign != "" {
			return e.To
		}
	}
	return index.Symbol{Declaration: model.Declaration{Name: p.word(place)}, Index: model.None, Foreign: "?"}
}

// meaning returns what the name at a place stands for, by the best tier that knows.
func (p *pass) meaning(place lsp.Place) (symbols []index.Symbol) {
	if use, ok := p.settled[place]; ok {
		return use.To
	}
	for _, e := range p.edgesAt(place) {
		symbols = append(symbols, e.To)
	}
	return symbols
}

func (p *pass) tier(place lsp.Place) index.Tier {
	if _, ok := p.settled[place]; ok {
		return index.Exact
	}
	return index.BuiltIn
}

func has(symbols []index.Symbol, s index.Symbol) bool {
	return slices.ContainsFunc(symbols, func(other index.Symbol) bool { return other.ID == s.ID })
}

func kindOf(ref model.Ref) index.EdgeKind {
	if ref.Kind == model.RefCall || ref.Kind == model.RefNew {
		return index.Calls
	}
	return index.References
}
