package report_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tmc/langchaingo/llms"

	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/research/report"
	"github.com/searchdocs/searchdocs/research/researchtest"
	"github.com/searchdocs/searchdocs/research/websearch"
)

const topic = "widget cache eviction"

type script = map[string][]testkit.Turn

func pages(folder string, n int) (paths []string) {
	for i := range n {
		paths = append(paths, fmt.Sprintf("/%s/%s%c", folder, folder, 'a'+i))
	}
	return paths
}

func finds(paths ...string) func(string) []string { return func(string) []string { return paths } }

// stall is a turn that never answers.
func stall(ctx context.Context, _ testkit.Prompt) (*llms.ContentChoice, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

// rig is a machine that searches a loopback web with SearXNG, unless told otherwise.
type rig struct {
	*report.Machine
	web     *testkit.Web
	library *research.Machine
	events  researchtest.Recorder
}

type setup struct {
	web     testkit.WebOptions
	shared  research.Options
	options report.Options
	search  func(url string) websearch.Searcher
}

func newRig(t *testing.T, s setup) *rig {
	t.Helper()
	if s.web.Hits == nil {
		s.web.Hits = finds(pages("docs", 9)...)
	}
	r := &rig{web: testkit.NewWeb(t, s.web)}
	s.shared.AllowHosts = []string{"127.0.0.1"}
	r.library = researchtest.NewMachine(t, s.shared)
	s.options.Search = []websearch.Searcher{websearch.SearXNG{URL: r.web.URL}}
	if s.search != nil {
		s.options.Search[0] = s.search(r.web.URL)
	}
	var err error
	if r.Machine, err = report.NewMachine(r.library, s.options); err != nil {
		t.Fatal(err)
	}
	return r
}

// run writes a report, and checks what must hold of every one.
func (r *rig) run(t *testing.T, request report.Request) report.Report {
	t.Helper()
	if request.OnEvent = r.events.Record; request.Topic == "" {
		request.Topic = topic
	}
	got, err := r.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	var titles []string
	for _, section := range got.Sections {
		titles = append(titles, section.Title)
		for i, quote := range section.Quotes {
			source := got.Sources[section.Citations[i]-1]
			first, second := testkit.Article(source.URL)
			if source.ID != quote.Source || source.Kind == report.KindPage && !strings.Contains(first+second, strings.Join(strings.Fields(quote.Text), " ")) ||
				!strings.Contains(section.Body, fmt.Sprintf(" [%d", source.ID)) {
				t.Errorf("%s cites %+v of %+v", section.Title, quote, source)
			}
		}
	}
	if frame := slices.Delete(slices.Clone(titles), 3, len(titles)-4); strings.Join(frame, ",") != "Abstract,Table of Contents,Introduction,Methodology,Limitations,Key Learnings,References" {
		t.Errorf("the sections are %q", titles)
	}
	return got
}

func (r *rig) took(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(r.events.Triggers(), " "); got != want {
		t.Errorf("the run took %s, want %s", got, want)
	}
}

// says requires text to hold each of parts, or not to hold one that starts with "!".
func says(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if bare, negated := strings.CutPrefix(part, "!"); strings.Contains(text, bare) == negated {
			t.Fatalf("want %q of:\n%s", part, text)
		}
	}
}
