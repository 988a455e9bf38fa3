package codebase

import (
	"context"

	"github.com/searchdocs/searchdocs/internal/index"
	"github.com/searchdocs/searchdocs/internal/search"
)

// Search calls use with a searcher of the source as it is now. use is called
// again if the index turns out to be damaged, once that has been rebuilt.
func (s *source) Search(ctx context.Context, use func(*search.Searcher) error) error {
	return s.Graph(ctx, index.Symbols, func(view *index.View) error {
		searcher, err := search.New(ctx, view, s.tree)
		if err != nil {
			return err
		}
		return use(searcher)
	})
}
