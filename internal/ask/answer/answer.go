// Package answer answers a question from a source with no model.
//
// [Gather] finds the few places that settle the question and says what it could
// not find. [Render] arranges any such evidence as Markdown. They are apart so
// that findings can be saved, merged across sources, or supplied by a host.
package answer

import (
	"cmp"
	"slices"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

// DefaultTokenBudget is about five places, each with its doc comment.
const DefaultTokenBudget = 2000

// Options shape an answer. The zero value works.
type Options struct {
	// TokenBudget bounds the size of the evidence.
	TokenBudget int
	// Explain adds to each Relevance how the span's score came about.
	Explain bool
	// Source is the index that the evidence carries.
	Source int
	// AskedOf is the package that the question was put to. A further source is
	// searched without that name, which there would only find mentions of it.
	AskedOf string
	// DependsOn, if set, reports whether the source declares a package as a dependency.
	DependsOn func(name string) bool
}

func (o Options) budget() int { return cmp.Or(max(o.TokenBudget, 0), DefaultTokenBudget) }

// Findings are what one or more sources say to a question.
type Findings struct {
	// Evidence is best first. Each Relevance is plain text but for `code`.
	Evidence []searchdocs.Evidence `json:"evidence"`
	// Notes are what the reader must know first, such as a name that was not found.
	Notes []string `json:"notes,omitempty"`
	// Foreign lists other packages that hold the answer.
	Foreign []Foreign `json:"foreign,omitempty"`
	// Guesses are dependencies that may hold a name that was not found.
	Guesses []string `json:"guesses,omitempty"`
	// Warnings say what kept the search from doing its best.
	Warnings []string `json:"warnings,omitempty"`

	source searchdocs.Metadata
	// holds are the question's names that the source's code has.
	holds []string
	// unfound are those that it was searched for in vain. The first notes are theirs.
	unfound []unfound
}

// Foreign is a package, of the same ecosystem, that holds part of the answer.
type Foreign struct {
	Package string `json:"package"`
	// Name is what the source re-exports from it. It is empty if the question names
	// nothing, and for a package of type declarations.
	Name string `json:"name,omitempty"`
}

// Merge joins the findings of several sources, in the order of the sources,
// within one budget. Their evidence takes turns, and a source that another named
// as holding the answer goes first. Only the first source's notes are kept, since
// the question was about it.
func Merge(all []Findings, opts Options) Findings {
	merged := Findings{Evidence: []searchdocs.Evidence{}}
	longest := 0
	all, provided := slices.Clone(all), false
	if len(all) > 0 {
		merged.Notes, provided = settle(all[0], all[1:])
	}
	for _, f := range all {
		merged.Foreign = text.AppendDistinct(merged.Foreign, f.Foreign...)
		merged.Warnings = text.AppendDistinct(merged.Warnings, f.Warnings...)
		longest = max(longest, len(f.Evidence))
	}
	if len(all) > 1 && slices.ContainsFunc(all[1:], func(f Findings) bool { return len(f.Evidence) > 0 }) {
		merged.Notes = slices.DeleteFunc(merged.Notes, isAboutRelevance)
		if len(all[0].Foreign) > 0 || provided {
			all = append(slices.Clone(all[1:]), all[0])
		}
	}
	left := opts.budget()
	for rank := range longest {
		for _, f := range all {
			if rank >= len(f.Evidence) {
				continue
			}
			e := f.Evidence[rank]
			repeats := slices.ContainsFunc(merged.Evidence, func(have searchdocs.Evidence) bool { return have.Excerpt == e.Excerpt })
			if !repeats && (cost(e) <= left || len(merged.Evidence) == 0) {
				merged.Evidence, left = append(merged.Evidence, e), left-cost(e)
			}
		}
	}
	return merged
}

// settle returns the first source's notes, corrected by what the further sources
// hold, and whether one has a name that the first lacks. It drops the evidence of
// a source that was a wrong guess.
func settle(first Findings, further []Findings) (notes []string, provided bool) {
	notes = slices.Clone(first.Notes)
	providers := map[string]bool{}
	for i, u := range first.unfound {
		var searched []string
		holder := ""
		for _, f := range further {
			if f.source.Package == first.source.Package {
				continue // its docs, or another of its folders
			}
			if searched = append(searched, plain(f.source.Label())); slices.Contains(f.holds, u.Text) {
				holder, providers[f.source.Package] = cmp.Or(holder, plain(f.source.Label())), true
			}
		}
		if notes[i] = u.note(searched); holder != "" {
			notes[i] = u.noteFoundIn(holder)
		}
	}
	for i, f := range further {
		if slices.Contains(first.Guesses, f.source.Package) && !providers[f.source.Package] {
			further[i].Evidence = nil
		}
	}
	return notes, len(providers) > 0
}
