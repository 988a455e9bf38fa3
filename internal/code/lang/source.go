package lang

import (
	"context"
	"slices"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/lang/spec"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// Parser is [Parse], or something that remembers its results.
type Parser func(ctx context.Context, path string, content []byte) *model.File

// NewSource returns a source of those sorted paths, whose files are parsed when
// their facts are first asked for. A minified file has none.
func NewSource(paths []string, read func(path string) []byte, parse Parser) *model.Source {
	var known sync.Map
	return &model.Source{Paths: paths, Read: read, Facts: func(ctx context.Context, path string) *model.File {
		if facts, ok := known.Load(path); ok {
			return facts.(*model.File)
		}
		facts := &model.File{Language: NameOf(path)}
		if ctx.Err() != nil {
			return facts
		}
		if content := read(path); content == nil {
			facts.HasErrors = true // it may declare anything
		} else if skipped := Skip(path, content); skipped == "" || skipped == Generated {
			facts = parse(ctx, path, content)
		} else {
			facts.HasErrors = true
		}
		if ctx.Err() == nil {
			known.Store(path, facts)
		}
		return facts
	}}
}

// FilesOf returns the files of a source that are in one language.
func FilesOf(source *model.Source, language *spec.Language) []string {
	return slices.DeleteFunc(slices.Clone(source.Paths), func(file string) bool { return In(source, file).Language != language })
}

// NewResolver returns the general resolver of a source, with every language's rules.
func NewResolver(ctx context.Context, source *model.Source) *resolve.Resolver {
	return resolve.New(ctx, source, rulesOf)
}

// NewFile names the symbols of the facts of a file.
func NewFile(path string, facts *model.File) *resolve.File {
	return resolve.NewFile(path, facts, &named(facts.Language).Language.Rules)
}

func rulesOf(source *model.Source, path string) *resolve.Rules {
	return &In(source, path).Language.Rules
}
