//go:build linux

package endtoend

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/machine"
	"github.com/searchdocs/searchdocs/research"
)

func TestSixteenProcessesShareAColdCache(t *testing.T) {
	t.Parallel()
	// The second prune evicts whatever is not open, so only it may cost further fetches.
	for _, size := range []string{"5GB", "1"} {
		w := newWorld(t, tidewatch("1.0.0", 10))
		var fetches, running atomic.Int32
		w.troubled(func(out http.ResponseWriter, r *http.Request, git http.Handler) {
			fetches.Add(1)
			git.ServeHTTP(out, r)
		})
		askers := make([]*process, 16)
		for i := range askers {
			askers[i] = w.ask().start()
			running.Add(1)
			go func() {
				askers[i].wait()
				running.Add(-1)
			}()
		}
		prunes := 0
		for ; running.Load() > 0; prunes++ {
			if p := w.command("cache", "prune", "--cache-size", size); p.wait() != 0 {
				t.Error(p)
			}
		}
		for _, p := range askers {
			answered(t, p.answer(), "1.0.0")
			same(t, p.answer(), askers[0].answer())
		}
		runs := decode[[]struct{ State string }](t, w.command("runs", "--json").output())
		if len(runs) != len(askers) || size != "1" && fetches.Load() != 1 {
			t.Errorf("%d fetches gave the runs %v", fetches.Load(), runs)
		}
		t.Logf("%d fetches beside %d prunes to %s", fetches.Load(), prunes, size)
	}
}

// release adds versions 1.1.0 and on, up to count in all, and returns which one run i reads.
func (w world) release(count int) (versionOf func(i int) string) {
	versionOf = func(i int) string { return fmt.Sprintf("1.%d.0", i%count) }
	for i := 1; i < count; i++ {
		w.repo.Commit(tidewatch(versionOf(i), 1), "v"+versionOf(i))
	}
	return versionOf
}

func TestOneMachineHoldsTwoHundredRuns(t *testing.T) {
	t.Parallel()
	const runs = 200
	w := newWorld(t, tidewatch("1.0.0", 1))
	versionOf := w.release(4)
	var arrived atomic.Int32
	all := make(chan struct{})
	model := newModel(t, reading(), func(r *http.Request, turn int) { // holds each run until all are under way
		if turn == 0 && arrived.Add(1) == runs {
			close(all)
		}
		select {
		case <-all:
		case <-r.Context().Done():
		}
	})
	m := w.machine(research.Options{Model: model.client(t)})
	group, ctx := errgroup.WithContext(t.Context())
	var ids sync.Map
	for i := range runs {
		group.Go(func() error {
			got, err := m.Run(ctx, request(versionOf(i)))
			if err != nil {
				return err
			}
			answered(t, got, versionOf(i))
			if _, taken := ids.LoadOrStore(got.RunID, i); taken || len(got.Warnings) > 0 || got.Usage.Steps != len(reading()) {
				return fmt.Errorf("run %d gave %+v", i, got)
			}
			return nil
		})
	}
	testkit.OK(t, group.Wait())
}

// holdings are what a process could leak.
type holdings struct{ Goroutines, Files, HeapKB, ResidentKB int }

func measure(t *testing.T) holdings {
	http.DefaultClient.CloseIdleConnections()
	runtime.GC() // a pool takes two collections to empty
	debug.FreeOSMemory()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	files, err := os.ReadDir("/proc/self/fd")
	testkit.OK(t, err)
	return holdings{runtime.NumGoroutine(), len(files), int(memory.HeapAlloc >> 10), resident() >> 10}
}

// It is not parallel, as it measures its own process.
func TestASoakLeaksNothing(t *testing.T) {
	w := newWorld(t, tidewatch("1.0.0", 1))
	versionOf := w.release(11) // more than a machine keeps open
	m := w.machine(research.Options{Model: newModel(t, reading(), nil).client(t)})
	dir := testkit.Folder(t, w.files)
	const rounds = 4
	var first holdings
	for round := range rounds {
		for i := range *soak / rounds {
			soakOnce(t, m, i, versionOf(i), dir)
		}
		now := measure(t)
		t.Logf("after %d runs: %+v", (round+1)**soak/rounds, now)
		if round == 0 {
			first = now
		}
		if now.Goroutines > first.Goroutines+6 || now.Files > first.Files+10 || now.HeapKB > first.HeapKB+1024 || now.ResidentKB > first.ResidentKB+overhead()*16<<10 {
			t.Fatalf("it grew from %+v", first)
		}
	}
}

// soakOnce makes a run that answers, fails, is cancelled, or parses an edited file.
func soakOnce(t *testing.T, m *research.Machine, i int, version, dir string) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r, want := request(version), searchdocs.Code("")
	switch i % 5 {
	case 1:
		r.Version, want = "9", searchdocs.CodeVersionNotFound
	case 2:
		want = searchdocs.CodeCancelled
		r.OnEvent = func(e research.Event) {
			if e.Kind == machine.EventTool {
				cancel()
			}
		}
	case 3:
		testkit.Write(t, dir, testkit.Files{"src/wait.ts": tidewatch(rand.Text(), 0)["src/wait.ts"]})
		r = research.Request{Query: question, Dir: dir}
	}
	if got, err := m.Run(ctx, r); !searchdocs.HasCode(err, want) && (want != "" || len(got.Evidence) == 0) {
		t.Fatalf("run %d gave %v, want %q", i, err, want)
	}
}
