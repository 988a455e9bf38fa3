package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/source/files/classify"
)

// maxConstantDepth bounds a chain of constants that are made of each other.
const maxConstantDepth = 8

// Endpoints returns the HTTP routes of a file, given its facts. Constants in their
// paths are resolved, in any file. A framework stays empty only if no import tells it.
func (g *Graph) Endpoints(file string, facts *model.File) []model.Endpoint {
	constants := map[model.Position]string{}
	for _, name := range facts.RouteNames {
		if value, ok := g.stringAt(file, name, maxConstantDepth); ok {
			constants[name] = value
		}
	}
	if len(constants) > 0 {
		facts = lang.ParseWith(g.ctx, file, g.Source().Read(file), constants)
	}
	routes := slices.Clone(facts.Endpoints)
	framework := sync.OnceValue(func() string { return g.frameworkNear(file) })
	for i := range routes {
		if routes[i].Framework == "" {
			routes[i].Framework = framework()
		}
	}
	if byPlace := lang.Of(file).Language.FileRoutes; byPlace != nil {
		routes = append(routes, byPlace(g.Source(), file, facts)...)
	}
	return routes
}

// stringAt returns the value of the constant that is named at a position.
func (g *Graph) stringAt(file string, at model.Position, depth int) (string, bool) {
	uses := g.Uses(file, nil)
	i, found := slices.BinarySearchFunc(uses, at, func(u Use, at model.Position) int { return cmp.Or(u.Line-at.Line, u.Column-at.Column) })
	if !found || len(uses[i].Sites) != 1 || depth == 0 {
		return "", false
	}
	site := uses[i].Sites[0]
	pieces := g.SymbolAt(site).Value
	var value strings.Builder
	for _, piece := range pieces {
		text, ok := piece.Text, true
		if piece.IsCode {
			text, ok = g.Of(site.Source).stringAt(site.File, piece.Name, depth-1)
		}
		if value.WriteString(text); !ok || value.Len() > model.MaxExprBytes {
			return "", false
		}
	}
	return value.String(), len(pieces) > 0
}

// frameworkNear names the framework of a file that is handed its router: the only one
// that is imported by the files which it imports, or else by any file of its language.
func (g *Graph) frameworkNear(file string) string {
	var imported []string
	for _, edge := range g.FileEdges(file, model.Imports) {
		if edge.To.Source == g.Source() && g.Source().Has(edge.To.File) {
			imported = append(imported, edge.To.File)
		}
	}
	for _, files := range [][]string{imported, slices.DeleteFunc(lang.FilesOf(g.Source(), lang.In(g.Source(), file).Language), classify.IsAuxiliary)} {
		names := map[string]bool{}
		for _, f := range g.Files(files) {
			names[f.Framework] = true
		}
		if delete(names, ""); len(names) == 1 {
			return slices.Collect(maps.Keys(names))[0]
		}
	}
	return ""
}
