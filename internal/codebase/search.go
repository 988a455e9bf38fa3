package codebase

import (
	"cmp"
	"context"
	"errors"
	"os"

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
		if s.config.Embedder != nil {
			vectors, err := s.vectors.get(ctx, view.Generation(), func() (*search.Vectors, error) { return s.embed(ctx, searcher) })
			switch {
			case ctx.Err() != nil, errors.Is(err, index.ErrDamaged):
				return cmp.Or(ctx.Err(), err)
			case err != nil:
				searcher.WithoutVectors(err)
			default:
				searcher.UseVectors(vectors)
			}
		}
		return use(searcher)
	})
}

func (s *source) embed(ctx context.Context, searcher *search.Searcher) (*search.Vectors, error) {
	dir := s.config.CacheDir
	if dir == "" {
		scratch, err := os.MkdirTemp("", "search-docs-vectors-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(scratch)
		dir = scratch
	}
	cache, err := index.OpenBlobCache(ctx, dir, "vectors")
	if err != nil {
		return nil, err
	}
	defer cache.Close()
	return searcher.Embed(ctx, s.config.Embedder, cache, progressOf(ctx))
}
