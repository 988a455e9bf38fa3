package grep

import (
	"bytes"
	"context"
	"io"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

// LineBytes is the length at which a line is clipped.
const LineBytes = 500

// matcher is a compiled pattern.
type matcher struct {
	re      *regexp.Regexp
	needles []needle // every match holds one; nil if nothing is known
	// raw holds the needles to look for in a file that is not UTF-16 before it
	// is decoded; nil if decoding could create one.
	raw []needle
	// steps is roughly the most work that the expression does on one byte.
	steps int
}

func compile(pattern string, ignoreCase bool) (*matcher, error) {
	if len(pattern) > limit.PatternBytes {
		return nil, limit.Exceeded(searchdocs.TypeInput, "the pattern", limit.PatternBytes, "bytes", "Search for a shorter part of it.")
	}
	if pattern == "" {
		return nil, limit.InvalidInput("the pattern is empty").WithHint("Give the text or regular expression to search for.")
	}
	flags, prefix := syntax.Perl, ""
	if ignoreCase {
		flags, prefix = flags|syntax.FoldCase, "(?i)"
	}
	parsed, err := syntax.Parse(pattern, flags)
	m := &matcher{}
	if err == nil {
		m.re, err = regexp.Compile(prefix + pattern)
	}
	if err != nil {
		return nil, limit.InvalidInput("%w", err).WithHint("The syntax is RE2, which has no look-around or back-references. "+
			"To search for this text as it is, use %s", text.Clip(regexp.QuoteMeta(pattern), 200))
	}
	required := requiredLiterals(parsed)
	if len(required) > 0 && !slices.ContainsFunc(required, func(l literal) bool { return !strings.Contains(l.text, "\n") }) {
		return nil, limit.InvalidInput("the pattern needs a line break, but lines are matched one at a time").
			WithHint("Search for one of the lines, and raise contextLines to see the others.")
	}
	m.needles, m.raw = needlesFor(required)
	if program, err := syntax.Compile(parsed.Simplify()); err == nil {
		m.steps = len(program.Inst)
	}
	return m, nil
}

func (m *matcher) holdsRaw(chunk []byte) bool {
	return slices.ContainsFunc(m.raw, func(n needle) bool { return n.index(chunk) >= 0 })
}

// search returns a file's matches, up to the first that q has no room for.
func (m *matcher) search(ctx context.Context, file string, content []byte, q Query) []Match {
	var matches []Match
	candidates := newFinder(m.needles, content)
	line, counted, size := 1, 0, 0
	for from := 0; from < len(content) && ctx.Err() == nil; {
		at := candidates.next(from)
		if at == len(content) {
			break
		}
		start := from + bytes.LastIndexByte(content[from:at], '\n') + 1
		body, next := lineAt(content, start)
		from = next
		column := m.find(ctx, body)
		if column < 0 {
			continue
		}
		line, counted = line+bytes.Count(content[counted:start], []byte("\n")), start
		matches = append(matches, Match{
			File: file, Line: line, Text: clipAround(body, column),
			Before: linesBefore(content, start, q.Context), After: linesAfter(content, next, q.Context),
		})
		if len(body) > LineBytes {
			matches[len(matches)-1].Column = column + 1
		}
		if q.isFull(len(matches), size) || len(matches) == q.PerFile {
			break
		}
		size += matches[len(matches)-1].size()
	}
	return matches
}

// find returns -1 if line does not match, and for a long line where it does.
func (m *matcher) find(ctx context.Context, line []byte) int {
	// Past this much work, a match is made slower so that it can be cancelled.
	const uninterruptedSteps = 50_000_000
	var span []int
	switch {
	case len(line) <= LineBytes:
		if m.re.Match(line) {
			return 0
		}
	case len(line) < uninterruptedSteps/max(m.steps, 1):
		span = m.re.FindIndex(line)
	default:
		span = m.re.FindReaderIndex(cancellable{ctx, bytes.NewReader(line)})
	}
	if span == nil {
		return -1
	}
	return span[0]
}

// cancellable is a text that ends when its context does.
type cancellable struct {
	ctx  context.Context
	text io.RuneReader
}

func (c cancellable) ReadRune() (rune, int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, 0, err
	}
	return c.text.ReadRune()
}

// lineAt returns the line that begins at start, and where the next one does.
func lineAt(content []byte, start int) (body []byte, next int) {
	body, rest, _ := bytes.Cut(content[start:], []byte("\n"))
	return bytes.TrimSuffix(body, []byte("\r")), len(content) - len(rest)
}

func linesBefore(content []byte, start, n int) []string {
	count := 0
	for ; count < n && start > 0; count++ {
		start = bytes.LastIndexByte(content[:start-1], '\n') + 1
	}
	return linesAfter(content, start, count)
}

func linesAfter(content []byte, start, n int) []string {
	lines := []string{}
	for len(lines) < n && start < len(content) {
		var body []byte
		body, start = lineAt(content, start)
		lines = append(lines, clipEnd(body))
	}
	return lines
}

// clipAround keeps the byte at column in view.
func clipAround(line []byte, column int) string {
	if len(line) <= LineBytes {
		return string(line)
	}
	const lead = LineBytes / 4
	start := min(column-lead, len(line)-LineBytes)
	for start > 0 && !utf8.RuneStart(line[start]) {
		start++
	}
	if start <= 0 {
		return clipEnd(line)
	}
	return "…" + clipEnd(line[start:])
}

func clipEnd(line []byte) string {
	return text.Clip(string(line[:min(len(line), LineBytes+1)]), LineBytes)
}
