package grep

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/files/tree/treetest"
	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/internal/testkit/property"
)

func run(t *testing.T, files map[string]string, q Query) Result {
	t.Helper()
	result, err := Search(t.Context(), treetest.Open(t, testkit.Folder(t, files), false), q)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestSearch(t *testing.T) {
	files := map[string]string{
		"a.ts":        "one\r\ncafé tick tick\r\nlast",
		"bom.md":      "\ufefftick\n",
		"blob.bin":    "tick\x00",
		"latin.txt":   "x\ncaf\xe9\n",
		"lib/wide.cs": "\xff\xfe\n\x00c\x00a\x00f\x00\xe9\x00",
		"vendor/k.ts": "TIC\u212a\nCAFÉ\nla\u017ft",
	}
	for _, tc := range []struct {
		q    Query
		want string
	}{
		{Query{Pattern: "tick"}, "a.ts:2 bom.md:1"},
		{Query{Pattern: "^tick|tick$"}, "a.ts:2 bom.md:1"},
		{Query{Pattern: "tick", IgnoreCase: true}, "a.ts:2 bom.md:1 vendor/k.ts:1"},
		{Query{Pattern: "(?i)LAST"}, "a.ts:3 vendor/k.ts:3"},
		{Query{Pattern: "café"}, "a.ts:2 latin.txt:2 lib/wide.cs:2"},
		{Query{Pattern: "(?i)café", Include: "*.ts"}, "a.ts:2 vendor/k.ts:2"},
		{Query{Pattern: "caf", Exclude: "lib,*.txt"}, "a.ts:2"},
		{Query{Pattern: "caf", Path: "./lib/"}, "lib/wide.cs:2"},
		{Query{Pattern: "^$"}, "lib/wide.cs:1"},
		{Query{Pattern: `one\scaf`}, ""},
	} {
		tc.q.Limit = 10
		var got []string
		for _, m := range run(t, files, tc.q).Matches {
			got = append(got, fmt.Sprintf("%s:%d", m.File, m.Line))
		}
		if !slices.Equal(got, strings.Fields(tc.want)) {
			t.Errorf("%+v: got %v, want %s", tc.q, got, tc.want)
		}
	}
	got := run(t, files, Query{Pattern: "tick", Path: "a.ts", Context: 2, Limit: 1})
	if want := (Result{Matches: []Match{{"a.ts", 2, "café tick tick", []string{"one"}, []string{"last"}, 0}}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestCompressedFilesAreSearchedAndOmissionsNamed(t *testing.T) {
	model := testkit.Gzip(strings.Repeat("{\"filler\": 1},\n", 20_000) + `{"GlazeOwner": 2}`)
	source := treetest.Open(t, testkit.Folder(t, map[string]string{
		".gitignore": "out/\n", ".git/HEAD": "", "out/a.js": "GlazeOwner", "node_modules/clay/a.js": "GlazeOwner",
		"a.json.gz": model, "cut.json.gz": model[:len(model)/2], "plain.gz": "GlazeOwner",
		"a.png": "\x00GlazeOwner", "b.tar.gz": testkit.Gzip("\x00"), "c.bin.gz": testkit.Gzip("\x00GlazeOwner"), "d.png": "\x00",
		"bomb.gz": strings.Repeat(testkit.Gzip(strings.Repeat("-------\n", 1<<17)), 65),
	}), true)
	if err := os.Symlink("plain.gz", filepath.Join(source.Dir(), "alias")); err != nil {
		t.Fatal(err)
	}
	const omitted = "a.png, b.tar.gz, c.bin.gz and 1 more (binary); node_modules/, out/ (ignored); alias (symbolic link); bomb.gz (too large); cut.json.gz (unreadable)"
	for _, pattern := range []string{"GlazeOwner", "GlazeOwner|é"} { // with and without the scan of raw bytes
		got, err := Search(t.Context(), source, Query{Pattern: pattern, Limit: 10})
		if err != nil || len(got.Matches) != 2 || got.Matches[0].Line != 20_001 || got.NotSearched.String() != omitted {
			t.Errorf("%s: got %+v, %v", pattern, got, err)
		}
	}
	got, err := Search(t.Context(), source, Query{Pattern: "GlazeOwner", Include: "*.js", Exclude: "out", Limit: 10})
	if err != nil || got.NotSearched.String() != "node_modules/ (ignored)" {
		t.Errorf("what was not asked for is no omission: got %+v, %v", got, err)
	}
}

func TestTruncationKeepsTheFirstMatches(t *testing.T) {
	files := map[string]string{"000": strings.Repeat("slow filler\n", 200_000) + "hit\nhit"}
	for i := 1; i < 200; i++ {
		files[fmt.Sprintf("%03d", i)] = "hit\nhit"
	}
	result := run(t, files, Query{Pattern: "hit", Limit: 7})
	if len(result.Matches) != 7 || !result.Truncated {
		t.Fatalf("got %+v", result)
	}
	for i, m := range result.Matches {
		if want := fmt.Sprintf("%03d", i/2); m.File != want {
			t.Errorf("match %d is in %s, want %s", i, m.File, want)
		}
	}
}

func TestResultDoesNotDependOnWhereTheScanStops(t *testing.T) {
	files := map[string]string{}
	for i := range 60 {
		files[fmt.Sprintf("%02d", i)] = strings.Repeat("hit"+strings.Repeat(".", i*37%700)+"\n", i%4)
	}
	source := treetest.Open(t, testkit.Folder(t, files), false)
	all, _ := Search(t.Context(), source, Query{Pattern: "hit", Context: 1, Limit: limit.Results})
	property.Check(t, func(rt *rapid.T) {
		q := Query{Pattern: "hit", Context: 1, Limit: rapid.IntRange(1, 100).Draw(rt, "limit"), Bytes: rapid.IntRange(1, 80_000).Draw(rt, "bytes")}
		n := 0
		for size := 0; n < min(q.Limit, len(all.Matches)) && size <= q.Bytes; n++ {
			size += all.Matches[n].size()
		}
		if got, err := Search(t.Context(), source, q); err != nil || !reflect.DeepEqual(got, Result{Matches: all.Matches[:n], Truncated: n < len(all.Matches)}) {
			rt.Fatalf("got %d matches, truncated %v, %v; want %d", len(got.Matches), got.Truncated, err, n)
		}
	})
}

func TestCostlyMatchCanBeCancelled(t *testing.T) {
	m, err := compile(`(\w{1,1000})end`, false)
	if err != nil {
		t.Fatal(err)
	}
	line := []byte(strings.Repeat(" ", 100_000) + "the_end")
	ctx, cancel := context.WithCancel(t.Context())
	if got := m.find(ctx, line); got != 100_000 {
		t.Errorf("found at %d", got)
	}
	if cancel(); m.find(ctx, line) >= 0 {
		t.Error("the match ran on")
	}
}

func TestLongLinesAreClippedAroundTheMatch(t *testing.T) {
	long := strings.Repeat("é", 30_000)
	for _, line := range []string{"needle" + long, long + "needle" + long, long + "needle"} {
		m := run(t, map[string]string{"min.js": long + "\n" + line}, Query{Pattern: "needle", Context: 1, Limit: 1}).Matches[0]
		if !strings.Contains(m.Text, "needle") || !strings.HasPrefix(line[m.Column-1:], "needle") || !utf8.ValidString(m.Text) || max(len(m.Text), len(m.Before[0])) > LineBytes+2*len("…") {
			t.Errorf("got %q after %d bytes", m.Text, len(m.Before[0]))
		}
	}
}

func TestFailures(t *testing.T) {
	source := treetest.Open(t, testkit.Folder(t, map[string]string{"huge": strings.Repeat("x", 200_000)}), false)
	for q, want := range map[Query]searchdocs.Code{
		{Pattern: ""}: searchdocs.CodeInvalidInput, {Pattern: "foo("}: searchdocs.CodeInvalidInput,
		{Pattern: `a\nb`}: searchdocs.CodeInvalidInput, {Pattern: "x", Include: "["}: searchdocs.CodeInvalidInput,
		{Pattern: "x", Path: ".."}: searchdocs.CodeInvalidInput, {Pattern: "x", Path: "nope"}: searchdocs.CodeFileNotFound,
		{Pattern: strings.Repeat("x", limit.PatternBytes+1)}: searchdocs.CodeLimitExceeded,
	} {
		if _, err := Search(t.Context(), source, q); !searchdocs.HasCode(err, want) {
			t.Errorf("%.40v: got %v, want %s", q, err, want)
		}
	}
	if err := os.Truncate(filepath.Join(source.Dir(), "huge"), limit.FileBytes+1); err != nil {
		t.Fatal(err)
	}
	if result, err := Search(t.Context(), source, Query{Pattern: "x", Limit: 1}); err != nil || !slices.Equal(result.Skipped, []string{"huge"}) {
		t.Errorf("an oversized file: %+v, %v", result, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Search(ctx, source, Query{Pattern: "x", Path: "huge"}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestDerivedLiterals(t *testing.T) {
	for pattern, want := range map[string]string{
		`\w+\.SetDeadline\(.*\)`:      ".SetDeadline(",
		`ErrShortWrite|ErrClosedPipe`: "ErrShortWrite ErrClosedPipe",
		`(?i)Deadline`:                "deadline",
		`^func \(\w+ \*Server\) Go`:   "*Server) Go",
		`\b(get|set)Item\b`:           "getItem setItem",
		`(timeout\d+)+`:               "timeout",
		`\w+|foo`:                     "",
		`(foo)?`:                      "",
	} {
		m, err := compile(pattern, false)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, n := range m.needles {
			got = append(got, string(n.text))
		}
		if strings.TrimSpace(strings.Join(got, " ")) != want {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}

// checkAgainstRegexp holds the prefilter to its contract: it never changes a result.
func checkAgainstRegexp(t interface{ Fatalf(string, ...any) }, pattern, raw string) {
	m, err := compile(pattern, false)
	if err != nil {
		return
	}
	var got, want []int
	content, _ := text.Decode([]byte(raw))
	for _, match := range m.search(context.Background(), "f", content, Query{Limit: len(raw), Context: 1}) {
		got = append(got, match.Line)
	}
	re := regexp.MustCompile(pattern)
	for i, line := range text.Lines(string(content)) {
		if re.MatchString(line) {
			want = append(want, i+1)
		}
	}
	if want != nil && m.raw != nil && !text.IsUTF16([]byte(raw)) && !m.holdsRaw([]byte(raw)) {
		t.Fatalf("%q in %q: the file would be passed over", pattern, raw)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%q in %q: got lines %v, want %v", pattern, raw, got, want)
	}
}

func TestPrefilterChangesNoResult(t *testing.T) {
	letters := []string{"a", "A", "k", "K", "\u212a", "s", "\u017f", "é", "É", "Z", "@", "`", " "}
	atom := rapid.SampledFrom(append([]string{"ak", "sa", ".", "[aZ]", "[^a]", `\b`, "^", "$", "|", "(?i)", "(?-i)"}, letters...))
	piece := rapid.Custom(func(t *rapid.T) string {
		inner := strings.Join(rapid.SliceOfN(atom, 1, 3).Draw(t, "atoms"), "")
		return fmt.Sprintf(rapid.SampledFrom([]string{"%s", "(%s)", "(?i:%s)", "(%s)?", "(%s)+", "(%s)*", "(%s){2}", "(%s){0,2}"}).Draw(t, "form"), inner)
	})
	content := rapid.SliceOfN(rapid.SampledFrom(append([]string{"\n", "\r\n", "\xe9"}, letters...)), 0, 200)
	property.Check(t, func(t *rapid.T) {
		raw := strings.Join(content.Draw(t, "content"), "")
		for _, pieces := range rapid.SliceOfN(rapid.SliceOfN(piece, 1, 3), 20, 20).Draw(t, "patterns") {
			checkAgainstRegexp(t, strings.Join(pieces, ""), raw)
		}
	})
}

func FuzzPrefilter(f *testing.F) {
	f.Add(`(?i)(ta|ri)sk\d?é`, "RI\u017f\u212a1\xc9\r\ntask")
	f.Fuzz(func(t *testing.T, pattern, raw string) { checkAgainstRegexp(t, pattern, raw) })
}

func BenchmarkSearch(b *testing.B) {
	dir := treetest.GoSource(b)
	source := treetest.Open(b, dir, true)
	for _, tc := range [][2]string{
		{"literal", "ErrUnexpectedEOF"}, {"caseless", "(?i)deadline"},
		{"inner", `\w+\.SetDeadline\(.*\)`}, {"alternation", "ErrShortWrite|ErrClosedPipe|ErrNoProgress"},
	} {
		b.Run(tc[0]+"/grep", func(b *testing.B) {
			for b.Loop() {
				result, err := Search(b.Context(), source, Query{Pattern: tc[1], Include: "*.go", Limit: limit.Results})
				if err != nil || len(result.Matches) == 0 {
					b.Fatal("nothing found:", err)
				}
			}
		})
		b.Run(tc[0]+"/ripgrep", func(b *testing.B) { treetest.Ripgrep(b, "-g", "*.go", tc[1], dir) })
	}
}
