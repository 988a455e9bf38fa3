package apidiff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/ask/cite"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

// DefaultTokenBudget is the size of a rendering unless [Options] gives another.
const DefaultTokenBudget = 2000

// Options shape a rendering. The zero value works.
type Options struct {
	TokenBudget int
	// Question, if it names identifiers that changed, narrows the rendering to those.
	Question string
}

// item is one bullet, with what it cites.
type item struct {
	markdown string
	evidence []searchdocs.Evidence
}

// section is a heading and its bullets, which are only written if there is room.
type section struct {
	title string
	items []func() item
	// names are those of the items, for listing the ones that found no room.
	names []string
	shown []item
	// cost multiplies what its items spend, so a dear section gets a small share.
	cost, spent int
}

// Render writes a report as Markdown within a token budget, and returns what that
// cites: the new version as source 0, the old as source 1.
func Render(report *Report, before, after Source, opts Options) (string, []searchdocs.Evidence) {
	q := newQuoter(before, after)
	var out strings.Builder
	out.WriteString(summary(report))
	focus, unchanged := focusOf(opts.Question, report)
	if len(focus) > 0 {
		fmt.Fprintf(&out, "Shown here: what concerns %s.\n", code(focus...))
	}
	if len(unchanged) > 0 {
		fmt.Fprintf(&out, "No change to a public declaration named %s was found.\n", code(unchanged...))
	}
	sections := append(q.changeSections(report, focus), q.changelogSection(report.Changelog, slices.Concat(focus, unchanged)))
	room := cmp.Or(opts.TokenBudget, DefaultTokenBudget) - text.Tokens(out.String())
	const listedShare = 4 // one part in four goes to bare names
	room = fill(sections, room-room/listedShare) + room/listedShare
	evidence := []searchdocs.Evidence{}
	for i, s := range sections {
		if len(s.items) == 0 {
			continue
		}
		fmt.Fprintf(&out, "\n## %s (%d)\n\n", s.title, len(s.items))
		for _, it := range s.shown {
			out.WriteString(it.markdown)
			for _, e := range it.evidence {
				if !slices.ContainsFunc(evidence, func(known searchdocs.Evidence) bool { return cite.SpanOf(known) == cite.SpanOf(e) }) {
					evidence = append(evidence, e)
				}
			}
		}
		unfinished := len(slices.DeleteFunc(slices.Clone(sections[i:]), func(s *section) bool { return len(s.shown) == len(s.items) }))
		rest := remainder(s.names[len(s.shown):], room/max(1, unfinished))
		room -= text.Tokens(rest)
		out.WriteString(rest)
	}
	return out.String(), evidence
}

func summary(report *Report) string {
	changes := slices.Concat(report.Removed, report.Changed, report.Added)
	versions := "From " + report.Old.Label() + " to " + report.New.Label()
	if report.uncompared {
		return versions + ", the public API could not be compared.\n"
	}
	if len(changes) == 0 {
		return versions + ", no change to the public API was found.\n"
	}
	names := "names"
	if len(report.Removed) == 1 {
		names = "name"
	}
	breaking := slices.DeleteFunc(changes, func(c Change) bool { return !c.Breaking })
	return fmt.Sprintf("%s, the public API has %d %s removed, %d changed and %d added; %d of these can break code.\n",
		versions, len(report.Removed), names, len(report.Changed), len(report.Added), len(breaking))
}

// fill shares the room among the sections, and returns the room left.
func fill(sections []*section, room int) int {
	const headingTokens = 16 // with the line that counts what was left out
	var open []*section
	for _, s := range sections {
		if len(s.items) > 0 {
			open, room = append(open, s), room-headingTokens
		}
	}
	const tokensPerTurn = 20
	for turn := 0; len(open) > 0; turn++ {
		open = slices.DeleteFunc(open, func(s *section) bool {
			if s.spent > turn*tokensPerTurn {
				return false
			}
			next := s.items[len(s.shown)]()
			if text.Tokens(next.markdown) > room {
				return true
			}
			room -= text.Tokens(next.markdown)
			s.spent += text.Tokens(next.markdown) * s.cost
			s.shown = append(s.shown, next)
			return len(s.shown) == len(s.items)
		})
	}
	return room
}

// remainder lists as many names as fit, and counts the rest.
func remainder(names []string, room int) string {
	if len(names) == 0 {
		return ""
	}
	fit := 0
	for ; fit < len(names) && room >= text.Tokens(names[fit]+"``, "); fit++ {
		room -= text.Tokens(names[fit] + "``, ")
	}
	switch fit {
	case 0:
		return fmt.Sprintf("- %d more not shown\n", len(names))
	case len(names):
		return "- Also: " + code(names...) + "\n"
	}
	return fmt.Sprintf("- Also: %s and %d more\n", code(names[:fit]...), len(names)-fit)
}

func (q *quoter) changeSections(report *Report, focus []string) []*section {
	removed, breaking := &section{title: "Removed", cost: 2}, &section{title: "Breaking changes", cost: 1}
	deprecated, added, other := &section{title: "Deprecated", cost: 2}, &section{title: "Added", cost: 2}, &section{title: "Compatible changes", cost: 5}
	// A member changes once, however many types inherit it.
	seen := map[[2]Span]bool{}
	for _, c := range slices.Concat(report.Removed, report.Changed, report.Added) {
		at := [2]Span{*cmp.Or(c.Old, &Span{}), *cmp.Or(c.New, &Span{})}
		if len(focus) > 0 && !slices.ContainsFunc(focus, func(name string) bool { return concerns(c, name) }) || c.Inherited && seen[at] {
			continue
		}
		seen[at] = true
		into := other
		switch {
		case c.Breaking && c.New == nil:
			into = removed
		case c.Breaking:
			into = breaking
		case c.Old == nil:
			into = added
		case c.Deprecated:
			into = deprecated
		}
		into.items, into.names = append(into.items, func() item { return q.change(c) }), append(into.names, c.Name)
	}
	return []*section{removed, breaking, deprecated, added, other}
}

// code writes each text as a code span, whatever backticks it holds.
func code(texts ...string) string {
	var spans []string
	for _, t := range texts {
		fence, pad := "`", ""
		for strings.Contains(t, fence) {
			fence, pad = fence+"`", " "
		}
		spans = append(spans, fence+pad+t+pad+fence)
	}
	return strings.Join(spans, ", ")
}
