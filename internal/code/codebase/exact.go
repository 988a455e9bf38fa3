package codebase

import (
	"context"
	"fmt"

	"github.com/searchdocs/searchdocs/internal/code/exact"
	"github.com/searchdocs/searchdocs/internal/code/graph"
	"github.com/searchdocs/searchdocs/internal/code/index"
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/lsp"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/query"
)

// AllowsExact reports whether language servers may be asked.
func (s *source) AllowsExact() bool { return s.config.Exact != nil }

// Exact returns the exact tier of the source's graph, which must be allowed.
func (s *source) Exact(ctx context.Context, g *graph.Graph) (*exact.Tier, error) {
	versions := lsp.Files{}
	if err := s.View(ctx, index.Symbols, func(v *index.View) error {
		for _, f := range v.Files() {
			versions[f.Path] = fmt.Sprintf("%d %x", f.ID, f.Hash)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	servers, err := s.servers.get(ctx, 0, func() (*lsp.Workspace, error) {
		servers := lsp.New(s.tree, lang.Servers(), *s.config.Exact)
		s.onClose(servers.Close)
		return servers, nil
	})
	return exact.New(g, servers, versions), err
}

// ExactQuery returns the exact tier's part in ast_query, or nil if it is not allowed.
func (s *source) ExactQuery() query.ExactTier {
	if !s.AllowsExact() {
		return nil
	}
	return func(ctx context.Context, g *graph.Graph, asked model.Query, about model.Result) ([]model.Result, bool, error) {
		if !exact.Answers(asked, about) {
			return nil, false, nil
		}
		tier, err := s.Exact(ctx, g)
		if err != nil {
			return nil, false, err
		}
		results, err := tier.Query(ctx, asked, about)
		return results, true, err
	}
}
