package typescript

import (
	_ "embed"
	"iter"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/searchdocs/searchdocs/internal/syntax"
	"github.com/searchdocs/searchdocs/internal/syntax/cst"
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

func isCode(name string) bool {
	language := syntax.LanguageOf(name)
	return language == syntax.TypeScript || language == syntax.TSX || language == syntax.JavaScript
}

func isDeclarations(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, path.Ext(name)), ".d")
}

func (f *file) isJavaScript() bool { return syntax.LanguageOf(f.path) == syntax.JavaScript }

// parse reads JavaScript with the TSX grammar, so that trees have one shape.
func (s *solver) parse(name string) *file {
	f := &file{path: name, content: builtinSource}
	if name != builtinPath {
		content := s.source.Read(name)
		if f.content = string(content); !isDeclarations(name) && syntax.Skip(name, content) == syntax.Minified {
			f.content = ""
		}
	}
	grammar := cst.TSX
	if syntax.LanguageOf(name) == syntax.TypeScript {
		grammar = cst.TypeScript
	}
	f.root, _ = cst.Parse(s.ctx, grammar, f.content) // a failure leaves the zero node, which declares nothing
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

// walk yields root and all that it holds, in order and without recursion. It
// does not enter a node that prune accepts.
func walk(root cst.Node, prune func(cst.Node) bool) iter.Seq[cst.Node] {
	return func(yield func(cst.Node) bool) {
		for n := root; n.Exists() && yield(n); {
			if head := n.Head(); head.Exists() && (n == root || prune == nil || !prune(n)) {
				n = head
				continue
			}
			for n != root && !n.Next().Exists() {
				n = n.Parent()
			}
			if n == root {
				return
			}
			n = n.Next()
		}
	}
}

func is(n cst.Node, kinds ...string) bool { return slices.Contains(kinds, n.Kind()) }

func isClass(n cst.Node) bool {
	return n.IsNamed() && is(n, "class_declaration", "abstract_class_declaration", "class")
}

func isFunctionValue(n cst.Node) bool {
	return is(n, "arrow_function", "function_expression", "generator_function")
}

func isFunctionDeclaration(n cst.Node) bool {
	return is(n, "function_declaration", "generator_function_declaration", "function_signature")
}

func isMethod(n cst.Node) bool {
	return is(n, "method_definition", "method_signature", "abstract_method_signature")
}

// isCallable reports whether n has parameters.
func isCallable(n cst.Node) bool {
	return isFunctionValue(n) || isFunctionDeclaration(n) || isMethod(n) ||
		is(n, "function_type", "constructor_type", "call_signature", "construct_signature")
}

func isNamespace(n cst.Node) bool { return n.IsNamed() && is(n, "internal_module", "module") }

func isParameter(n cst.Node) bool { return is(n, "required_parameter", "optional_parameter") }

func contains(outer, inner cst.Node) bool {
	return outer.Exists() && outer.Start() <= inner.Start() && inner.End() <= outer.End()
}

// nameOf returns the node that names a declaration, or the declaration itself.
func nameOf(decl cst.Node) cst.Node {
	switch {
	case is(decl, "assignment_expression"):
		return decl.Field("left").Field("property").Or(decl)
	case isParameter(decl):
		return decl.Field("pattern").Or(decl)
	}
	return decl.Field("name").Or(decl.Field("key")).Or(decl)
}

// unquote returns a name's or a string's text without its quotes.
func unquote(n cst.Node) string {
	if text := n.Text(); is(n, "string", "template_string") && len(text) >= 2 {
		return text[1 : len(text)-1]
	}
	return n.Text()
}

// unwrap looks through what does not change a value.
func unwrap(n cst.Node) cst.Node {
	for {
		switch n.Kind() {
		case "parenthesized_expression", "sequence_expression":
			n = n.Last()
		case "non_null_expression", "satisfies_expression":
			n = n.First()
		case "assignment_expression":
			n = n.Field("right")
		default:
			return n
		}
	}
}
