package graph

import (
	"cmp"
	"context"
	"path"
	"slices"
	"time"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/project"
	"github.com/searchdocs/searchdocs/internal/source/files/tree"
)

// Keeper keeps the graph of a source up to date. It is safe for concurrent use,
// and holds nothing that needs closing.
type Keeper struct {
	tree  *tree.Tree
	parse lang.Parser
	// turn guards what follows, since checkers take one call at a time.
	turn    chan struct{}
	listing []tree.File
	// settled says that no file was so new that a further edit could keep its time.
	settled bool
	setting Setting
	source  *model.Source
	known   map[*model.Source]*knowledge
}

// Setting places a source among packages, for one query.
type Setting struct {
	// Package names the source, if it is a package.
	Package model.Package
	// Opener, if set, must be comparable: what was learned is kept while it stays the same.
	Opener Opener
}

// Opener gives each state of a source its dependencies.
type Opener interface {
	For(*model.Source) model.Dependencies
	// Outdated reports whether this query may open packages that earlier ones could not.
	Outdated(ctx context.Context) bool
}

// NewKeeper returns a keeper that has read nothing yet.
func NewKeeper(files *tree.Tree, parse lang.Parser) *Keeper {
	return &Keeper{tree: files, parse: parse, turn: make(chan struct{}, 1)}
}

// Read calls use, alone, with the graph of the files as they are now. Every error
// is a [*searchdocs.Error].
func (k *Keeper) Read(ctx context.Context, setting Setting, use func(*Graph) error) (err error) {
	if err := k.takeTurn(ctx); err != nil {
		return searchdocs.AsError(err, searchdocs.TypeAST)
	}
	defer func() {
		if fault := recover(); fault != nil {
			k.source = nil
			err = searchdocs.Errorf(searchdocs.TypeAST, searchdocs.CodeInternal, "the type checker failed: %v", fault).
				WithHint("Use grep_search or search_code instead, and report this with the package's name and version.")
		}
		<-k.turn
	}()
	if err = k.refresh(ctx, setting); err == nil {
		err = use(newGraph(ctx, lang.NewResolver(ctx, k.source), k.known))
	}
	// What a graph says after its context has ended is incomplete, whatever use made of it.
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return searchdocs.AsError(err, searchdocs.TypeAST)
	}
	return nil
}

// takeTurn waits for the query before, which may itself be waiting for a download.
// So that other work goes on meanwhile, a server's call holds no slot.
func (k *Keeper) takeTurn(ctx context.Context) error {
	select {
	case k.turn <- struct{}{}:
		return nil
	default:
	}
	resume, err := limit.Yield(ctx)
	if err != nil {
		return err
	}
	defer resume()
	select {
	case k.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (k *Keeper) refresh(ctx context.Context, setting Setting) error {
	same := k.source != nil && setting == k.setting && (setting.Opener == nil || !setting.Opener.Outdated(ctx))
	if !same {
		k.source = nil
	} else if !k.tree.Working() {
		return nil
	}
	const coarsestClock = 2 * time.Second
	recent := time.Now().Add(-coarsestClock).UnixNano()
	listing, err := k.tree.Walk(ctx, tree.WalkOptions{Stat: k.tree.Working()})
	if err != nil || same && k.settled && slices.Equal(listing, k.listing) {
		return err
	}
	paths := make([]string, len(listing))
	for i, file := range listing {
		paths[i] = file.Path
	}
	k.source, k.known, k.listing = lang.NewSource(paths, k.read, k.parse), map[*model.Source]*knowledge{}, listing
	k.source.Dir, k.source.Package, k.setting = k.tree.Dir(), setting.Package, setting
	if setting.Opener != nil {
		k.source.Dependencies = setting.Opener.For(k.source)
	}
	k.settled = !slices.ContainsFunc(listing, func(file tree.File) bool {
		return file.ModTime > recent && (lang.NameOf(file.Path).IsCode() || path.Ext(file.Path) == "" || project.Affects(file.Path))
	})
	return nil
}

func (k *Keeper) read(file string) []byte {
	content, err := k.tree.ReadFile(file)
	if err != nil || len(content) > limit.ParsedFileBytes {
		return nil
	}
	return content
}
