package codetool

import (
	"context"
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/query"
	"github.com/searchdocs/searchdocs/internal/code/exact"
	"github.com/searchdocs/searchdocs/internal/code/index"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// refine has a language server, if one is allowed, correct the edges that a tool
// is about to read. It returns the warnings for the tool's result.
func (c *call) refine(
	ctx context.Context, in symbolArgs,
	widen func(*index.View, []index.Symbol) []index.Symbol,
	correct func(*exact.Tier, context.Context, []index.Symbol) error,
) []string {
	var symbols []index.Symbol
	if !c.AllowsExact() || c.withSymbol(ctx, in, func(v *index.View, named []index.Symbol) { symbols = widen(v, named) }) != nil {
		return nil // the tool reports a bad name itself
	}
	tier, err := c.Exact(ctx)
	if err == nil {
		err = correct(tier, ctx, symbols)
	}
	if err != nil {
		return []string{query.FellBack(err)}
	}
	return nil
}

func asNamed(_ *index.View, symbols []index.Symbol) []index.Symbol { return symbols }

func withOverridden(v *index.View, symbols []index.Symbol) []index.Symbol {
	if symbols[0].Kind != model.Method {
		return symbols
	}
	return slices.Concat(symbols, overridden(v, symbols[0]))
}
