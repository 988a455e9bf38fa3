package apidiff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// excerpt is the place in a release from which to quote.
type excerpt struct {
	Release
	start int
	rank  int // lower is shown first
}

// changelogSection has one item for each release, those that break things first
// and prereleases last. With names, it has only the releases that mention one.
func (q *quoter) changelogSection(releases []Release, names []string) *section {
	var excerpts []excerpt
	for _, r := range releases {
		if e, found := q.excerptOf(r, names); found {
			excerpts = append(excerpts, e)
		}
	}
	slices.SortStableFunc(excerpts, func(a, b excerpt) int { return a.rank - b.rank })
	s := &section{title: "Changelog", cost: 1}
	for _, e := range excerpts {
		s.items, s.names = append(s.items, func() item { return q.release(e.Release, e.start) }), append(s.names, e.Version)
	}
	return s
}

func (q *quoter) excerptOf(r Release, names []string) (e excerpt, found bool) {
	lines := q.linesOf(sourceNew, r.File)
	lines = lines[min(r.StartLine, len(lines)):min(r.EndLine, len(lines))]
	at := slices.IndexFunc(lines, func(line string) bool {
		if len(names) == 0 {
			return strings.Contains(strings.ToLower(line), "breaking") || strings.Contains(line, "Major Changes")
		}
		return slices.ContainsFunc(names, func(name string) bool { return model.HasWord([]byte(line), name) })
	})
	e = excerpt{Release: r, start: r.StartLine + 1 + max(0, at)}
	switch {
	case strings.Contains(r.Version, "-"):
		e.rank = 2
	case at < 0 && !strings.HasSuffix(r.Version, ".0.0"):
		e.rank = 1
	}
	return e, at >= 0 || len(names) == 0
}

// release quotes a few lines of a release, from start on.
func (q *quoter) release(r Release, start int) item {
	const mostLines, mostBytes = 20, 400
	var it item
	lines := q.linesOf(sourceNew, r.File)
	quoted, end := "", min(start, r.EndLine)
	for at := start; at <= min(r.EndLine, start+mostLines-1, len(lines)) && len(quoted) < mostBytes; at++ {
		if line := q.prose(strings.TrimLeft(lines[at-1], "#*-=~ \t")); line != "" && !strings.HasPrefix(line, "```") {
			if first := strings.TrimSpace(lines[at-1])[0]; quoted != "" && strings.IndexByte("#*-", first) >= 0 {
				quoted += " ·" // a new bullet
			}
			quoted, end = quoted+" "+line, at
		}
	}
	citation := q.quote(&it, sourceNew, Span{File: r.File, StartLine: min(start, end), EndLine: end}, "the changelog of "+r.Version)
	it.markdown = fmt.Sprintf("- **%s**:%s%s\n", q.prose(r.Heading), text.Clip(quoted, mostBytes), citation)
	return it
}
