// Package typescript reads TypeScript and JavaScript, whose files import each other.
package typescript

import (
	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/lang/spec"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/solver"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Language describes it to the registry.
func Language() *spec.Language {
	return &spec.Language{
		Name: "typescript", Ecosystem: searchdocs.NPM,
		Dialects: []spec.Dialect{
			{Name: model.TypeScript, Extensions: []string{".ts", ".mts", ".cts"}, Extract: walkTypeScript},
			{Name: model.TSX, Extensions: []string{".tsx"}, Extract: walkTSX},
			{Name: model.JavaScript, Extensions: []string{".js", ".mjs", ".cjs", ".jsx"}, Extract: walkJavaScript, OftenMinified: true},
		},
		Checker: func(source *model.Source) model.Checker { return solver.New(source) },
	}
}
