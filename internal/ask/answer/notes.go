package answer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/search"
)

// The confidence below which the best hit is chance, and below which it is a guess.
const (
	hopeless = 0.12
	doubtful = 0.3
	// fair is doubtful too, if the source lacks a word of the question altogether.
	fair = 0.45
)

const (
	nothingFound = "Nothing relevant was found in "
	littleFound  = "Nothing matches the question closely in "
)

func isAboutRelevance(note string) bool {
	return strings.HasPrefix(note, nothingFound) || strings.HasPrefix(note, littleFound)
}

func (g *gathering) label() string { return plain(cmp.Or(g.source.Label(), "this source")) }

func (g *gathering) note(format string, args ...any) {
	g.findings.Notes = append(g.findings.Notes, fmt.Sprintf(format, args...))
}

func (g *gathering) noteRelevance() {
	// The words of a story are often the asker's own, and no sign of a missing feature.
	tellsStory := g.results.Intent == search.HowTo || g.results.Intent == search.Why
	switch {
	case len(g.findings.Notes) > 0:
	case len(g.findings.Evidence) == 0:
		g.note("%s%s. Try the words that its code would use, or a name from its API.", nothingFound, g.label())
	case len(g.results.Unknown) > 0 && (g.confidence() < doubtful || g.confidence() < fair && !tellsStory):
		unknown := g.results.Unknown[:min(len(g.results.Unknown), 3)]
		g.note("%s%s, which never mentions “%s”. These places are the nearest.", littleFound, g.label(), strings.Join(unknown, "” or “"))
	case g.confidence() < doubtful:
		g.note("%s%s, so it may have no such feature, or another word for it. These places are the nearest.", littleFound, g.label())
	}
}

// noteMinified says that a published package has no code to read. The originals
// that its source maps may hold are no files of the package, and cannot be cited.
func (g *gathering) noteMinified() {
	published := g.source.Origin == searchdocs.OriginRegistry || g.source.Origin == searchdocs.OriginInstalled
	if published && g.source.Ecosystem == searchdocs.NPM && g.OnlyMinified() {
		g.note("%s ships its code only minified, so its types and docs alone were searched. To read its repository, choose the source `git`.", g.label())
	}
}

// checkNames says which of the question's identifiers the code of this version
// lacks. If the question is about nothing else, only what mentions them is kept.
func (g *gathering) checkNames(places []place) ([]place, error) {
	const most = 3
	if g.results.Intent == search.PastedError || len(places) > 0 && places[0].Message {
		return places, nil // the names are the user's own values
	}
	for _, name := range g.results.Names {
		// A bare word may be a topic of the docs, and is a name only if nothing holds it.
		isName := name.Certain || g.results.Intent == search.Symbol && (name.Qualifier != "" || len(places) == 0)
		if !isName || len(g.findings.Notes) == most {
			continue
		}
		exists, err := g.InCode(name.Text)
		if err != nil {
			return nil, err
		}
		if exists {
			continue
		}
		if places, err = g.missing(name, places); err != nil {
			return nil, err
		}
	}
	return places, nil
}

func (g *gathering) missing(name search.Name, places []place) ([]place, error) {
	const mostMentions, subject = 3, 0.5
	mentions, err := g.Mentions(name.Text)
	if err != nil {
		return nil, err
	}
	note := fmt.Sprintf("%s does not exist in the code of %s.", code(name.Text), g.label())
	mentions = slices.DeleteFunc(mentions, func(h search.Hit) bool { return h.Role == search.Test })
	if len(mentions) > 0 {
		note += " Only its docs or comments mention it, and they may describe another version or another package."
	}
	if near := g.NearestNames(name.Text); len(near) > 0 {
		for i := range near {
			near[i] = code(near[i])
		}
		note += " Similar names: " + strings.Join(near, ", ") + "."
	}
	packages, err := g.passedOn()
	if err != nil {
		return nil, err
	}
	for _, from := range packages {
		g.findings.Foreign = text.AppendDistinct(g.findings.Foreign, Foreign{from, name.Text})
		note += fmt.Sprintf(" It may come from %s, all of whose names are passed on.", code(from))
	}
	g.note("%s", note)
	// In a tale of the asker's own program, the name may be the asker's too.
	ownStory := (g.results.Intent == search.HowTo || g.results.Intent == search.Why) && len(g.results.Names) > 2
	if name.Share < subject || ownStory {
		return places, nil
	}
	places = nil
	// A changelog says what became of the name, and lists its newest entry first.
	order := func(h search.Hit) int {
		if h.Role == search.Changelog {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(mentions, func(a, b search.Hit) int { return order(a) - order(b) })
	for _, h := range mentions[:min(mostMentions, len(mentions))] {
		places = append(places, place{h, "mentions " + code(name.Text)})
	}
	return places, nil
}
