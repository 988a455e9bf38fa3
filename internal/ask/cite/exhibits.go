package cite

import (
	"slices"
	"strings"
	"unicode"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

// Of a line that is quoted in part, an excerpt holds partBytes, which start
// leadBytes before the point of interest.
const partBytes, leadBytes = 500, 120

// Part returns the excerpt of a long line that shows the byte at offset, and the
// column at which it starts.
func Part(line string, offset int) (excerpt string, column int) {
	excerpt, from := text.Window(line, offset-leadBytes, partBytes)
	return excerpt, from + 1
}

// exhibits gathers evidence, each piece once and at most limit.EvidenceLines long.
// A line over limit.EvidenceLineBytes is a piece of its own, and is quoted in part.
type exhibits struct {
	evidence []searchdocs.Evidence
	seen     map[Span]bool // the pieces, and the spans that they were cut from
}

func (x *exhibits) hasRoomFor(s Span) bool {
	return x.seen[s] || len(x.evidence)+(s.End-s.Start)/limit.EvidenceLines < maxSpans
}

// add cuts s from the lines of its file. A column asks for that part of a single line.
func (x *exhibits) add(s Span, column int, lines []string, relevance string) {
	if x.seen[s] {
		return
	}
	if x.seen == nil {
		x.seen = map[Span]bool{}
	}
	isLong := func(line string) bool { return len(line) > limit.EvidenceLineBytes }
	for start := s.Start; start <= s.End; {
		own := lines[start-1 : min(start+limit.EvidenceLines-1, s.End)]
		if at := slices.IndexFunc(own, isLong); at >= 0 {
			own = own[:max(at, 1)]
		}
		e := searchdocs.Evidence{Source: s.Source, File: s.File, StartLine: start, EndLine: start + len(own) - 1, Relevance: relevance}
		switch {
		case s.Start == s.End && column > 0 && column <= len(own[0]):
			e.Excerpt, e.Column = Part(own[0], column-1+leadBytes)
		case isLong(own[0]):
			e.Excerpt, e.Column = Part(own[0], subjectIn(own[0], relevance))
		default:
			e.Excerpt = strings.Join(own, "\n")
		}
		if !x.seen[SpanOf(e)] {
			x.seen[SpanOf(e)], x.evidence = true, append(x.evidence, e)
		}
		start = e.EndLine + 1
	}
	x.seen[s] = true
}

// subjectIn returns the offset in line of the word of a claim that is rarest there, or 0.
func subjectIn(line, claim string) (offset int) {
	const shortest = 4
	fewest, longest := len(line), 0
	for word := range strings.FieldsFuncSeq(claim, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }) {
		if len(word) < shortest {
			continue
		}
		if n := strings.Count(line, word); n > 0 && (n < fewest || n == fewest && len(word) > longest) {
			offset, fewest, longest = strings.Index(line, word), n, len(word)
		}
	}
	return offset
}
