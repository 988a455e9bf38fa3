// Package resolve follows the names that a file uses to their declarations:
// through scopes, imports, re-exports, inheritance, and the declared or plainly
// inferred types of receivers. What it cannot follow it leaves unresolved; it
// never guesses by name.
//
// It reads only facts. Every question that it puts to another file is noted as
// a [Lookup], and [Changes] says which lookups an edit answers differently, so
// only the files that asked have to be resolved again.
//
// To add a language, implement the interface language in a file of its own and
// give it a row in languages.
package resolve

import (
	"maps"
	"slices"
	"sync"

	"github.com/searchdocs/searchdocs/internal/base/memo"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/project"
)

// Source is one unchanging state of the files. It is used concurrently.
type Source interface {
	// Paths lists every file.
	Paths() []string
	// Load returns the same File for the same path, and never nil.
	Load(path string) *File
	// Shares returns those of every file's [File.Shares] that are in scope, in order of path.
	Shares(scope string) []Share
	Projects() project.Set
}

// Resolver answers questions about one source. It is safe for concurrent use.
type Resolver struct {
	source   Source
	layout   func() layout
	projects func() project.Set
	scopes   memo.Map[string, *scope]
}

// New returns a resolver, which loads only what it is asked about.
func New(source Source) *Resolver {
	return &Resolver{
		source:   source,
		layout:   sync.OnceValue(func() layout { return newLayout(source.Paths()) }),
		projects: sync.OnceValue(source.Projects),
	}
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
// that it makes, and notes, every lookup that its answers rest on.
type query struct {
	*Resolver
	home     *File // whose own changes need no noting
	language language
	lookups  map[Lookup]struct{}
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
	return &query{Resolver: r, home: f, language: languageOf(f), lookups: map[Lookup]struct{}{}, answers: map[question]value{}}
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

// Resolve returns the declarations that expr stands for in at.
func (r *Resolver) Resolve(at Decl, expr model.Expr) []Decl {
	if at.File == nil {
		return nil
	}
	q := r.ask(at.File)
	return q.targets(q.eval(at, expr, anything))
}

func (q *query) sortedLookups() []Lookup { return slices.Sorted(maps.Keys(q.lookups)) }
