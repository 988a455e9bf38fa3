package report

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
)

var (
	citationRun  = text.Pattern(`\[F\d+(?:[,;] *F?\d+)*\]`)
	sentenceEnd  = text.Pattern(`[.!?]["”]?\s+[^\s\p{Ll}]|\n\s*(\n|[-*+] |\d+\. )`)
	paragraphEnd = text.Pattern(`\n\s*(\n|[-*+] |\d+\. )`)
)

// citationBeside returns the citation that a reader would take for that of the
// quotation at marks[i]: one inside it, else the next or else the last in its
// sentence, else the same in its paragraph, else both of those in body.
func citationBeside(body string, marks [][]int, i int) string {
	start, end := marks[i][0], marks[i][1]
	if inside := citationRun().FindAllString(body[start:end], -1); inside != nil {
		return strings.Join(inside, "")
	}
	isCitation := func(at []int) bool { return strings.HasPrefix(strings.TrimPrefix(body[at[0]:at[1]], " "), "[F") }
	var near, gaps []string
	if n := slices.IndexFunc(marks[i+1:], isCitation); n >= 0 {
		at := marks[i+1+n]
		closing := len(strings.TrimRight(body[:end], `"”.!?`)) // a sentence may end inside the marks
		near, gaps = append(near, body[at[0]:at[1]]), append(gaps, body[closing:at[0]])
	}
	for _, at := range slices.Backward(marks[:i]) {
		if isCitation(at) {
			near, gaps = append(near, body[at[0]:at[1]]), append(gaps, body[at[1]:start]+`"`)
			break
		}
	}
	for _, boundary := range []*regexp.Regexp{sentenceEnd(), paragraphEnd()} {
		if n := slices.IndexFunc(gaps, func(gap string) bool { return !boundary.MatchString(gap) }); n >= 0 {
			return near[n]
		}
	}
	return strings.Join(near, "")
}

// citedBy returns the documents of a citation's findings.
func (j *job) citedBy(citation string) (documents []int) {
	for _, number := range digits().FindAllString(citation, -1) {
		if n, _ := strconv.Atoi(number); n >= 1 && n <= len(j.Findings) {
			documents = append(documents, j.Findings[n-1].Document)
		}
	}
	return documents
}

func (j *job) anyHolds(documents []int, quote string) bool {
	return slices.ContainsFunc(documents, func(i int) bool {
		return slices.ContainsFunc(j.Pool[i].Passages, func(p passage) bool { return p.holds(quote) })
	})
}
