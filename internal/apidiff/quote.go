package apidiff

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/astquery/check"
	"github.com/searchdocs/searchdocs/internal/cite"
	"github.com/searchdocs/searchdocs/internal/text"
)

// The sources of a rendering's evidence.
const (
	sourceNew = iota
	sourceOld
)

// quoter writes bullets, and cuts what they cite from the files.
type quoter struct {
	sources [2]Source
	lines   [2]map[string][]string
	links   *regexp.Regexp
}

func newQuoter(before, after Source) *quoter {
	return &quoter{
		sources: [2]Source{sourceNew: after, sourceOld: before}, lines: [2]map[string][]string{{}, {}},
		links: regexp.MustCompile(`\[([^\]]*)\]\([^)]*\)`),
	}
}

func (q *quoter) linesOf(source int, file string) []string {
	if q.lines[source][file] == nil {
		content, _ := q.sources[source].Tree.ReadFile(file) // what cannot be read is not cited
		q.lines[source][file] = text.Lines(string(content))
	}
	return q.lines[source][file]
}

// quote adds a span to an item's evidence and returns its citation, or "" if the
// lines are not there.
func (q *quoter) quote(it *item, source int, span Span, relevance string) string {
	lines := q.linesOf(source, span.File)
	if span.StartLine < 1 || span.EndLine > len(lines) {
		return ""
	}
	e := searchdocs.Evidence{
		File: span.File, StartLine: span.StartLine, EndLine: span.EndLine, Source: source, Relevance: relevance,
		Excerpt: strings.Join(lines[span.StartLine-1:span.EndLine], "\n"),
	}
	it.evidence = append(it.evidence, e)
	return " " + cite.SpanOf(e).Citation(q.sources[source].Metadata.Label())
}

// header cuts a declaration's span where its body starts.
func (q *quoter) header(source int, span Span) Span {
	const mostLines = 12
	lines := q.linesOf(source, span.File)
	end := span.StartLine
	for ; end < min(span.EndLine, span.StartLine+mostLines-1, len(lines)); end++ {
		if line := strings.TrimSpace(lines[end-1]); strings.HasSuffix(line, "{") || strings.HasSuffix(line, ":") {
			break
		}
	}
	return Span{span.File, span.StartLine, end}
}

func (q *quoter) change(c Change) item {
	var it item
	declared := func(source int, span *Span, relevance string) string {
		if span == nil {
			return ""
		}
		return q.quote(&it, source, q.header(source, *span), c.Name+" "+relevance)
	}
	it.markdown = "- " + code(fullName(c)) + " (" + c.Kind + ")"
	if c.Reason != "" {
		it.markdown += ": " + c.Reason
	}
	before, after := contrast(c.Before, c.After)
	switch {
	case c.New == nil:
		it.markdown += declared(sourceOld, c.Old, "before its removal")
	case c.Old == nil:
		it.markdown += ": " + code(after) + declared(sourceNew, c.New, "as added")
	case c.Before == c.After:
		it.markdown += declared(sourceNew, c.New, "after the change") + declared(sourceOld, c.Old, "before the change")
	default:
		now := declared(sourceNew, c.New, "after the change")
		it.markdown += "\n  - was " + code(before) + declared(sourceOld, c.Old, "before the change") + "\n  - now " + code(after) + now
	}
	if c.Deprecation != "" && (c.Deprecated || c.New == nil) {
		it.markdown += "\n  - deprecated: " + q.prose(c.Deprecation)
	}
	it.markdown += "\n"
	return it
}

// contrast returns the first overloads that differ, shortened so that the
// difference still shows.
func contrast(before, after string) (was, now string) {
	const longest, lead = 160, 40
	own := func(these, others string) string {
		lines := strings.Split(these, "\n")
		line := lines[max(0, slices.IndexFunc(lines, func(line string) bool { return !slices.Contains(strings.Split(others, "\n"), line) }))]
		// Type parameters come first, run long, and are rarely the news.
		if open, end := strings.IndexByte(line, '<'), strings.Index(line, ">("); len(line) > longest && 0 < open && open < end && !strings.ContainsAny(line[:open], "(:=") {
			return line[:open] + "<…" + line[end:]
		}
		return line
	}
	was, now = own(before, after), own(after, before)
	same := 0
	for same < min(len(was), len(now)) && was[same] == now[same] {
		same++
	}
	if from := strings.LastIndexByte(was[:max(0, same-lead)], ' '); same > longest-lead && from > 0 {
		was, now = "…"+was[from:], "…"+now[from:]
	}
	return text.Clip(was, longest), text.Clip(now, longest)
}

// prose flattens a package's own Markdown, so that none of it reads as a citation.
func (q *quoter) prose(markdown string) string {
	return strings.NewReplacer("[", "(", "]", ")").Replace(check.OneLine(q.links.ReplaceAllString(markdown, "$1")))
}

// changelogSection has one item for each release, those that break things first.
// With names, it has only the entries that mention one.
func (q *quoter) changelogSection(releases []Release, names []string) *section {
	s := &section{title: "Changelog", cost: 1}
	type excerpt struct {
		Release
		start, rank int
	}
	var excerpts []excerpt
	for _, r := range releases {
		lines := q.linesOf(sourceNew, r.File)
		lines = lines[min(r.StartLine, len(lines)):min(r.EndLine, len(lines))]
		mention := slices.IndexFunc(lines, func(line string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return check.HasWord([]byte(line), name) })
		})
		breaking := slices.IndexFunc(lines, func(line string) bool {
			return strings.Contains(strings.ToLower(line), "breaking") || strings.Contains(line, "Major Changes")
		})
		switch {
		case mention >= 0:
			excerpts = append(excerpts, excerpt{r, r.StartLine + 1 + mention, 0})
		case len(names) > 0:
		case breaking >= 0:
			excerpts = append(excerpts, excerpt{r, r.StartLine + 1 + breaking, 0})
		case strings.HasSuffix(r.Version, ".0.0"):
			excerpts = append(excerpts, excerpt{r, r.StartLine + 1, 0})
		default:
			excerpts = append(excerpts, excerpt{r, r.StartLine + 1, 1})
		}
	}
	slices.SortStableFunc(excerpts, func(a, b excerpt) int { return cmp.Compare(a.rank, b.rank) })
	for _, e := range excerpts {
		s.items, s.names = append(s.items, func() item { return q.release(e.Release, e.start) }), append(s.names, e.Version)
	}
	return s
}

// release quotes a few lines of a release, from start on.
func (q *quoter) release(r Release, start int) item {
	const mostLines, mostBytes = 20, 400
	var it item
	lines := q.linesOf(sourceNew, r.File)
	quoted, end := "", min(start, r.EndLine)
	for at := start; at <= min(r.EndLine, start+mostLines-1, len(lines)) && len(quoted) < mostBytes; at++ {
		if line := q.prose(strings.TrimLeft(lines[at-1], "#*-=~ \t")); line != "" && !strings.HasPrefix(line, "```") {
			quoted, end = quoted+" "+line, at
		}
	}
	citation := q.quote(&it, sourceNew, Span{r.File, min(start, end), end}, "the changelog of "+r.Version)
	it.markdown = fmt.Sprintf("- **%s**:%s%s\n", q.prose(r.Heading), text.Clip(quoted, mostBytes), citation)
	return it
}
