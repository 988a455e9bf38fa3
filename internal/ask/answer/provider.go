package answer

import (
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/search"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem"
)

// findProviders names the dependencies that the unfound names may come from, and
// asks for the likeliest as a further source.
func (g *gathering) findProviders(places []place) ([]place, error) {
	const worthFetching = 0.2 // of the question
	for i := range g.findings.unfound {
		u := &g.findings.unfound[i]
		if u.isSettled {
			continue
		}
		passedOn, err := g.passedOn()
		if err != nil {
			return nil, err
		}
		for _, from := range passedOn {
			g.findings.Foreign = text.AppendDistinct(g.findings.Foreign, Foreign{from, u.Text})
		}
		delegates, err := g.delegatesFor(*u, places)
		if err != nil {
			return nil, err
		}
		if len(passedOn) == 0 && len(delegates) > 0 && u.Share >= worthFetching {
			g.findings.Guesses = text.AppendDistinct(g.findings.Guesses, delegates[0])
		}
		u.providers = text.AppendDistinct(passedOn, delegates[:min(len(delegates), 3)]...)
	}
	return places, nil
}

// delegatesFor lists the dependencies that the declarations asked about extend or
// call: parents first, then those that the question or a mention of the name speaks of.
func (g *gathering) delegatesFor(u unfound, places []place) ([]string, error) {
	owners, err := g.ownersOf(u, places)
	if err != nil || g.opts.DependsOn == nil {
		return nil, err
	}
	said := g.question
	for _, h := range u.mentions {
		lines, err := g.Lines(h.File)
		if err != nil {
			return nil, err
		}
		said += "\n" + strings.Join(lines[h.StartLine-1:h.EndLine], "\n")
	}
	var parents, named, others []string
	for _, owner := range owners {
		delegates, err := g.Delegates(owner)
		if err != nil {
			return nil, err
		}
		for _, d := range delegates {
			switch from := g.dependencyOf(d.From); {
			case from == "":
			case d.Inherits:
				parents = append(parents, from)
			case search.HasWord(said, path.Base(from)):
				named = append(named, from)
			default:
				others = append(others, from)
			}
		}
	}
	return text.AppendDistinct([]string(nil), slices.Concat(parents, named, others)...), nil
}

// ownersOf returns the declarations of which a name may be a member or an option.
func (g *gathering) ownersOf(u unfound, places []place) (owners []search.Hit, err error) {
	const most = 3
	if u.Qualifier != "" {
		if owners, err = g.Declarations(u.Qualifier); err != nil {
			return nil, err
		}
		owners = slices.DeleteFunc(owners, func(h search.Hit) bool { return h.Name() != u.Qualifier })
	}
	for _, p := range places[:min(fairShares, len(places))] {
		if p.Role == search.Code && search.HasWord(g.question, p.Name()) {
			owners = append(owners, p.Hit)
		}
	}
	return owners[:min(most, len(owners))], nil
}

// dependencyOf returns the declared dependency that an import path leads into, or "".
func (g *gathering) dependencyOf(from string) string {
	kind := g.source.Ecosystem
	for name := ecosystem.PackageOf(kind, from); name != "" && name != g.source.Package; name, kind = ecosystem.Parent(kind, name) {
		if g.opts.DependsOn(name) {
			return name
		}
	}
	return ""
}
