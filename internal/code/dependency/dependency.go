// Package dependency opens the packages that a source imports, each as a
// [model.Source] with dependencies of its own.
//
// An ecosystem says which packages provide an import, and at which versions. An
// [Opener] lists the copies that are installed, and has the rest fetched if it was
// given a way to. It parses nothing, and runs nothing.
package dependency

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"sync"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/memo"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// Facts makes the [model.Source.Facts] of a source whose other fields are set.
type Facts func(source *model.Source) func(ctx context.Context, path string) *model.File

// Parse turns a file into its facts, as lang.Parse does.
type Parse func(ctx context.Context, path string, content []byte) *model.File

// Opener opens the dependencies of one project or package. It is safe for
// concurrent use. Its sources can be read until it is closed.
type Opener struct {
	facts Facts
	watch dep.Watch

	projects     memo.Map[folderKey, string]
	environments memo.Map[folderKey, outcome[*ecosystem.Environment]]
	sources      memo.Map[sourceKey, outcome[*model.Source]]

	mu      sync.Mutex
	closers []io.Closer
}

type folderKey struct {
	ecosystem searchdocs.Ecosystem
	dir       string
}

// sourceKey tells copies apart. One copy is opened once for each environment that
// gives it other dependencies.
type sourceKey struct {
	model.Package
	environment, place string
}

type outcome[T any] struct {
	value T
	err   error
}

// NewOpener returns an opener that has read nothing yet. The caller must close it.
func NewOpener(facts Facts) *Opener { return &Opener{facts: facts} }

// ForProject returns the dependencies of a source that is the user's own folder,
// source.Dir. Each file belongs to the nearest project above it.
func (o *Opener) ForProject(source *model.Source) model.Dependencies {
	dir := realPath(source.Dir)
	return &importer{opener: o, source: source, dir: dir, local: true, project: source, projectDir: dir}
}

// Stale reports whether a manifest, a lockfile or an installed package that the
// opener has read has changed since, so that a new opener should take its place.
func (o *Opener) Stale() bool { return o.watch.Changed() }

// Close releases what the opener's sources hold.
func (o *Opener) Close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	var errs []error
	for _, closer := range o.closers {
		errs = append(errs, closer.Close())
	}
	o.closers = nil
	return errors.Join(errs...)
}

func (o *Opener) hold(closer io.Closer) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closers = append(o.closers, closer)
}

// environmentOf returns the environment of the project that dir is in. In no
// project, that is the environment of the folder fallback.
func (o *Opener) environmentOf(kind searchdocs.Ecosystem, dir, fallback string) (*ecosystem.Environment, error) {
	project := o.projects.Get(folderKey{kind, dir}, func(folderKey) string {
		if project, ok := ecosystem.ProjectDir(kind, dir); ok {
			return project
		}
		return fallback
	})
	opened := o.environments.Get(folderKey{kind, project}, func(folderKey) outcome[*ecosystem.Environment] {
		environment, err := ecosystem.OpenEnvironment(kind, project, &o.watch)
		return outcome[*ecosystem.Environment]{environment, err}
	})
	return opened.value, opened.err
}

func realPath(dir string) string {
	if dir == "" {
		return ""
	}
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	if actual, err := filepath.EvalSymlinks(dir); err == nil {
		return actual
	}
	return dir
}

// OpenFolder opens a project's folder as a source, with the dependencies that are
// installed, and keeps facts in memory. It is for tests and for tools that measure.
// They pass lang.Parse, or nil if they ask for no facts.
func OpenFolder(ctx context.Context, dir string, parse Parse) (*model.Source, io.Closer, error) {
	o := NewOpener(inMemory(parse))
	dir = realPath(dir)
	paths, err := listWorking(ctx, dir)
	if err != nil {
		return nil, nil, err
	}
	source := o.newSource(model.Package{}, dir, paths, folderReader(dir))
	source.Dependencies = o.ForProject(source)
	return source, o, nil
}

func inMemory(parse Parse) Facts {
	return func(source *model.Source) func(context.Context, string) *model.File {
		var parsed memo.Map[string, *model.File]
		return func(ctx context.Context, path string) *model.File {
			// What is remembered must be whole, so the parse outlasts its caller.
			return parsed.Get(path, func(string) *model.File { return parse(context.WithoutCancel(ctx), path, source.Read(path)) })
		}
	}
}
