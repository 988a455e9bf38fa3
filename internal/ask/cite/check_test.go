package cite_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/ask/cite"
	"github.com/searchdocs/searchdocs/internal/testkit/property"
)

// source has files whose line n reads "label n".
func source(label string, lengths map[string]int) cite.Source {
	return cite.Source{Label: label, Read: func(file string) ([]byte, error) {
		n, ok := lengths[file]
		if !ok {
			return nil, fs.ErrNotExist
		}
		return []byte(strings.ReplaceAll(numbered(label, 1, n), "\n", "\r\n") + "\r\n"), nil
	}}
}

func numbered(label string, start, end int) string {
	var lines []string
	for n := start; n <= end; n++ {
		lines = append(lines, fmt.Sprint(label, " ", n))
	}
	return strings.Join(lines, "\n")
}

func checker() *cite.Checker {
	return &cite.Checker{Sources: []cite.Source{
		source("loom@2.0.0", map[string]int{"src/a.ts": 200, "LICENSE": 5, "a`b.ts": 5, "app/[id]/my page.tsx": 9}),
		source("@acme/dep@1.0.0", map[string]int{"src/a.ts": 10, "b.ts": 10, "c,d.ts": 5}),
	}}
}

func TestCheck(t *testing.T) {
	const same = ""
	for _, c := range []struct {
		in, want         string
		evidence, faults int
	}{
		{"It waits [src/a.ts:1-3].", same, 1, 0},
		{"It waits [src/a.ts:4].", "It waits [src/a.ts:4-4].", 1, 0},
		{"See `[./src/a.ts:L1–L3]`.", "See [src/a.ts:1-3].", 1, 0},
		{"See [`src/a.ts#L2`](https://elsewhere.example/x).", "See [src/a.ts:2-2].", 1, 0},
		{"[src/a.ts:1-2, 5; LICENSE:1]", "[src/a.ts:1-2] [src/a.ts:5-5] [LICENSE:1-1]", 3, 0},
		{"[app/[id]/my page.tsx:1-2]", same, 1, 0},
		{"[@acme/dep@1.0.0/src/a.ts:1-2]", same, 1, 0},
		{"[loom@2.0.0/src/a.ts:1-2]", "[src/a.ts:1-2]", 1, 0},
		{"Odd [a`b.ts:1-2] names[src/a.ts:3] [@acme/dep@1.0.0/c,d.ts:1-2]", "Odd [a`b.ts:1-2] names[src/a.ts:3-3] [@acme/dep@1.0.0/c,d.ts:1-2]", 3, 0},
		{"[src/a.ts:1-130]", same, 3, 0},
		{"Twice [src/a.ts:1-3] and [src/a.ts:1-3]", same, 1, 0},
		{"Invented [src/b.ts:1-3].", "Invented.", 0, 1},
		{"Past the end [src/a.ts:199-201].", "Past the end.", 0, 1},
		{"Backwards [src/a.ts:3-1] [src/a.ts:0-1].", "Backwards.", 0, 2},
		{"Other version [loom@1.0.0/src/a.ts:1-2].", "Other version.", 0, 1},
		{"Half [src/a.ts:1-2, gone.ts:1-2]", "Half [src/a.ts:1-2]", 1, 1},
		{"Bare `src/a.ts:1-2`, (src/a.ts:3‑4), 【src/a.ts:5-6】 and src/a.ts#L7-L8.", "Bare [src/a.ts:1-2], [src/a.ts:3-4], [src/a.ts:5-6] and [src/a.ts:7-8].", 4, 0},
		{`Bare (src/gone.ts:1-2), \[src/a.ts:300-301\] [src/gone.ts:3-4 or so]`, "Bare, [ or so]", 0, 3},
		{"One line: src/a.ts:7. And `src/a.ts:8`, (src/a.ts#L9)", "One line: [src/a.ts:7-7]. And [src/a.ts:8-8], [src/a.ts:9-9]", 3, 0},
		{"Invented a.ts:7, gone.py:1-2 and `src/a.ts:201`.", "Invented, and.", 0, 3},
		{"A stray ` hides nothing ([gone.ts:1-2])", "A stray ` hides nothing ()", 0, 1},
		{`One file [src//a.ts:1-2] [src/x/../a.ts:1-2] [src\a.ts:1-2]`, "One file [src/a.ts:1-2] [src/a.ts:1-2] [src/a.ts:1-2]", 1, 0},
		{"Nor these: db.example:80-90, db.example:80, registry.example/app.web:8080, https://a.example/b.ts:1-2, /srv/app.js:1-2, src/mine.ts:10:5", same, 0, 0},
		{"Not these: [1:2], [localhost:80], [127.0.0.1:80], [a link](x), `buf[s.pos:10]`, [http://a.example:80]", same, 0, 0},
		{"```go\nx := buf[s.pos:1-2] // [gone.go:1-2]\n```", "```go\nx := buf[s.pos:1-2] //\n```", 0, 1},
	} {
		if c.want == same {
			c.want = c.in
		}
		if got := checker().Check(c.in); got.Markdown != c.want || len(got.Evidence) != c.evidence || len(got.Faults) != c.faults {
			t.Errorf("Check(%q) = %q with %d spans and faults %q", c.in, got.Markdown, len(got.Evidence), got.Faults)
		}
	}
}

