package codebase

import (
	"context"

	"github.com/searchdocs/searchdocs/internal/code/apidiff"
	"github.com/searchdocs/searchdocs/internal/code/index"
	"github.com/searchdocs/searchdocs/internal/code/query"
)

// AST returns the source's engine for type-aware queries, which notices edits by itself.
func (s *source) AST(ctx context.Context) (*query.Engine, error) {
	return s.ast.get(ctx, 0, func() (*query.Engine, error) {
		return query.New(s.tree, func(ctx context.Context) (*index.Index, error) {
			ix, _, err := s.Index(ctx)
			return ix, err
		}), nil
	})
}

// DiffSource returns the source as one side of an API comparison.
func (c *Codebase) DiffSource(ctx context.Context) (apidiff.Source, error) {
	engine, err := c.AST(ctx)
	return apidiff.Source{Metadata: c.metadata, Tree: c.tree, AST: engine}, err
}
