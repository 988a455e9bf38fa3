package gotypes

import (
	"bytes"
	"go/ast"
	gobuild "go/build"
	"go/parser"
	"go/token"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// file is a parsed Go file. One with syntax errors holds what could be read.
type file struct {
	source  *model.Source
	path    string
	content []byte
	syntax  *ast.File
	token   *token.File
	decls   []*declaration
	damaged bool
}

// file returns a file of the source.
func (c *Checker) file(name string) *file {
	if c.files[name] == nil {
		f := c.parse(c.source, name, c.source.Read(name), parser.ParseComments)
		c.files[name] = f
	}
	return c.files[name]
}

func (c *Checker) parse(source *model.Source, name string, content []byte, mode parser.Mode) *file {
	base := c.fset.Base()
	if content == nil {
		content = []byte{} // or the parser would open the name
	}
	parsed, err := parser.ParseFile(c.fset, name, content, mode|parser.SkipObjectResolution|parser.AllErrors)
	f := &file{source: source, path: name, content: content, syntax: parsed, token: c.fset.File(token.Pos(base)), damaged: err != nil}
	c.byToken[f.token] = f
	return f
}

// fileAt returns the source's file that holds pos, and nil for any other.
func (c *Checker) fileAt(pos token.Pos) *file {
	if f := c.anyFileAt(pos); f != nil && f.source == c.source {
		return f
	}
	return nil
}

// anyFileAt returns the file that holds pos, in the source or a dependency, or nil.
func (c *Checker) anyFileAt(pos token.Pos) *file { return c.byToken[c.fset.File(pos)] }

func (f *file) site(name token.Pos) model.Site {
	at := f.location(name, name)
	return model.Site{Source: f.source, File: f.path, Line: at.Line, Column: at.Column}
}

func (f *file) text(from, to token.Pos) string {
	start := f.token.Offset(from)
	return string(f.content[start:max(start, f.token.Offset(to))])
}

func (f *file) code(n ast.Node) string { return model.OneLine(f.text(n.Pos(), n.End())) }

// location ignores //line directives, since it must name lines of this file.
func (f *file) location(name, end token.Pos) model.Span {
	at := f.token.PositionFor(name, false)
	return model.Span{File: f.path, Line: at.Line, Column: at.Column, EndLine: max(at.Line, f.token.PositionFor(end, false).Line)}
}

func (f *file) isTest() bool { return strings.HasSuffix(f.path, "_test.go") }

// isPublic reports whether another module can import the file's declarations.
func (f *file) isPublic() bool {
	return !f.isTest() && f.syntax.Name.Name != "main" && isBuiltDir(path.Dir(f.path)) && !strings.Contains("/"+f.path, "/internal/")
}

// isBuiltDir reports whether the pattern ./... matches dir.
func isBuiltDir(dir string) bool {
	for part := range strings.SplitSeq(dir, "/") {
		if part == "testdata" || part == "vendor" || part != "." && strings.ContainsAny(part[:1], "._") {
			return false
		}
	}
	return true
}

// imports maps the names that the file gives its imports to their paths.
func (f *file) imports() map[string]string {
	paths := map[string]string{}
	for _, spec := range f.syntax.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value) // a broken path names no package
		if spec.Name != nil {
			paths[spec.Name.Name] = importPath
		} else {
			paths[PackageName(importPath)] = importPath
		}
	}
	return paths
}

// platform decides which files of a folder are built.
type platform struct{ os, arch string }

// defaultPlatform is fixed, so that answers are the same on every machine.
func defaultPlatform() platform { return platform{"linux", "amd64"} }

func (f *file) builtFor(p platform) bool { return p.builds(path.Base(f.path), f.content) }

func (p platform) builds(name string, content []byte) bool {
	context := gobuild.Context{
		GOOS: p.os, GOARCH: p.arch, Compiler: "gc", CgoEnabled: true, ReleaseTags: gobuild.Default.ReleaseTags,
		OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil },
	}
	matches, _ := context.MatchFile("", name) // a file with a broken header is left out
	return matches
}

// platform returns the first common platform that builds the file.
func (f *file) platform() platform {
	for _, p := range []platform{defaultPlatform(), {"darwin", "arm64"}, {"windows", "amd64"}, {"js", "wasm"}, {"plan9", "386"}} {
		if f.builtFor(p) {
			return p
		}
	}
	return defaultPlatform()
}
