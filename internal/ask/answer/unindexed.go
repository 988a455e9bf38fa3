package answer

import (
	"context"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/search"
)

// A textMatch is a place that a text search found where the index does not reach.
type textMatch struct {
	place
	// leads says that it is what the question is about.
	leads bool
}

// addTextMatches keeps the best lines that hold a name. A piece of a minified line
// is hard to read, so it is cited only for the question's subject, and only once.
func (g *gathering) addTextMatches(hits []search.Hit, name string, leads bool) {
	const most = 2
	for i, h := range hits[:min(most, len(hits))] {
		if h.Column == 0 || leads && i == 0 {
			g.textMatches = append(g.textMatches, textMatch{place{Hit: h, because: "a text search found " + code(name)}, leads})
		}
	}
}

// grepMessage looks for a pasted message that no indexed line holds.
func (g *gathering) grepMessage(ctx context.Context, places []place) (err error) {
	mayBeMessage := g.results.Intent == search.PastedError || g.results.Intent == search.Topic && g.isWeak()
	if !mayBeMessage || slices.ContainsFunc(places, func(p place) bool { return p.HoldsMessage }) {
		return nil
	}
	g.message, err = g.GrepMessage(ctx, g.question)
	if hits := g.message.Hits; len(hits) > 0 && (hits[0].Column == 0 || len(places) == 0) {
		g.textMatches = append(g.textMatches, textMatch{place{Hit: hits[0]}, true})
	}
	return err
}

// grepUnknown looks for the words that the index lacks, if the answer is so weak
// that a note would name them. It keeps those that are found nowhere.
func (g *gathering) grepUnknown(ctx context.Context, places []place) error {
	if len(g.unindexed) > 0 || len(g.textMatches) > 0 || !g.isWeak() {
		return nil
	}
	for _, word := range g.results.Unknown[:min(len(g.results.Unknown), mostUnindexed)] {
		found, err := g.GrepName(ctx, word, g.question, true)
		if err != nil {
			return err
		}
		if len(found.Hits) == 0 {
			g.unknown = append(g.unknown, word)
		}
		g.addTextMatches(found.Hits, word, len(places) == 0 && len(g.results.Unknown) == 1)
	}
	return nil
}

// insertTextMatches puts them first if they lead, and else after the first places.
func (g *gathering) insertTextMatches(places []place) ([]place, error) {
	first := 0
	for _, m := range g.textMatches {
		lines, err := g.Lines(m.File)
		if err != nil {
			return nil, err
		}
		if m.Focus > len(lines) {
			continue
		}
		if m.Column == 0 {
			m.StartLine, m.EndLine = blockAround(lines, m.Focus)
		}
		if m.leads {
			places, first = insert(places, first, m.place), first+1
		} else {
			places = insert(places, fairShares, m.place)
		}
	}
	return places, nil
}

// blockAround returns a line with the comment above it and the lines indented under it.
func blockAround(lines []string, line int) (start, end int) {
	depth := text.Indent(lines[line-1])
	for start = line; start > max(line-shortLines, 1) && text.IsComment(lines[start-2]); {
		start--
	}
	for end = line; end < min(line+shortLines, len(lines)) && text.Indent(lines[end]) > depth; {
		end++
	}
	if end > line && end < len(lines) && strings.Trim(lines[end], " \t}]),;") == "" {
		end++
	}
	return start, end
}
