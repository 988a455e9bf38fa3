package graph

import (
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// ImportLine returns the line of code by which users of its package import a
// declaration or, for a member, its type. It is empty if that is not public.
func (g *Graph) ImportLine(site model.Site) string {
	if site.Source == nil || site.Line == 0 || !lang.NameOf(site.File).IsCode() {
		return ""
	}
	line, _ := g.Of(site.Source).Checker(lang.Of(site.File).Language).ImportLine(g.ctx, site) // the error is the context's
	return line
}
