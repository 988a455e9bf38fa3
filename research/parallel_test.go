package research_test

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tmc/langchaingo/llms"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/research/researchtest"
)

var citing = testkit.Say("It waits [src/wait.ts:1-2].")

func TestRunAll(t *testing.T) {
	w := newWorld(t)
	var arrived, busy, most atomic.Int32
	var five sync.WaitGroup
	five.Add(5)
	fast := testkit.Always(func(ctx context.Context, p testkit.Prompt) (*llms.ContentChoice, error) {
		most.Store(max(most.Load(), busy.Add(1)))
		defer busy.Add(-1)
		if arrived.Add(1) <= 5 { // none answers until five are at work
			five.Done()
			five.Wait()
		}
		if slices.Contains(p.Tools, "research") || slices.Contains(p.Tools, "search_docs") {
			t.Errorf("a researcher could start others: %v", p.Tools)
		}
		return citing(ctx, p)
	})
	project := testkit.Folder(t, tidewatch("3.0.0", "7", ""))
	m := w.machine(research.Options{Model: testkit.NewModel(), FastModel: fast, ProjectDir: project})
	outcomes := m.RunAll(t.Context(), append(slices.Repeat([]research.Request{pinned("1")}, 7), pinned("9"), research.Request{Query: timeoutQuestion}))

	fetched := 0
	for _, outcome := range outcomes[:7] {
		if outcome.Error != nil || outcome.Result.Usage.Steps != 1 {
			t.Fatalf("%+v", outcome)
		} else if !outcome.Result.Cached {
			fetched++
		}
	}
	if fetched != 1 || most.Load() > 5 {
		t.Errorf("fetched %d times, with %d at once", fetched, most.Load())
	}
	_ = failure(t, outcomes[7].Error, searchdocs.CodeVersionNotFound)
	if last := outcomes[8]; last.Result == nil || last.Result.Metadata.Origin != searchdocs.OriginDir || last.Prompt != timeoutQuestion {
		t.Errorf("a prompt that names no package gave %+v", last)
	}
}

func TestResearchersShareOneBudget(t *testing.T) {
	w := newWorld(t)
	model := testkit.Always(citing)
	outcomes := w.machine(research.Options{Model: model, Budget: research.Budget{Tokens: 100}}).RunAll(t.Context(), slices.Repeat([]research.Request{pinned("1")}, 8))
	if turns := len(model.Prompts()); turns < 1 || turns > 5 {
		t.Errorf("the model took %d turns", turns)
	}
	contains(t, "the last one's warnings", warnings(*outcomes[7].Result), "budget was spent")
	contains(t, "its findings", outcomes[7].Result.Findings, "10000")
}

// BenchmarkResearchers reports how long five researchers take beside one, each
// taking three turns of a model that needs 200 ms for a turn.
func BenchmarkResearchers(b *testing.B) {
	model := testkit.Always(func(ctx context.Context, p testkit.Prompt) (*llms.ContentChoice, error) {
		time.Sleep(200 * time.Millisecond)
		if len(p.Tools) > 0 {
			return testkit.Call("grep_search", `{"pattern":"waitFor"}`)(ctx, p)
		}
		return citing(ctx, p)
	})
	m := researchtest.NewMachine(b, research.Options{Model: model, Budget: research.Budget{Steps: 3}})
	request := pinned("1")
	request.URL = researchtest.Repository(b, researchtest.Release{Tag: "v1.4.0", Files: tidewatch("1.4.0", "1", "")})
	timed := func(n int) float64 {
		began := time.Now()
		for _, outcome := range m.RunAll(b.Context(), slices.Repeat([]research.Request{request}, n)) {
			if outcome.Error != nil || outcome.Result.Usage.Steps != 3 {
				b.Fatalf("%+v", outcome)
			}
		}
		return time.Since(began).Seconds()
	}
	timed(1) // fetches and indexes
	var one, five float64
	for b.Loop() {
		one, five = one+timed(1), five+timed(5)
	}
	b.ReportMetric(five/one, "five/one")
}
