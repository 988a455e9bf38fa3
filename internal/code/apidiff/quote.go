package apidiff

import (
	"regexp"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/ask/cite"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/model"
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
	// links and citations match what is taken out of quoted prose.
	links, citations *regexp.Regexp
}

func newQuoter(before, after Source) *quoter {
	return &quoter{
		sources: [2]Source{sourceNew: after, sourceOld: before}, lines: [2]map[string][]string{{}, {}},
		links: regexp.MustCompile(`\[([^\]]*)\]\([^)]*\)`), citations: regexp.MustCompile(`\[([^\[\]]*[:#]L?\d[^\[\]]*)\]`),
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
		if line := strings.TrimSpace(lines[end-1]); strings.HasSuffix(line, "{") || strings.HasSuffix(line, ":") ||
			strings.TrimSpace(lines[end]) == "{" {
			break
		}
	}
	return Span{File: span.File, StartLine: span.StartLine, EndLine: end}
}

func (q *quoter) change(c Change) item {
	var it item
	declared := func(source int, span *Span, relevance string) string {
		if span == nil {
			return ""
		}
		return q.quote(&it, source, q.header(source, *span), c.Name+" "+relevance)
	}
	it.markdown = "- " + code(c.Name) + " (" + strings.TrimSuffix(c.Kind+" in "+q.prose(c.Module), " in ") + ")"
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
	case before == "":
		it.markdown += ": new overload " + code(after) + declared(sourceNew, c.New, "after the change")
	case after == "":
		it.markdown += ": " + code(before) + declared(sourceOld, c.Old, "before the change")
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

// contrast returns the first overload that only each version has, shortened so
// that the difference still shows.
func contrast(before, after string) (was, now string) {
	const longest, lead = 160, 40
	was, now = firstOwn(before, after), firstOwn(after, before)
	// Type parameters come first, run long, and are rarely the news.
	if a, b := withoutTypeParameters(was), withoutTypeParameters(now); max(len(was), len(now)) > longest && a != b {
		was, now = a, b
	}
	same := 0
	for same < min(len(was), len(now)) && was[same] == now[same] {
		same++
	}
	if from := strings.LastIndexByte(was[:max(0, same-lead)], ' '); same > longest-lead && from > 0 {
		was, now = "…"+was[from:], "…"+now[from:]
	}
	return text.Clip(was, longest), text.Clip(now, longest)
}

// firstOwn returns the first of these lines that others lacks, or "".
func firstOwn(these, others string) string {
	for line := range strings.SplitSeq(these, "\n") {
		if !slices.Contains(strings.Split(others, "\n"), line) {
			return line
		}
	}
	return ""
}

func withoutTypeParameters(signature string) string {
	open := strings.IndexAny(signature, "<(:=")
	if open < 0 || signature[open] != '<' {
		return signature
	}
	for i, depth := open, 0; i < len(signature); i++ {
		if signature[i] == '<' {
			depth++
		} else if signature[i] == '>' && signature[i-1] != '=' && signature[i-1] != '-' {
			if depth--; depth == 0 {
				return signature[:open] + "<…" + signature[i:]
			}
		}
	}
	return signature
}

// prose flattens a package's own Markdown, so that none of it reads as a citation.
func (q *quoter) prose(markdown string) string {
	return q.citations.ReplaceAllString(model.OneLine(q.links.ReplaceAllString(markdown, "$1")), "($1)")
}
