//go:build linux

package endtoend

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/machine"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/store"
)

// A kill point is a line of the debug log and a delay after it. The points are
// drawn evenly from these phases of an undisturbed run, so that the short ones
// get their share.
const (
	fetching = iota
	indexing
	conversing
	betweenStates // where little but a checkpoint happens
	phases
)

// moment is a line of the log, and how long it was until the next.
type moment struct {
	line  int
	lasts time.Duration
}

func TestAKilledRunResumesToTheSameResult(t *testing.T) {
	t.Parallel()
	w := newWorld(t, tidewatch("1.0.0", 30))
	want, moments := rehearse(w.with(newModel(t, reading(), nil).env()...))
	var mu sync.Mutex
	found := map[string]int{}
	t.Cleanup(func() { t.Log("the kills left runs in", found) })
	random := rand.New(rand.NewPCG(*seed, 0))
	for i := range *kills {
		among := moments[i%phases]
		at := among[random.IntN(len(among))]
		at.lasts = time.Duration(random.Float64() * float64(at.lasts))
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			where := killAndResume(w.in(t), at, want)
			mu.Lock()
			defer mu.Unlock()
			found[where]++
		})
	}
}

// follow runs ask, and calls each with the lines of its log until that returns false.
func follow(w world, each func(line int, entry string) bool) *process {
	p := w.ask("--log-level=debug", "--log-format=json")
	p.Stderr = nil
	log, err := p.StderrPipe()
	testkit.OK(w, err)
	p.start()
	for line, lines := 0, bufio.NewScanner(log); lines.Scan(); line++ {
		if !each(line, lines.Text()) {
			_ = p.Process.Kill() // it may just have finished
			break
		}
	}
	p.wait()
	return p
}

// rehearse returns the result of an undisturbed run, and its moments by phase.
func rehearse(w world) (want research.Result, moments [phases][]moment) {
	type entry struct {
		Time       time.Time
		Msg, State string
	}
	var log []entry
	want = follow(w, func(_ int, line string) bool {
		log = append(log, decode[entry](w, line))
		return true
	}).answer()
	contains(w, want.Findings, "It is 10000 [src/wait.ts:1-2]")
	spoken := false
	for i, e := range log[:len(log)-1] {
		phase := betweenStates
		switch spoken = spoken || e.Msg == string(machine.EventModel); {
		case e.Msg == string(machine.EventTransition):
		case e.State == research.StateClone:
			phase = fetching
		case e.State == research.StateResearch && spoken:
			phase = conversing
		case e.State == research.StateResearch:
			phase = indexing
		}
		moments[phase] = append(moments[phase], moment{i, log[i+1].Time.Sub(e.Time)})
	}
	for phase, found := range moments {
		if len(found) == 0 {
			w.Fatalf("phase %d is not in the log %+v", phase, log)
		}
	}
	return want, moments
}

// killAndResume returns what the kill left.
func killAndResume(w world, at moment, want research.Result) string {
	before, after := newModel(w, reading(), nil), newModel(w, reading(), nil)
	follow(w.with(before.env()...), func(line int, _ string) bool {
		if line == at.line {
			time.Sleep(at.lasts)
		}
		return line < at.line
	})
	w.snapshotsAreWhole()
	run, saved := lastRun(w)
	staged := len(w.cached("staging/*")) > 0

	got := w.with(after.env()...).resume(run.ID).answer()
	same(w, got, want)
	w.snapshotsAreWhole()
	first, _ := before.seen()
	second, _ := after.seen()
	if saved < len(first)-1 || !slices.Equal(second, []int{0, 1, 2, 3}[saved:]) || got.RunID != run.ID {
		w.Errorf("turns %v were asked for, %d were saved, and then run %s asked for %v as %s", first, saved, run.ID, second, got.RunID)
	}
	if left := w.cached("staging/*"); len(left) > 0 && run.State == research.StateClone && !got.Cached {
		w.Errorf("the second fetch left %v", left)
	}
	switch {
	case run.State == research.StateResearch:
		return fmt.Sprintf("Research(%d turns saved)", saved)
	case staged:
		return run.State + "(files staged)"
	}
	return run.State
}

// lastRun returns the one stored run, and how many of the model's turns it holds.
// It reads a copy of the store, so that recovery is left to the next process.
func lastRun(w world) (_ store.Run, turns int) {
	dir := w.TempDir()
	for _, file := range w.cached("store.db*") {
		content, err := os.ReadFile(file)
		testkit.OK(w, err)
		testkit.OK(w, os.WriteFile(filepath.Join(dir, filepath.Base(file)), content, 0o600))
	}
	db := store.New(dir, store.Options{})
	defer db.Close()
	runs, err := db.Runs(w.Context(), 0)
	if err != nil || len(runs) != 1 {
		w.Fatalf("the store has %d runs: %v", len(runs), err)
	}
	run, err := db.LoadRun(w.Context(), runs[0].ID)
	testkit.OK(w, err)
	var at struct {
		Payload struct {
			Transcript, Result struct{ Usage searchdocs.Usage }
		}
	}
	testkit.OK(w, json.Unmarshal(run.Checkpoint, &at))
	return run, at.Payload.Transcript.Usage.Steps + at.Payload.Result.Usage.Steps
}
