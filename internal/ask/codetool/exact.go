package codetool

import (
	"context"

	"github.com/searchdocs/searchdocs/internal/code/exact"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/query"
)

// refine has a language server, if one is allowed, correct the edges that a tool
// is about to read. It returns the warnings for the tool's result.
func (c *call) refine(ctx context.Context, g codeGraph, symbols []model.Symbol, correct func(*exact.Tier, context.Context, []model.Symbol) error) []string {
	if !c.AllowsExact() {
		return nil
	}
	tier, err := c.Exact(ctx, g.Graph)
	if err == nil {
		err = correct(tier, ctx, symbols)
	}
	if err != nil {
		return []string{query.FellBack(err)}
	}
	return nil
}
