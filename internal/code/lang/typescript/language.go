// Package typescript reads TypeScript and JavaScript, whose files import each other.
package typescript

import (
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/lang/spec"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/solver"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
	"github.com/searchdocs/searchdocs/internal/source/files/classify"
)

// Language describes it to the registry.
func Language() *spec.Language {
	return &spec.Language{
		Name: "typescript", Ecosystem: searchdocs.NPM,
		Rules: nameRules(),
		Dialects: []spec.Dialect{
			{Name: model.TypeScript, Extensions: []string{".ts", ".mts", ".cts"}, Extract: walkTypeScript},
			{Name: model.TSX, Extensions: []string{".tsx"}, Extract: walkTSX},
			{Name: model.JavaScript, Extensions: []string{".js", ".mjs", ".cjs", ".jsx"}, Extract: walkJavaScript, OftenMinified: true},
		},
		Liveness:      spec.Liveness{Spared: isGlobal, Unpublished: unpublished},
		WithoutBuilds: solver.WithoutBuilds,
		Checker:       func(source *model.Source) model.Checker { return solver.New(source) },
		Files: classify.Conventions{
			Tests:     []string{"*.test-d.*", "*.bench.*", "*.cy.*", "*.e2e.*", "*-spec.*", "*-test.*", "?*Test.*", "?*Tests.*"},
			Examples:  []string{"*.stories.*"},
			Generated: []string{"*.tsbuildinfo", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml"},
		},
		Server: server(),
		Style:  style(),
	}
}

// isGlobal knows the declarations that may merge with one made elsewhere.
func isGlobal(f *resolve.File, _ int) bool {
	return strings.HasSuffix(f.Path, ".d.ts") && len(f.Imports)+len(f.Exports) == 0
}
