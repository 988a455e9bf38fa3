package solver

import (
	_ "embed"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/grammar"
)

// builtinSource declares the few standard types that carry other types along.
//
//go:embed builtin.d.ts
var builtinSource string

// builtinPath cannot be the path of a file in a source.
const builtinPath = "/builtin.d.ts"

// file is a parsed file. One that could not be parsed is empty.
type file struct {
	path    string
	content string
	root    cst.Node
	module  *symbol
}

func isCode(name string) bool { return isTypeScript(name) || isJavaScript(name) }

func isTypeScript(name string) bool { return hasExtension(name, ".ts", ".mts", ".cts", ".tsx") }

func isJavaScript(name string) bool { return hasExtension(name, ".js", ".mjs", ".cjs", ".jsx") }

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

func isDeclarations(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, path.Ext(name)), ".d")
}

func (f *file) isJavaScript() bool { return isJavaScript(f.path) }

// parse reads JavaScript with the TSX grammar, so that trees have one shape.
func (s *solver) parse(name string) *file {
	f := &file{path: name, content: builtinSource}
	if name != builtinPath {
		content := s.source.Read(name)
		if f.content = string(content); !isDeclarations(name) && extract.IsMinified(strings.ToLower(path.Base(name)), isJavaScript(name), content) {
			f.content = ""
		}
	}
	dialect := grammar.TSX()
	if hasExtension(name, ".ts", ".mts", ".cts") {
		dialect = grammar.TypeScript()
	}
	f.root, _ = cst.Parse(s.ctx, dialect, f.content) // a failure leaves the zero node, which declares nothing
	f.module = &symbol{name: name, decls: []cst.Node{f.root}}
	return f
}

func (s *solver) file(name string) *file {
	if s.files[name] == nil {
		s.load([]string{name})
	}
	return s.files[name]
}

// load parses in parallel the files that are not yet loaded.
func (s *solver) load(names []string) {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" || s.files[name] != nil })
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	parsed := make([]*file, len(names))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		group.Go(func() error {
			parsed[i] = s.parse(name)
			return nil
		})
	}
	_ = group.Wait() // no task fails
	for _, f := range parsed {
		s.files[f.path] = f
		if f.root.Exists() {
			s.byRoot[f.root] = f
		}
	}
}

// mentioning loads the files that hold word.
func (s *solver) mentioning(word string) []*file {
	names, _ := s.source.Mentioning(s.ctx, s.paths, word) // solve reports a done ctx
	return s.loadAll(names)
}

func (s *solver) loadAll(names []string) []*file {
	s.load(names)
	files := make([]*file, len(names))
	for i, name := range names {
		files[i] = s.files[name]
	}
	return files
}

// fileOf returns the file that holds n, and nil for no node.
func (c *Checker) fileOf(n cst.Node) *file {
	for n.Parent().Exists() {
		n = n.Parent()
	}
	return c.byRoot[n]
}

// isOwn reports whether n is in the source, and not built in.
func (c *Checker) isOwn(n cst.Node) bool {
	f := c.fileOf(n)
	return f != nil && f.path != builtinPath
}
