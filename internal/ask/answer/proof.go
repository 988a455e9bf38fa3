package answer

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/graph"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/query"
	"github.com/searchdocs/searchdocs/internal/search"
)

// mostResolved bounds the names of one question that the code model is asked about.
const mostResolved = 3

// resolveNames asks the code model about the names that the search did not find
// declared where the question puts them. It alone can prove that one is missing, or
// that a dependency declares it.
func (g *gathering) resolveNames(ctx context.Context, places []place) error {
	doubtful, err := g.doubtfulNames(places)
	if err != nil || len(doubtful) == 0 {
		return err
	}
	return g.code.Graph(ctx, func(code *graph.Graph) error {
		for _, name := range doubtful[:min(mostResolved, len(doubtful))] {
			g.resolveName(ctx, code, name)
		}
		return nil
	})
}

// A dottedName is a name of the question, with the owner that it is said to have, if any.
type dottedName struct{ owner, name string }

func (d dottedName) String() string { return strings.TrimPrefix(d.owner+"."+d.name, ".") }

// doubtfulNames returns each Owner.member whose owner the source declares without
// that member, and then the names that were found nowhere.
func (g *gathering) doubtfulNames(places []place) (names []dottedName, _ error) {
	if g.results.Intent == search.PastedError || len(places) > 0 && places[0].Message {
		return nil, nil // the names are the user's own values
	}
	for _, name := range g.asked {
		if name.Qualifier == "" {
			continue
		}
		owners, err := g.Declarations(name.Qualifier)
		if err != nil {
			return nil, err
		}
		members, err := g.Declarations(name.Text)
		if err != nil {
			return nil, err
		}
		dotted := dottedName{name.Qualifier, name.Text}
		isPackage := name.Qualifier == path.Base(g.source.Package)
		isOwner := isPackage || slices.ContainsFunc(owners, func(h search.Hit) bool { return h.Symbol == name.Qualifier && h.Marks.Has(search.Public) })
		isDeclared := slices.ContainsFunc(members, func(h search.Hit) bool { return h.Symbol == dotted.String() || isPackage && h.Symbol == name.Text })
		if !isDeclared && (isOwner || len(owners) == 0 && g.IsExported(name.Qualifier)) {
			names = text.AppendDistinct(names, dotted)
		}
	}
	for _, u := range g.findings.unfound {
		if u.Qualifier == "" {
			names = text.AppendDistinct(names, dottedName{name: u.Text})
		}
	}
	return names, nil
}

func (g *gathering) resolveName(ctx context.Context, source *graph.Graph, name dottedName) {
	resolution := query.Resolve(ctx, source, name.String())
	at := slices.IndexFunc(g.findings.unfound, func(u unfound) bool { return u.Text == name.name })
	proof := query.Proof(ctx, source, name.String(), resolution)
	switch {
	case resolution.Found() && resolution.Sites[0].Source != source.Source():
		site := resolution.Sites[0]
		g.findings.Foreign = text.AppendDistinct(g.findings.Foreign, Foreign{site.Source.Package.Name, name.name})
		g.noteDeclaredIn(name.String(), site)
	case proof != "":
		g.noteMissing(name.String(), proof, at)
	case at < 0:
		return
	default:
		g.findings.unfound[at].notExported = resolution.Missing && name.owner == ""
		if resolution.Owner.Source != nil && name.owner != "" {
			g.findings.unfound[at].doubt = resolution.Unknown
		}
		return
	}
	if at >= 0 {
		g.findings.unfound[at].isSettled = true
	}
}

// addImportLine says how to import the first public declaration among the places.
func (g *gathering) addImportLine(places []place) ([]place, error) {
	const inSight = 3
	for i, p := range places[:min(inSight, len(places))] {
		if p.Role != search.Code || p.Message || !p.Marks.Has(search.Public) {
			continue
		}
		if s := g.Declaration(p.Hit); s.Name != "" {
			outline := g.Outline(model.PackageOf(g.source))
			places[i].importLine = outline.ImportLine(model.Site{Source: outline.Source(), File: p.File, Line: s.Line, Column: s.Column})
			break
		}
	}
	return places, nil
}
