package codebase

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tmc/langchaingo/embeddings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/code/dependency"
	"github.com/searchdocs/searchdocs/internal/code/graph"
	"github.com/searchdocs/searchdocs/internal/code/index"
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/lsp"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/source/files/tree"
)

const defaultMaxIdle = 8

// Config holds what every source of a [Pool] is opened with.
type Config struct {
	// CacheDir is where indexes are kept.
	CacheDir string
	// Logger may be nil.
	Logger *slog.Logger
	// Embedder, if set, adds vectors to search.
	Embedder embeddings.Embedder
	// Exact, if set, allows language servers.
	Exact *lsp.Config
	// MaxIdle is how many sources stay open with no user. The default is 8.
	MaxIdle int
}

// Pool shares open sources. It is safe for concurrent use.
type Pool struct {
	config Config

	mu     sync.Mutex
	open   map[identity]*source
	idle   []*source // open with no user, least recently used first
	closed bool
}

// NewPool makes an empty pool. It does no I/O.
func NewPool(config Config) *Pool {
	if config.Logger == nil {
		config.Logger = slog.New(slog.DiscardHandler)
	}
	if config.MaxIdle <= 0 {
		config.MaxIdle = defaultMaxIdle
	}
	return &Pool{config: config, open: map[identity]*source{}}
}

// Open returns a hold on the source. It costs a few system calls, so a caller
// may open and close one for each query.
func (p *Pool) Open(ctx context.Context, spec Spec) (*Codebase, error) {
	dir, err := filepath.Abs(spec.Dir)
	if err = errors.Join(err, ctx.Err()); err != nil {
		return nil, searchdocs.AsError(err, searchdocs.TypeSearch)
	}
	s, unused, err := p.acquire(identity{dir, spec.Working, spec.Key})
	if err := closeAll(unused); err != nil {
		p.config.Logger.WarnContext(ctx, "closing a replaced source", "error", err)
	}
	if err != nil {
		return nil, err
	}
	lease := s.dependencies.Lease(spec.Dependencies)
	release := sync.OnceValue(func() error {
		lease.Release()
		return closeAll(p.release(s))
	})
	return &Codebase{source: s, metadata: spec.Metadata, lease: lease, release: release}, nil
}

// Close closes the idle sources now, and each other one when its last user leaves.
func (p *Pool) Close() error {
	p.mu.Lock()
	unused := p.idle
	p.open, p.idle, p.closed = nil, nil, true
	p.mu.Unlock()
	return closeAll(unused)
}

// acquire and release return the sources to close, which can be slow and is
// therefore done outside the lock.
func (p *Pool) acquire(id identity) (s *source, unused []*source, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, nil, limit.InvalidInput("used after Close").
			WithHint("Close only after the last call has returned.")
	}
	if s = p.open[id]; s != nil {
		p.idle = slices.DeleteFunc(p.idle, func(other *source) bool { return other == s })
		if !s.tree.Replaced() {
			s.users++
			return s, nil, nil
		}
		// The folder was deleted, and perhaps fetched again.
		if delete(p.open, id); s.users == 0 {
			unused = append(unused, s)
		}
	}
	files, err := tree.Open(id.dir, id.working)
	if err != nil {
		return nil, unused, err
	}
	s = &source{id: id, config: p.config, tree: files, users: 1}
	parser := index.NewParser(p.config.CacheDir)
	s.graph = graph.NewKeeper(files, parser.Parse)
	s.dependencies = dependency.NewKeeper(func(paths []string, read func(string) []byte) *model.Source {
		return lang.NewSource(paths, read, parser.Parse)
	})
	s.onClose(parser.Close)
	s.onClose(s.dependencies.Close)
	s.onClose(files.Close)
	p.open[id] = s
	return s, unused, nil
}

func (p *Pool) release(s *source) (unused []*source) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s.users--; s.users > 0 {
		return nil
	}
	if p.open[s.id] != s {
		return []*source{s}
	}
	if p.idle = append(p.idle, s); len(p.idle) <= p.config.MaxIdle {
		return nil
	}
	oldest := p.idle[0]
	p.idle = slices.Delete(p.idle, 0, 1)
	delete(p.open, oldest.id)
	return []*source{oldest}
}

func closeAll(sources []*source) error {
	var errs []error
	for _, s := range sources {
		errs = append(errs, s.close())
	}
	return errors.Join(errs...)
}
