//go:build linux

package endtoend

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/machine"
	"github.com/searchdocs/searchdocs/research"
)

// The run is cancelled at each of its events in turn, and so in every state.
func TestARunCancelledAtAnyEventResumes(t *testing.T) {
	t.Parallel()
	w := newWorld(t, tidewatch("1.0.0", 3))
	options := research.Options{Model: newModel(t, reading(), nil).client(t)}
	want, err := w.machine(options).Run(t.Context(), request("1.0.0"))
	testkit.OK(t, err)
	states := map[string]bool{}
	for point := 0; ; point++ {
		m, r, events := w.in(t).machine(options), request("1.0.0"), 0
		ctx, cancel := context.WithCancel(t.Context())
		r.OnEvent = func(e research.Event) {
			if e.Kind == machine.EventTransition {
				return // the next state's start comes at once
			}
			if events++; events == point+1 {
				states[e.State] = true
				cancel()
			}
		}
		got, err := m.Run(ctx, r)
		if cancel(); events <= point {
			break
		}
		if !errors.Is(err, context.Canceled) || !searchdocs.HasCode(err, searchdocs.CodeCancelled) {
			t.Fatalf("cancelled at event %d, it gave %v and %+v", point, err, got)
		}
		got, err = m.Resume(t.Context(), searchdocs.AsError(err, "").Details.RunID, "")
		testkit.OK(t, err)
		same(t, got, want)
	}
	if len(states) != 6 {
		t.Errorf("it was cancelled only in %v", states)
	}
}

// interrupt presses Ctrl-C once p has stalled, on something that never ends by itself.
func interrupt(p *process, stalled <-chan struct{}) (runID string) {
	p.t.Helper()
	p.start()
	select {
	case <-stalled:
	case <-time.After(patience):
		p.wait()
		p.t.Fatalf("it never stalled: %s", p)
	}
	testkit.OK(p.t, p.Process.Signal(os.Interrupt))
	return p.failure(searchdocs.CodeCancelled).Details.RunID
}

func TestAnInterruptEndsEveryWait(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]func(w world, stalled chan struct{}){
		"for the model's plan": func(w world, stalled chan struct{}) {
			interrupt(w.with(newModel(w, reading(), stallAt(0, stalled)).env()...).command("ask", "--json", "how do I wait?"), stalled)
		},
		"for a list of tags": func(w world, stalled chan struct{}) {
			silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { stallAt(0, stalled)(r, 0) }))
			w.Cleanup(silent.Close)
			interrupt(w.ask("--url", silent.URL+"/acme/tidewatch"), stalled)
		},
		"for the rest of a transfer, or for another process's": func(w world, stalled chan struct{}) {
			calm := w.troubled(func(out http.ResponseWriter, r *http.Request, git http.Handler) {
				sendHalf(out, r, git)
				stallAt(0, stalled)(r, 0)
			})
			first := w.ask().start()
			<-stalled
			follower := w.ask("--log-level=debug")
			follower.Stderr = watchFor("state=Clone", stalled)
			second := interrupt(follower, stalled)
			testkit.OK(w, first.Process.Signal(os.Interrupt))
			id := first.failure(searchdocs.CodeCancelled).Details.RunID
			calm()
			answered(w, w.resume(id).answer(), "1.0.0")
			answered(w, w.resume(second).answer(), "1.0.0")
		},
		"for the agent's turn": func(w world, stalled chan struct{}) {
			id := interrupt(w.with(newModel(w, reading(), stallAt(2, stalled)).env()...).ask(), stalled)
			rest := newModel(w, reading(), nil)
			answered(w, w.with(rest.env()...).resume(id).answer(), "1.0.0")
			if turns, _ := rest.seen(); fmt.Sprint(turns) != "[2 3]" {
				w.Errorf("it went on with turns %v", turns)
			}
		},
		"for the question": func(w world, stalled chan struct{}) {
			p := w.command("ask", "--json", "-")
			in, err := p.StdinPipe()
			testkit.OK(w, err)
			go func() {
				_, _ = in.Write(make([]byte, 100<<10)) // more than a pipe holds, so it is reading
				stalled <- struct{}{}
			}()
			interrupt(p, stalled)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newWorld(t, tidewatch("1.0.0", 3)), make(chan struct{}, 8))
		})
	}
}

type writerFunc func(p []byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

// watchFor returns a writer that tells seen of each write that holds text.
func watchFor(text string, seen chan<- struct{}) io.Writer {
	return writerFunc(func(p []byte) {
		if strings.Contains(string(p), text) {
			seen <- struct{}{}
		}
	})
}

func TestNoChildOutlivesAnInterruptOrATimeout(t *testing.T) {
	t.Parallel()
	sleep, err := exec.LookPath("sleep")
	testkit.OK(t, err)
	for _, code := range []searchdocs.Code{searchdocs.CodeCancelled, searchdocs.CodeTimeout} {
		bin := t.TempDir()
		pids := filepath.Join(bin, "pids")
		npm := fmt.Sprintf("#!/bin/sh\ntrap '' INT TERM\n%s 600 &\necho $$ $! >> %s\nwait\n", sleep, pids)
		testkit.OK(t, os.WriteFile(filepath.Join(bin, "npm"), []byte(npm), 0o755))
		p := newWorld(t, nil).with("PATH="+bin).ask("--package=slackwater", "--source=registry")
		children := func() []string {
			listed, _ := os.ReadFile(pids)
			return strings.Fields(string(listed))
		}
		if code == searchdocs.CodeTimeout {
			p.Args = append(p.Args, "--timeout=3s")
		} else {
			p.start()
			eventually(t, "npm runs", func() bool { return len(children()) > 0 })
			testkit.OK(t, p.Process.Signal(os.Interrupt))
		}
		p.failure(code)
		for _, pid := range children() {
			eventually(t, "process "+pid+" is gone", func() bool {
				stat, err := os.ReadFile("/proc/" + pid + "/stat")
				return err != nil || strings.Contains(string(stat), ") Z ")
			})
		}
	}
}
