package cite

import (
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
)

// exhibits gathers evidence, each piece once and at most limit.EvidenceLines long.
type exhibits struct {
	evidence []searchdocs.Evidence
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
	for start := s.Start; start <= s.End; start += limit.EvidenceLines {
		piece := Span{s.Source, s.File, start, min(start+limit.EvidenceLines-1, s.End)}
		if !x.seen[piece] {
			x.seen[piece] = true
			x.evidence = append(x.evidence, searchdocs.Evidence{
				Source: s.Source, File: s.File, StartLine: start, EndLine: piece.End,
				Excerpt: strings.Join(lines[start-1:piece.End], "\n"), Relevance: relevance,
			})
		}
	}
	x.seen[s] = true
}