func TestOnlyShownLinesMayBeCited(t *testing.T) {
	c := checker()
	c.Shown = cite.Merge([]cite.Span{{0, "src/a.ts", 6, 9}, {0, "src/a.ts", 3, 5}, {1, "b.ts", 1, 4}, {1, "src/a.ts", 1, 2}})
	got := c.Check("Seen. It joins [src/a.ts:4-8]. Unseen [src/a.ts:8-10] [src/a.ts:1-2]. Unlabelled [b.ts:1-2].")
	if want := "Seen. It joins [src/a.ts:4-8]. Unseen. Unlabelled [@acme/dep@1.0.0/b.ts:1-2]."; got.Markdown != want || len(got.Faults) != 2 {
		t.Errorf("got %q, %q", got.Markdown, got.Faults)
	}
	if got.Evidence[0].Relevance != "It joins" {
		t.Errorf("relevance %q", got.Evidence[0].Relevance)
	}
}

func TestVerbatimCodeIsLeftAlone(t *testing.T) {
	c := checker()
	c.Verbatim = true
	block := "````md\n```\n [gone.go:1-2]\n````\n"
	if got := c.Check(block + "x [gone.go:1-2]"); got.Markdown != block+"x" {
		t.Errorf("got %q", got.Markdown)
	}
}

func TestRecutIgnoresTheGivenExcerpt(t *testing.T) {
	checked := checker().Recut([]searchdocs.Evidence{
		{File: "LICENSE", StartLine: 2, EndLine: 3, Excerpt: "made up"},
		{File: "LICENSE", StartLine: 2, EndLine: 3, Source: 7},
	})
	if got, faults := checked.Evidence, checked.Faults; len(got) != 1 || got[0].Excerpt != numbered("loom@2.0.0", 2, 3) || len(faults) != 1 {
		t.Errorf("got %+v, %q", got, faults)
	}
}

func TestAHostileAnswerIsBounded(t *testing.T) {
	const n = 5000
	nested := "Fine [src/a.ts:1-2].\n" + strings.Repeat("[gone.ts", n) + strings.Repeat(":1-2]", n)
	if got := checker().Check(nested); got.Markdown != "Fine [src/a.ts:1-2].\n" || len(got.Evidence) != 1 || len(got.Faults) != 2 {
		t.Errorf("nested: %.80q with faults %q", got.Markdown, got.Faults)
	}
	var many strings.Builder
	for i := range n {
		fmt.Fprintf(&many, "[src/a.ts:%d-%d] [gone%d.ts:1-2] ", 1+i%100, 101+i/100, i)
	}
	if got := checker().Check(many.String()); len(got.Evidence) > 200 || len(got.Faults) != 21 || strings.Contains(got.Markdown, "gone") {
		t.Errorf("many: %d spans and %d faults", len(got.Evidence), len(got.Faults))
	}
}

// holds checks that every excerpt is true, and that what is left needs no repair.
func holds(t rapid.TB, markdown string) {
	c := checker()
	got := c.Check(markdown)
	for _, e := range got.Evidence {
		if e.Excerpt != numbered(c.Sources[e.Source].Label, e.StartLine, e.EndLine) || e.EndLine-e.StartLine >= 60 {
			t.Fatalf("false evidence %+v", e)
		}
	}
	if again := c.Check(got.Markdown); len(again.Faults) > 0 {
		t.Fatalf("%q became %q, which still has %q", markdown, got.Markdown, again.Faults)
	}
}

func TestNoBadCitationSurvives(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"[", "]", "`", "```\n", "\n", " ", ",", "(x)", "src/a.ts", "gone.ts", ":", "1", "-300", "[gone.ts:1-2]", "[src/a.ts:1-2]", "src/gone.ts:1-2", "gone.ts:7", "(", ")"})
	property.Check(t, func(t *rapid.T) { holds(t, strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")) })
}

func FuzzCheck(f *testing.F) {
	f.Add("a [src/a.ts:1-2, 4] `[b.ts:1]` [gone.ts[gone.ts:1-2]:1-2]\n```\n [x.go:1-2]")
	f.Fuzz(func(t *testing.T, markdown string) { holds(t, markdown) })
}

func TestALineIsEvidenceWholeOrNotAtAll(t *testing.T) {
	bearable, long := strings.Repeat("é();", 1000), strings.Repeat("é();", 9000)+"soakTime=20;"+strings.Repeat("é();", 9000)
	c := &cite.Checker{Sources: []cite.Source{{Read: func(string) ([]byte, error) { return []byte("one\n" + long + "\n" + bearable), nil }}}}
	const claim = "The default of `soakTime` is 20"
	for _, got := range []cite.Checked{
		c.Check(claim + " [a.min.js:1-3]."),
		c.Recut([]searchdocs.Evidence{{File: "a.min.js", StartLine: 1, EndLine: 3, Relevance: claim}}),
	} {
		if len(got.Evidence) != 2 || got.Evidence[0].Excerpt != "one" || got.Evidence[1].Excerpt != bearable || len(got.Faults) > 0 {
			t.Errorf("got %d pieces, and the faults %q", len(got.Evidence), got.Faults)
		}
		note := strings.Join(got.Notes, "\n")
		if len(note) > 500 || !strings.HasPrefix(note, "Line 2 of `a.min.js`") || !strings.Contains(note, "column 45001") || !strings.Contains(note, "soakTime=20") {
			t.Errorf("got the notes %q", note)
		}
	}
}
