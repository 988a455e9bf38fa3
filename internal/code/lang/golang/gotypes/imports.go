package gotypes

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

type importer func(importPath string) *types.Package

func (i importer) Import(importPath string) (*types.Package, error) { return i(importPath), nil }

// load returns a package that a file imports, or nil if it cannot be had.
func (b *build) load(ctx context.Context, importPath string, importer *file) *types.Package {
	if importPath == "unsafe" {
		return types.Unsafe
	}
	dir, pkg := b.ownDir(importPath), b.outside[importPath]
	if dir == "" && pkg == nil {
		pkg = b.open(ctx, importPath, importer)
	}
	if dir == "" && pkg.source == b.source {
		dir = pkg.dir
	}
	switch {
	case dir == "":
		return pkg.types
	case len(b.folder(dir).library) == 0:
		return nil
	}
	return b.packageIn(ctx, dir)
}

// dependency is an imported package that is not found by the source's own go.mod files.
type dependency struct {
	source *model.Source
	dir    string
	files  []*file
	// types is nil while it is being checked, and if it cannot be had; then failure says why.
	types   *types.Package
	failure error
}

func (b *build) open(ctx context.Context, importPath string, importer *file) *dependency {
	pkg := &dependency{}
	b.outside[importPath] = pkg
	// What only a dependency imports is seldom worth a download.
	wanted := model.Wanted{Ecosystem: searchdocs.Go, Import: importPath, File: importer.path, InstalledOnly: !b.fetches || importer.source != b.source}
	var providers []model.Provider
	if providers, pkg.failure = importer.source.Open(ctx, wanted); pkg.failure == nil {
		pkg.source, pkg.dir = providers[0].Source, path.Clean(providers[0].Subpath)
	}
	if pkg.source != nil && pkg.source != b.source {
		if pkg.files = b.readDependency(pkg.source, pkg.dir); len(pkg.files) > 0 {
			pkg.types = b.check(ctx, importPath, pkg.files, nil)
		}
	}
	if ctx.Err() != nil {
		delete(b.outside, importPath)
	}
	return pkg
}

func (b *build) readDependency(source *model.Source, dir string) (files []*file) {
	for _, name := range goFilesIn(source, dir) {
		if strings.HasSuffix(name, "_test.go") || !b.platform.builds(path.Base(name), []byte("package p")) {
			continue
		}
		if content := source.Read(name); b.platform.builds(path.Base(name), content) {
			files = append(files, withoutBodies(b.parse(source, name, content, 0)))
		}
	}
	return files
}

func goFilesIn(source *model.Source, dir string) (names []string) {
	for _, name := range source.Under(dir) {
		if path.Dir(name) == dir && path.Ext(name) == ".go" {
			names = append(names, name)
		}
	}
	return names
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
