package graph

import (
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// ImportLine returns the line of code by which users import a declaration or, for a
// member, its type. It is empty if that is not public. Where the source is a package
// that re-exports a dependency's declaration, the line names the source.
func (g *Graph) ImportLine(site model.Site) (line string) {
	if site.Source == nil || site.Line == 0 || !lang.NameOf(site.File).IsCode() {
		return ""
	}
	language := lang.Of(site.File).Language
	if site.Source != g.Source() && g.Source().Package.Name != "" {
		line, _ = g.Checker(language).ImportLine(g.ctx, site) // the error is the context's
	}
	if line == "" {
		line, _ = g.Of(site.Source).Checker(language).ImportLine(g.ctx, site)
	}
	return line
}
