// Package resolve follows the names that a file uses to their declarations:
// through scopes, imports, re-exports, inheritance, and the declared or plainly
// inferred types of receivers. What it cannot follow it leaves unresolved; it
// never guesses by name.
//
// It reads only facts, and only those of the files that a question reaches.
package resolve

import (
	"context"
	"slices"
	"sync"

	"github.com/searchdocs/searchdocs/internal/base/memo"
	"github.com/searchdocs/searchdocs/internal/base/parallel"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/project"
)

// Resolver answers questions about one source, for as long as its context lasts.
// After that its answers are incomplete. It is safe for concurrent use.
type Resolver struct {
	ctx      context.Context //nolint:containedctx // a resolver lasts for one query
	source   *model.Source
	layout   func() layout
	projects func() project.Set
	files    memo.Map[string, *File]
	scopes   memo.Map[string, map[string]*scope]
	// packages holds the resolver of each source that a name has led to.
	packages *memo.Map[*model.Source, *Resolver]
}

// New returns a resolver, which loads only what it is asked about.
func New(ctx context.Context, source *model.Source) *Resolver {
	return (&Resolver{ctx: ctx, packages: &memo.Map[*model.Source, *Resolver]{}}).Of(source)
}

// Of returns the resolver of another source, such as a dependency.
func (r *Resolver) Of(source *model.Source) *Resolver {
	return r.packages.Get(source, func(source *model.Source) *Resolver {
		return &Resolver{
			ctx: r.ctx, source: source, packages: r.packages,
			layout:   sync.OnceValue(func() layout { return newLayout(source.Paths) }),
			projects: sync.OnceValue(func() project.Set { return project.Detect(source.Paths, source.ReadFile) }),
		}
	})
}

// Source returns the source that r is about.
func (r *Resolver) Source() *model.Source { return r.source }

// File returns the declarations of a file. It never returns nil.
func (r *Resolver) File(path string) *File { return r.load(path) }

func (r *Resolver) load(path string) *File {
	return r.files.Get(path, func(path string) *File {
		f := NewFile(path, r.source.Facts(r.ctx, path))
		f.Source = r.source
		return f
	})
}

// Files returns the declarations of several files, which it parses on every core.
func (r *Resolver) Files(paths []string) []*File { return r.loadAll(paths) }

func (r *Resolver) loadAll(paths []string) []*File {
	files := make([]*File, len(paths))
	parallel.Each(len(paths), func(i int) { files[i] = r.load(paths[i]) })
	return files
}

const (
	// maxDepth bounds a chain of aliases, re-exports, parents and initializers.
	maxDepth = 200
	// maxDecls bounds what one name may stand for: overloads, or one declaration
	// for each platform.
	maxDecls = 64
	// maxParts bounds the parts of a partial class, and a Rust type's impl blocks.
	maxParts = 1024
)

// query is the work on one file, or one question. Its memory is not shared, so
// that where a cycle is cut never depends on other questions.
type query struct {
	*Resolver
	home     *File
	language language
	answers  map[question]value
	depth    int
}

// question is a step of resolution that is worth remembering.
type question struct {
	step  step
	want  want
	file  *File
	index int
	name  string
}

type step uint8

const (
	stepExpr step = iota
	stepName
	stepMember
	stepModule
	stepParents
	stepImpls
	stepParts
	stepPublic
)

func (r *Resolver) ask(f *File) *query {
	return &query{Resolver: r.Of(f.Source), home: f, language: languageOf(f), answers: map[question]value{}}
}

// once answers a question once. While it is being answered its answer is
// nothing, which is what ends a cycle.
func (q *query) once(s step, at Decl, name string, w want, answer func() value) value {
	key := question{s, w, at.File, at.Index, name}
	if known, ok := q.answers[key]; ok || q.depth >= maxDepth {
		return known
	}
	q.answers[key] = value{}
	q.depth++
	v := answer()
	q.depth--
	bound := maxDecls
	if s == stepImpls || s == stepParts {
		bound = maxParts
	}
	v.decls = slices.Clip(v.decls[:min(len(v.decls), bound)])
	q.answers[key] = v
	return v
}
