package answer

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/search"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem"
)

// followReexports names the packages that declare what the question is about.
func (g *gathering) followReexports(places []place) ([]place, error) {
	const subject, most = 0.4, 2
	for _, name := range g.results.Names {
		meant := name.Certain || name.Share >= subject || name.Qualifier != "" || len(g.results.Names) <= most
		if !meant || len(g.findings.Foreign) == most || g.results.Intent == search.PastedError {
			continue
		}
		found, ok, err := g.Reexported(name.Text)
		if err != nil {
			return nil, err
		}
		if from := ecosystem.PackageOf(g.source.Ecosystem, found.Package); ok && from != "" {
			g.findings.Foreign = text.AppendDistinct(g.findings.Foreign, Foreign{from, name.Text})
			g.note("%s is declared in the package %s; %s passes it on.", code(name.Text), code(from), g.label())
			places = insert(places, 0, place{Hit: found.Hit, because: "re-exports " + code(name.Text)})
		}
	}
	g.findTypes()
	return places, nil
}

// followFacade names the package behind one that declares nothing on the subject,
// and passes on all the names of another.
func (g *gathering) followFacade() error {
	declares := func(h search.Hit) bool { return h.Role == search.Code && h.Kind != "" && h.Kind != model.Module }
	if len(g.findings.Foreign) > 0 || slices.ContainsFunc(g.results.Hits, declares) {
		return nil
	}
	packages, err := g.passedOn()
	if len(packages) > 0 {
		g.findings.Foreign = append(g.findings.Foreign, Foreign{Package: packages[0]})
		g.note("%s passes on all the names of %s.", g.label(), code(packages[0]))
	}
	return err
}

// passedOn lists the other packages all of whose names the source exports.
func (g *gathering) passedOn() ([]string, error) {
	paths, err := g.WholeReexports()
	var packages []string
	for _, path := range paths {
		if from := ecosystem.PackageOf(g.source.Ecosystem, path); from != "" && from != g.source.Package {
			packages = text.AppendDistinct(packages, from)
		}
	}
	return packages, err
}

// findTypes points a question about the types of a package that ships none
// to the package that by convention holds them.
func (g *gathering) findTypes() {
	question := strings.ToLower(g.question)
	phrases := []string{"the type of", "what type ", "type definition", "type declaration", "type parameter", "interface", "generic"}
	for _, language := range lang.All() {
		phrases = append(phrases, language.Style.WordsForTypes...)
	}
	aboutTypes := slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(question, phrase) })
	types := ecosystem.Types(g.source.Ecosystem, g.source.Package)
	if types == "" || !aboutTypes {
		return
	}
	if g.HasTypes() {
		return
	}
	g.findings.Foreign = append(g.findings.Foreign, Foreign{Package: types})
	g.note("No type declarations were found in %s. If it has any, they are in %s, which is versioned apart from it.", g.label(), code(types))
}
