package gotypes

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/limit"
)

type importer func(importPath string) *types.Package

func (i importer) Import(importPath string) (*types.Package, error) { return i(importPath), nil }

// load returns an imported package, or nil if it cannot be had.
func (b *build) load(ctx context.Context, importPath string) *types.Package {
	if importPath == "unsafe" {
		return types.Unsafe
	}
	if dir := b.ownDir(importPath); dir != "" {
		if len(b.folder(dir).library) == 0 {
			return nil
		}
		return b.packageIn(ctx, dir)
	}
	pkg, seen := b.outside[importPath]
	if seen {
		return pkg
	}
	b.outside[importPath] = nil
	if files := b.readOutside(b.outsideDir(importPath, b.roots)); len(files) > 0 {
		pkg = b.check(ctx, importPath, files, nil)
	}
	if b.outside[importPath] = pkg; ctx.Err() != nil {
		delete(b.outside, importPath)
	}
	return pkg
}

func (b *build) readOutside(dir string) []*file {
	entries, _ := os.ReadDir(dir) // an absent folder is a missing import
	var files []*file
	for _, entry := range entries {
		name := entry.Name()
		if !entry.Type().IsRegular() || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || !b.platform.builds(name, []byte("package p")) {
			continue
		}
		if info, err := entry.Info(); err != nil || info.Size() > limit.ParsedFileBytes {
			continue
		}
		if content, err := os.ReadFile(filepath.Join(dir, name)); err == nil && b.platform.builds(name, content) {
			files = append(files, withoutBodies(b.parse(name, content, 0)))
		}
	}
	return files
}

// withoutBodies frees most of a dependency's syntax tree.
func withoutBodies(f *file) *file {
	for _, decl := range f.syntax.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && function.Body != nil {
			function.Body.List = nil
		}
	}
	return f
}

// stub stands in for a missing import. Each name that files take from it is an
// opaque type, so that signatures that mention one still compare and print.
func (b *build) stub(importPath string, files []*file) *types.Package {
	pkg := b.stubs[importPath]
	if pkg == nil {
		pkg = types.NewPackage(importPath, PackageName(importPath))
		pkg.MarkComplete()
		b.stubs[importPath] = pkg
	}
	for _, f := range files {
		imports := f.imports()
		if !slices.Contains(slices.Collect(maps.Values(imports)), importPath) {
			continue
		}
		for n := range ast.Preorder(f.syntax) {
			selector, ok := n.(*ast.SelectorExpr)
			if !ok || pkg.Scope().Lookup(selector.Sel.Name) != nil {
				continue
			}
			if qualifier, ok := selector.X.(*ast.Ident); ok && imports[qualifier.Name] == importPath {
				name := types.NewTypeName(token.NoPos, pkg, selector.Sel.Name, nil)
				types.NewNamed(name, types.NewInterfaceType(nil, nil).Complete(), nil)
				pkg.Scope().Insert(name)
			}
		}
	}
	return pkg
}
