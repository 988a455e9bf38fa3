package main

import (
	"context"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// goToolchain has the go command on the PATH choose the modules and files of a
// build, tests included. Files for other platforms get no references.
type goToolchain struct{}

func (goToolchain) References(ctx context.Context, project *model.Source, _ []string) (found []reference, _ error) {
	roots, err := packages.Load(&packages.Config{Context: ctx, Dir: project.Dir, Tests: true, Mode: packages.LoadAllSyntax | packages.NeedModule}, "./...")
	if err != nil {
		return nil, err
	}
	standard := map[*types.Package]bool{}
	for pkg := range packages.Postorder(roots) {
		standard[pkg.Types] = pkg.Module == nil
	}
	byPlace := map[place]reference{} // a package is loaded again with its tests
	for _, pkg := range roots {
		for name, object := range pkg.TypesInfo.Uses {
			if isLocalToGo(object, pkg) {
				continue
			}
			at, declared := pkg.Fset.Position(name.Pos()), pkg.Fset.Position(object.Pos())
			r := reference{
				Name: name.Name, At: place{disk.Rel(project.Dir, at.Filename), at.Line, at.Column},
				Declarations: []place{{declared.Filename, declared.Line, declared.Column}}, Standard: standard[object.Pkg()],
			}
			byPlace[r.At] = r
		}
	}
	return slices.SortedFunc(maps.Values(byPlace), func(a, b reference) int { return strings.Compare(a.At.String(), b.At.String()) }), nil
}

// isLocalToGo reports what is built in, or is declared in a function or for one file.
func isLocalToGo(object types.Object, user *packages.Package) bool {
	if object.Pkg() == nil || !object.Pos().IsValid() {
		return true
	}
	if object.Parent() != nil {
		return object.Parent() != object.Pkg().Scope()
	}
	// Fields, methods and labels are in no scope.
	return slices.ContainsFunc(user.Syntax, func(file *ast.File) bool {
		return slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
			function, ok := decl.(*ast.FuncDecl)
			return ok && function.Body != nil && function.Body.Pos() < object.Pos() && object.Pos() < function.End()
		})
	})
}
