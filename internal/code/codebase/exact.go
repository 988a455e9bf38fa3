package codebase

import (
	"context"

	"github.com/searchdocs/searchdocs/internal/code/exact"
	"github.com/searchdocs/searchdocs/internal/code/lsp"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/query"
)

// AllowsExact reports whether language servers may be asked.
func (s *source) AllowsExact() bool { return s.config.Exact != nil }

// Exact returns the exact tier of the source as it is now, which must be allowed.
func (s *source) Exact(ctx context.Context) (*exact.Tier, error) {
	ix, _, err := s.Index(ctx)
	if err != nil {
		return nil, err
	}
	servers, err := s.servers.get(ctx, 0, func() (*lsp.Workspace, error) {
		servers := lsp.New(s.tree, *s.config.Exact)
		s.onClose(servers.Close)
		return servers, nil
	})
	return exact.New(ix, servers), err
}

// ExactQuery returns the exact tier's part in ast_query, or nil if it is not allowed.
func (s *source) ExactQuery() query.ExactTier {
	if !s.AllowsExact() {
		return nil
	}
	return func(ctx context.Context, asked model.Query, about model.Result) ([]model.Result, bool, error) {
		if !exact.Answers(asked, about) {
			return nil, false, nil
		}
		tier, err := s.Exact(ctx)
		if err != nil {
			return nil, false, err
		}
		results, err := tier.Query(ctx, asked, about)
		return results, true, err
	}
}
