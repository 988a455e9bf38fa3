package cite

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
)

// exhibits gathers evidence, each piece once and at most limit.EvidenceLines long.
// A line over limit.EvidenceLineBytes is left out, and gets a note instead.
type exhibits struct {
	evidence []searchdocs.Evidence
	notes    []string
	seen     map[Span]bool // the pieces, and the spans that they were cut from
}

func (x *exhibits) hasRoomFor(s Span) bool {
	return x.seen[s] || len(x.evidence)+(s.End-s.Start)/limit.EvidenceLines < maxSpans
}

// add cuts s from the lines of its file.
func (x *exhibits) add(s Span, lines []string, relevance string) {
	if x.seen[s] {
		return
	}
	if x.seen == nil {
		x.seen = map[Span]bool{}
	}
	for start := s.Start; start <= s.End; {
		own := lines[start-1 : min(start+limit.EvidenceLines-1, s.End)]
		if at := slices.IndexFunc(own, IsTooLong); at >= 0 {
			own = own[:max(at, 1)]
		}
		e := searchdocs.Evidence{Source: s.Source, File: s.File, StartLine: start, EndLine: start + len(own) - 1, Relevance: relevance}
		switch {
		case x.seen[SpanOf(e)]:
		case !IsTooLong(own[0]):
			e.Excerpt = strings.Join(own, "\n")
			x.evidence = append(x.evidence, e)
		case len(x.notes) < maxFaults:
			x.notes = append(x.notes, LongLineNote(s.File, start, own[0], SubjectIn(own[0], relevance)))
		}
		x.seen[SpanOf(e)], start = true, e.EndLine+1
	}
	x.seen[s] = true
}
