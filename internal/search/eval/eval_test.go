package eval_test

import (
	"context"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/codebase"
	"github.com/searchdocs/searchdocs/internal/search"
	"github.com/searchdocs/searchdocs/internal/search/eval"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func TestScores(t *testing.T) {
	cases := []eval.Case{
		{Query: "two of three", Kind: "a", Relevant: []eval.Place{at("x", 0, 0), at("y", 5, 9), at("z", 0, 0)}},
		{Query: "none", Kind: "b", Relevant: []eval.Place{at("late", 0, 0)}},
	}
	report, err := eval.Run(t.Context(), cases, 4, func(context.Context, string, int) ([]eval.Place, error) {
		return []eval.Place{at("y", 1, 4), at("x", 1, 2), at("x", 3, 4), at("y", 9, 12), at("late", 1, 1)}, nil
	})
	// Ranks 2 and 4 count: (1/log2(3) + 1/log2(5)) / (1 + 1/log2(3) + 1/2).
	want := []eval.Scores{{Kind: "a", Queries: 1, NDCG: 0.4982, MRR: 0.5, Precision: 0.5, Recall: 0.6667}, {Kind: "b", Queries: 1}}
	if err != nil || !reflect.DeepEqual(report.ByKind, want) || report.All.MRR != 0.25 || len(report.Misses) != 1 || report.Misses[0].Query != "none" {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestParse(t *testing.T) {
	const line = `{"query": "q", "kind": "Why", "relevant": ["./a b.go:3-4", "docs\\c.md", "d.go:7"]}`
	one := eval.Case{Query: "q", Kind: "why", Relevant: []eval.Place{at("a b.go", 3, 4), at("docs/c.md", 0, 0), at("d.go", 7, 7)}}
	for name, content := range map[string]string{
		"lines":    line + "\n" + line,
		"windows":  "\ufeff" + line + "\r\n\r\n" + line + "\r\n",
		"comments": "# one\n" + line + " // two\n// three\n" + strings.Replace(line, `"]`, `",]`, 1),
		"a list":   "[ // all\n" + line + ",\n" + strings.ReplaceAll(line, ", ", ",\n") + ",\n]",
		"indented": strings.Repeat(strings.ReplaceAll(line, ", ", ",\n  ")+"\n", 2),
	} {
		if got, err := eval.Parse("q.jsonl", []byte(content)); err != nil || !reflect.DeepEqual(got, []eval.Case{one, one}) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	for content, want := range map[string]string{
		"# nothing\n":                           "no queries",
		line + "\n\n{oops}\n":                   "line 3",
		line + `{"query": "q"}`:                 "query 2",
		`{"query": "q", "relevant": ["a:9-2"]}`: "range of lines",
		strings.Repeat("[", 1<<20):              "line 1",
	} {
		if _, err := eval.Parse("q.jsonl", []byte(content)); !searchdocs.HasCode(err, searchdocs.CodeInvalidInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", content, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`[{"query": "q", "relevant": ["a:1-2",]}] // c`))
	f.Fuzz(func(t *testing.T, raw []byte) {
		cases, err := eval.Parse("f", raw)
		if (err == nil) == (len(cases) == 0) {
			t.Fatalf("%d cases and error %v", len(cases), err)
		}
	})
}

// TestRankingHolds tracks the quality of ranking. Raise a floor when it improves.
func TestRankingHolds(t *testing.T) {
	floors := map[string]float64{"symbol": 1, "error": 1, "reference": 0.95, "how-to": 0.85, "why": 0.95, "topic": 0.95}
	archive, err := txtar.ParseFile("testdata/courier.txtar")
	testkit.OK(t, err)
	files := testkit.Files{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	raw, err := os.ReadFile("testdata/queries.jsonl")
	testkit.OK(t, err)
	cases, err := eval.Parse("queries.jsonl", raw)
	testkit.OK(t, err)
	pool := codebase.NewPool(codebase.Config{CacheDir: t.TempDir()})
	defer pool.Close()
	source, err := pool.Open(t.Context(), codebase.Spec{Dir: testkit.Folder(t, files)})
	testkit.OK(t, err)
	defer source.Close()

	report, err := eval.Run(t.Context(), cases, 5, func(ctx context.Context, query string, k int) (places []eval.Place, err error) {
		err = source.Search(ctx, func(s *search.Searcher) error {
			found, err := s.Search(ctx, search.Query{Text: query, Limit: k})
			for _, h := range found.Hits {
				places = append(places, eval.Place{File: h.File, StartLine: h.StartLine, EndLine: h.EndLine})
			}
			return err
		})
		return places, err
	})
	testkit.OK(t, err)
	for _, scores := range report.ByKind {
		if scores.NDCG < floors[scores.Kind] {
			t.Errorf("%s: NDCG@5 is %.3f, below %.2f; misses: %v", scores.Kind, scores.NDCG, floors[scores.Kind], report.Misses)
		}
	}
}

func at(file string, start, end int) eval.Place {
	return eval.Place{File: file, StartLine: start, EndLine: end}
}
