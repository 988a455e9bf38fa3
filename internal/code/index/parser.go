package index

import (
	"context"
	"path/filepath"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/source/cache/cachedir"
)

// Parser parses files through the cache of facts that all indexes share, so that
// no content is parsed twice. It is safe for concurrent use.
type Parser struct {
	dir string

	mu    sync.Mutex
	cache *factCache // nil until the first parse
}

// NewParser returns a parser for the indexes in cacheDir, which must be closed.
// With no folder it remembers nothing.
func NewParser(cacheDir string) *Parser { return &Parser{dir: cacheDir} }

// Parse is a [lang.Parser].
func (p *Parser) Parse(ctx context.Context, path string, content []byte) *model.File {
	if p.dir == "" {
		return lang.Parse(ctx, path, content)
	}
	p.mu.Lock()
	if p.cache == nil {
		p.cache = openFactCache(context.WithoutCancel(ctx), filepath.Join(p.dir, cachedir.Indexes))
	}
	cache := p.cache
	p.mu.Unlock()

	facts, packed, reused := cache.facts(ctx, path, content)
	// A parse that was cut short gives only part of the facts.
	if !reused && packed.declarations != nil && !facts.CutShort {
		p.mu.Lock()
		defer p.mu.Unlock()
		cache.add(context.WithoutCancel(ctx), packed)
	}
	return facts
}

// Close saves what was parsed last. No parse may be under way.
func (p *Parser) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cache != nil {
		p.cache.close(context.Background())
		p.cache = nil
	}
	return nil
}
