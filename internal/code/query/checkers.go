package query

import (
	"context"
	"maps"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/lang/golang/gotypes"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/solver"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/project"
	"github.com/searchdocs/searchdocs/internal/code/query/indexed"
	"github.com/searchdocs/searchdocs/internal/source/files/tree"
)

// family is a set of languages that one checker reads.
type family string

const (
	familyGo         family = "go"
	familyTypeScript family = "typescript"
	familyIndexed    family = "indexed"
)

// familyOf returns "" for a file that is not code.
func familyOf(file string) family {
	switch language := lang.NameOf(file); {
	case indexed.Serves(file):
		return familyIndexed
	case language == model.Go:
		return familyGo
	case language.IsScript():
		return familyTypeScript
	}
	return ""
}

// checkers holds the checkers for one state of a source's files.
type checkers struct {
	source  *model.Source
	listing []tree.File
	// settled says that no file was so new that a further edit could keep its time.
	settled  bool
	byFamily map[family]func() model.Checker
}

func (e *Engine) newCheckers(source *model.Source) *checkers {
	return &checkers{source: source, byFamily: map[family]func() model.Checker{
		familyGo:         sync.OnceValue(func() model.Checker { return gotypes.New(source, gotypes.FindRoots()) }),
		familyTypeScript: sync.OnceValue(func() model.Checker { return solver.New(source) }),
		familyIndexed:    sync.OnceValue(func() model.Checker { return indexed.New(source, e.index) }),
	}}
}

// with calls use, alone, with checkers for the files as they are now.
func (e *Engine) with(ctx context.Context, use func(*checkers) error) (err error) {
	select {
	case e.turn <- struct{}{}:
	case <-ctx.Done():
		return searchdocs.AsError(ctx.Err(), searchdocs.TypeAST)
	}
	defer func() {
		if fault := recover(); fault != nil {
			e.current = nil
			err = searchdocs.Errorf(searchdocs.TypeAST, searchdocs.CodeInternal, "the type checker failed: %v", fault).
				WithHint("Use grep_search or search_code instead, and report this with the package's name and version.")
		}
		<-e.turn
	}()
	if err = e.refresh(ctx); err == nil {
		err = use(e.current)
	}
	if err != nil {
		return searchdocs.AsError(err, searchdocs.TypeAST)
	}
	return nil
}

func (e *Engine) refresh(ctx context.Context) error {
	if e.current != nil && !e.tree.Working() {
		return nil
	}
	const coarsestClock = 2 * time.Second
	recent := time.Now().Add(-coarsestClock).UnixNano()
	listing, err := e.tree.Walk(ctx, tree.WalkOptions{Stat: e.tree.Working()})
	if err != nil || e.current != nil && e.current.settled && slices.Equal(listing, e.current.listing) {
		return err
	}
	source := &model.Source{Read: e.read}
	for _, file := range listing {
		source.Paths = append(source.Paths, file.Path)
	}
	e.current = e.newCheckers(source)
	e.current.listing = listing
	e.current.settled = !slices.ContainsFunc(listing, func(file tree.File) bool {
		return file.ModTime > recent && (familyOf(file.Path) != "" || project.Affects(file.Path))
	})
	return nil
}

func (e *Engine) read(file string) []byte {
	content, err := e.tree.ReadFile(file)
	if err != nil || len(content) > limit.ParsedFileBytes {
		return nil
	}
	return content
}

// familiesIn returns the families of files, the one with the most files first.
// Tests and examples count for little.
func familiesIn(files []string) []family {
	const weight = 100
	counts := map[family]int{}
	for _, file := range files {
		if f := familyOf(file); f != "" && model.IsAuxiliary(file) {
			counts[f]++
		} else if f != "" {
			counts[f] += weight
		}
	}
	families := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(families, func(a, b family) int { return counts[b] - counts[a] })
	return families
}

// main returns the checker for the language that a file or a folder is in, or nil.
func (c *checkers) main(name string) model.Checker {
	families := familiesIn(c.filesIn(name))
	for _, marker := range []struct {
		manifest string
		family   family
	}{{"go.mod", familyGo}, {"Cargo.toml", familyIndexed}, {"pyproject.toml", familyIndexed}, {"pom.xml", familyIndexed}} {
		if c.source.Has(path.Join(name, marker.manifest)) && slices.Contains(families, marker.family) {
			return c.byFamily[marker.family]() // whatever scripts its web site has
		}
	}
	if len(families) == 0 {
		return nil
	}
	return c.byFamily[families[0]]()
}

// filesIn returns a file, or the files at any depth in a folder.
func (c *checkers) filesIn(name string) []string {
	if c.source.Has(name) {
		return []string{name}
	}
	return c.source.Under(name)
}
