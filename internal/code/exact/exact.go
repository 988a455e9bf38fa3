// Package exact corrects the code graph with a language server's answers.
//
// The graph and the server each name the places where a symbol may be used, and
// the server then says what the name at each place means. Its answers replace
// the graph's edges there. Where it has none, as in code that its build leaves
// out, the built-in edge stays, under its own tier: asking a server never loses
// a use that it has not seen.
package exact

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/index"
	"github.com/searchdocs/searchdocs/internal/code/lsp"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Tier joins the index of a source to its servers. It is safe for concurrent use.
type Tier struct {
	index   *index.Index
	servers *lsp.Workspace
}

// New returns the tier of an index that is up to date.
func New(ix *index.Index, servers *lsp.Workspace) *Tier { return &Tier{ix, servers} }

// Uses corrects the edges that reach the symbols.
func (t *Tier) Uses(ctx context.Context, symbols []index.Symbol) error {
	return t.run(ctx, current(symbols), func(p *pass, symbols []index.Symbol) error {
		_, err := p.uses(symbols, false)
		return err
	})
}

// Calls corrects the calls that are written within the symbols.
func (t *Tier) Calls(ctx context.Context, symbols []index.Symbol) error {
	return t.run(ctx, current(symbols), func(p *pass, symbols []index.Symbol) error {
		sites := map[lsp.Place][]index.Symbol{}
		for _, s := range symbols {
			for place, ref := range p.file(s.File).refs {
				isWithin := s.Kind == index.WholeFile || s.StartLine <= place.Line && place.Line <= s.EndLine
				if isWithin && kindOf(ref) == index.Calls {
					sites[place] = nil
				}
			}
		}
		return p.settle(sites)
	})
}

// Answers reports whether [Tier.Query] is for that query and declaration.
func Answers(query model.Query, about model.Result) bool {
	return about.Package == "" && (query == model.GetReferences || query == model.GetImplementations || query == model.GetExtensions)
}

// Query lists the uses or the subtypes of a declaration, each with its tier.
func (t *Tier) Query(ctx context.Context, query model.Query, about model.Result) (results []model.Result, err error) {
	err = t.run(ctx, declared(about), func(p *pass, symbols []index.Symbol) (err error) {
		if query == model.GetReferences {
			results, err = p.references(symbols)
		} else {
			results, err = p.subtypes(symbols[0], query == model.GetImplementations)
		}
		return err
	})
	return results, err
}

// finder picks the symbols that a query is about.
type finder func(*index.View) []index.Symbol

// current finds symbols that came from an earlier view.
func current(symbols []index.Symbol) finder {
	return func(v *index.View) (found []index.Symbol) {
		for _, s := range symbols {
			if s.Kind == index.WholeFile {
				found = append(found, s)
			} else {
				found = append(found, v.Declarations(s.ID)...)
			}
		}
		return found
	}
}

// declared finds a result's symbol, with its overloads.
func declared(about model.Result) finder {
	return func(v *index.View) []index.Symbol {
		symbols := slices.Clone(v.Symbols(about.Location.File))
		onLine := slices.DeleteFunc(slices.Clone(symbols), func(s index.Symbol) bool {
			return s.Line != about.Location.Line || s.Name != about.Name || s.Kind == model.Impl
		})
		if len(onLine) == 0 {
			return nil
		}
		meant := model.Prefer(onLine, func(s index.Symbol) bool { return s.Column == about.Location.Column })[0]
		return slices.DeleteFunc(symbols, func(s index.Symbol) bool {
			return s.Qualified != meant.Qualified || s.Kind == model.Impl
		})
	}
}

// run does work with the symbols' server, and stores what that settled.
func (t *Tier) run(ctx context.Context, find finder, work func(*pass, []index.Symbol) error) error {
	var (
		generation int64
		settled    []index.Use
	)
	err := t.index.Read(ctx, index.Edges, func(v *index.View) error {
		symbols := find(v)
		if len(symbols) == 0 {
			return searchdocs.Errorf(searchdocs.TypeAST, searchdocs.CodeTypeNotFound, "the code graph does not hold that declaration")
		}
		return t.servers.Use(ctx, symbols[0].File, versions(v), func(ctx context.Context, server *lsp.Session) error {
			p := &pass{ctx: ctx, view: v, server: server, files: map[string]*file{}, settled: map[lsp.Place]index.Use{}}
			if err := p.mustSee(symbols[0]); err != nil {
				return err
			}
			err := work(p, symbols)
			generation, settled = v.Generation(), slices.Collect(maps.Values(p.settled))
			return err
		})
	})
	if err != nil || len(settled) == 0 {
		return err
	}
	return t.index.ReplaceEdges(ctx, generation, settled)
}

func versions(v *index.View) lsp.Files {
	files := lsp.Files{}
	for _, f := range v.Files() {
		files[f.Path] = fmt.Sprintf("%d %x", f.ID, f.Hash)
	}
	return files
}
