// Package golang answers type-aware queries about Go source with go/types.
//
// It runs nothing and needs no toolchain. Packages are parsed and checked on
// first use. An import is read from the source itself, its vendor folder, the
// standard library's source or the module cache; one that is in none of them
// becomes a stub whose names are opaque types.
//
// A package is checked in two ways, without bodies for its importers and whole
// for references, from the same syntax trees. So a declaration is identified by
// its position, not by its types.Object.
package golang

import (
	"context"
	"go/ast"
	"go/token"
	"path"
	"strings"

	"github.com/searchdocs/searchdocs/internal/astquery/check"
)

// Checker is the [check.Checker] for Go.
type Checker struct {
	source  check.Source
	roots   Roots
	fset    *token.FileSet
	dirs    map[string][]string // a folder's Go files
	paths   []string            // all Go files
	modules []*module           // deepest first
	files   map[string]*file
	byToken map[*token.File]*file
	builds  map[platform]*build
}

// New returns a checker for the Go files of source.
func New(source check.Source, roots Roots) *Checker {
	c := &Checker{
		source: source, roots: roots, fset: token.NewFileSet(), dirs: map[string][]string{},
		files: map[string]*file{}, byToken: map[*token.File]*file{}, builds: map[platform]*build{},
	}
	for _, name := range source.Paths {
		if strings.HasSuffix(name, ".go") {
			c.paths = append(c.paths, name)
			c.dirs[path.Dir(name)] = append(c.dirs[path.Dir(name)], name)
		}
	}
	c.modules = readModules(source)
	return c
}

// Lookup implements [check.Checker]. A target may start with its package's name,
// and any file of a package stands for all of it.
func (c *Checker) Lookup(ctx context.Context, target, in string) ([]check.Match, error) {
	parts := strings.Split(strings.NewReplacer("(", "", ")", "", "*", "").Replace(target), ".")
	files := c.paths
	if in != "" {
		files = c.dirs[path.Dir(in)]
	}
	var matches []check.Match
	// The first part is the declared name, or else its package.
	for skip := 0; skip < min(2, len(parts)) && len(matches) == 0; skip++ {
		mentioning, err := c.source.Mentioning(ctx, files, parts[skip])
		if err != nil {
			return nil, err
		}
		for _, name := range mentioning {
			if f := c.file(name); skip == 0 || f.syntax.Name.Name == parts[0] {
				matches = append(matches, c.lookupIn(ctx, f, parts[skip:])...)
			}
		}
	}
	matches = check.Prefer(matches, func(m check.Match) bool { return m.Location.File == in })
	matches = check.Prefer(matches, func(m check.Match) bool { return c.file(m.Location.File).builtFor(defaultPlatform()) })
	matches = check.Prefer(matches, func(m check.Match) bool { return m.Container == "" })
	// An unqualified name means the root package's, unless it is a bare member's.
	return check.Prefer(matches, func(m check.Match) bool {
		return m.Public && (m.Container == "" || len(parts) > 1) && path.Dir(m.Location.File) == c.rootDir()
	}), ctx.Err()
}

func (c *Checker) lookupIn(ctx context.Context, f *file, parts []string) []check.Match {
	var matches []check.Match
	for _, d := range f.declarations() {
		if d.name.Name != parts[0] {
			continue
		}
		if len(parts) == 1 {
			matches = append(matches, c.match(d))
		} else if _, isType := d.node.(*ast.TypeSpec); isType && len(parts) == 2 {
			if member := c.buildOf(f).member(ctx, d, parts[1]); member != nil {
				matches = append(matches, c.match(member))
			}
		}
	}
	return matches
}

func (c *Checker) match(d *declaration) check.Match {
	return check.Match{
		Result: d.describe(),
		Public: d.name.IsExported() && d.file.isPublic(),
		Answer: func(ctx context.Context, query check.Query) (check.Answer, error) {
			b := c.buildOf(d.file)
			var answer check.Answer
			switch query {
			case check.Signature:
				answer.Results = b.signature(ctx, d)
			case check.ResolveType:
				answer = b.resolve(ctx, d)
			case check.References:
				answer = b.references(ctx, d)
			case check.Implementations:
				answer = b.implementations(ctx, d)
			default:
				answer.Results = b.extensions(ctx, d)
			}
			return answer, ctx.Err()
		},
	}
}

// Exports implements [check.Checker]. It needs no type checking.
func (c *Checker) Exports(ctx context.Context, name string) (check.Answer, error) {
	var answer check.Answer
	dir, p := name, defaultPlatform()
	if c.source.Has(name) {
		dir, p = path.Dir(name), c.file(name).platform()
	}
	for _, sibling := range c.buildFor(p).folder(dir).library {
		for _, d := range sibling.declarations() {
			if d.owner == "" && d.name.IsExported() {
				answer.Results = append(answer.Results, d.describe())
			}
		}
	}
	return answer, ctx.Err()
}
