package cite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

// Span is a run of lines of one source's file.
type Span struct {
	Source int    `json:"source,omitempty"`
	File   string `json:"file"`
	Start  int    `json:"start"`
	End    int    `json:"end"`
}

// SpanOf returns the lines that evidence cites.
func SpanOf(e searchdocs.Evidence) Span { return Span{e.Source, e.File, e.StartLine, e.EndLine} }

// Citation writes the span as answers cite it. label names its source, and is
// left out for the first.
func (s Span) Citation(label string) string {
	if s.Source > 0 {
		s.File = label + "/" + s.File
	}
	return fmt.Sprintf("[%s:%d-%d]", escapePath(s.File), s.Start, s.End)
}

// plainBrackets matches a path whose brackets pair up as in app/[id]/page.tsx, and start no link.
var plainBrackets = text.Pattern(`^(?:[^\[\]]|\[[^\[\]:]*\](?:[^(\[\]]|$))*$`)

// escapePath writes as character references what would end a citation early, or
// act as a link, as HTML or on a terminal.
func escapePath(file string) string {
	var out strings.Builder
	keepBrackets := plainBrackets().MatchString(file)
	for _, r := range file {
		if r == '<' || (r == '[' || r == ']') && !keepBrackets || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			fmt.Fprintf(&out, "&#%d;", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func (s Span) contains(other Span) bool {
	return s.Source == other.Source && s.File == other.File && s.Start <= other.Start && other.End <= s.End
}

// Merge returns spans sorted, with those that overlap or touch joined.
func Merge(spans []Span) []Span {
	sorted := slices.SortedFunc(slices.Values(spans), func(a, b Span) int {
		return cmp.Or(a.Source-b.Source, cmp.Compare(a.File, b.File), a.Start-b.Start)
	})
	merged := sorted[:0]
	for _, s := range sorted {
		if n := len(merged) - 1; n >= 0 && merged[n].Source == s.Source && merged[n].File == s.File && s.Start <= merged[n].End+1 {
			merged[n].End = max(merged[n].End, s.End)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}
