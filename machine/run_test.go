package machine_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/machine"
)

type question struct{ N int }

const (
	work machine.State[int]      = "Work"
	ask  machine.State[question] = "Ask"
	done machine.State[string]   = "Done"
)

var (
	again    = machine.NewEdge(work, "Again", work).AtMost(2)
	unsure   = machine.NewEdge(work, "Unsure", ask)
	finished = machine.NewEdge(work, "Finished", done)
	answered = machine.NewEdge(ask, "Answered", work).AtMost(1)
)

type step = machine.Step[int, machine.Outcome[int]]

func define(t *testing.T, s step, policy machine.Policy) *machine.Definition {
	t.Helper()
	d, err := machine.Define(
		machine.Work(work, s, again, unsure, finished).With(policy),
		machine.Wait(ask, func(_ context.Context, q question, answer string) (machine.Outcome[question], error) {
			if answer == "" {
				return machine.Outcome[question]{}, errors.New("say something")
			}
			return answered.With(q.N + len(answer)), nil
		}, answered),
		machine.Final(done),
	)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func start(t *testing.T, d *machine.Definition, options machine.Options) *machine.Run {
	t.Helper()
	at, _ := work.Checkpoint(0)
	return resume(t, d, at, options)
}

func resume(t *testing.T, d *machine.Definition, at machine.Checkpoint, options machine.Options) *machine.Run {
	t.Helper()
	var stored machine.Checkpoint
	encoded, _ := json.Marshal(at)
	if err := json.Unmarshal(encoded, &stored); err != nil {
		t.Fatal(err)
	}
	run, err := d.Run(stored, options)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func flaky() error {
	return searchdocs.Errorf(searchdocs.TypeGit, searchdocs.CodeNetwork, "reset").AsRetryable()
}

func TestFailuresStopTheRunWithACode(t *testing.T) {
	hang := func(ctx context.Context, _ int) (machine.Outcome[int], error) {
		<-ctx.Done()
		return machine.Outcome[int]{}, errors.New("a client flattened the cause")
	}
	for name, c := range map[string]struct {
		step    step
		policy  machine.Policy
		options machine.Options
		code    searchdocs.Code
		is      error
	}{
		"panic":      {step: func(context.Context, int) (machine.Outcome[int], error) { panic("boom") }, code: searchdocs.CodeInternal},
		"no outcome": {step: func(context.Context, int) (machine.Outcome[int], error) { return machine.Outcome[int]{}, nil }, code: searchdocs.CodeInternal},
		"loop bound": {step: func(context.Context, int) (machine.Outcome[int], error) { return again.With(0), nil }, code: searchdocs.CodeLimitExceeded},
		"state time": {step: hang, policy: machine.Policy{Timeout: time.Second}, code: searchdocs.CodeTimeout, is: context.DeadlineExceeded},
		"run time":   {step: hang, options: machine.Options{Timeout: time.Second}, code: searchdocs.CodeTimeout, is: context.DeadlineExceeded},
		"run time adds up": {
			step: func(context.Context, int) (machine.Outcome[int], error) {
				time.Sleep(600 * time.Millisecond)
				return again.With(0), nil
			},
			options: machine.Options{Timeout: time.Second}, code: searchdocs.CodeTimeout,
		},
		"full disk": {
			step: func(context.Context, int) (machine.Outcome[int], error) { return finished.With(""), nil },
			options: machine.Options{Save: func(context.Context, machine.Checkpoint) error {
				return searchdocs.Errorf(searchdocs.TypeSession, searchdocs.CodeDisk, "full")
			}},
			code: searchdocs.CodeDisk,
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				run := start(t, define(t, c.step, c.policy), c.options)
				err := run.Continue(t.Context())
				if !searchdocs.HasCode(err, c.code) || c.is != nil && !errors.Is(err, c.is) {
					t.Errorf("error = %#v, want %s", err, c.code)
				}
				if at := run.Checkpoint(); at.State != machine.Failed || at.Interrupted != "Work" || at.Error.Timestamp.IsZero() {
					t.Errorf("checkpoint = %+v", at)
				}
				if later := run.Step(t.Context()); !searchdocs.HasCode(later, c.code) {
					t.Errorf("a later step gave %v", later)
				}
			})
		})
	}
}

func TestRetriesStartFromSavedProgress(t *testing.T) {
	for retries, want := range map[int]machine.Status{1: machine.Stopped, 2: machine.Finished} {
		synctest.Test(t, func(t *testing.T) {
			var seen []int
			d := define(t, func(ctx context.Context, n int) (machine.Outcome[int], error) {
				if seen = append(seen, n); n < 2 {
					return machine.Outcome[int]{}, errors.Join(work.Save(ctx, n+1), flaky())
				}
				return finished.With("ok"), nil
			}, machine.Policy{Retries: retries})
			began := time.Now()
			run := start(t, d, machine.Options{})
			_ = run.Continue(t.Context())
			if run.Status() != want || !slices.Equal(seen, []int{0, 1, 2}[:retries+1]) || time.Since(began) == 0 {
				t.Errorf("%d retries: status %v, payloads %v, paused %v", retries, run.Status(), seen, time.Since(began))
			}
		})
	}
}

func TestACancelledRunResumesWhereItSaved(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	d := define(t, func(ctx context.Context, n int) (machine.Outcome[int], error) {
		if n == 7 {
			return finished.With("resumed"), nil
		}
		cancel()
		return machine.Outcome[int]{}, errors.Join(work.Save(ctx, 7), ctx.Err())
	}, machine.Policy{Retries: 3})
	var saved machine.Checkpoint
	options := machine.Options{Save: func(ctx context.Context, at machine.Checkpoint) error { saved = at; return ctx.Err() }}

	if err := start(t, d, options).Continue(ctx); !errors.Is(err, context.Canceled) || saved.State != machine.Cancelled {
		t.Fatalf("error %v, saved %+v", err, saved)
	}
	if err := resume(t, d, saved, options).Continue(t.Context()); err != nil {
		t.Fatal(err)
	}
	if got, err := done.Payload(saved); got != "resumed" || saved.Error != nil {
		t.Errorf("result %q, %v, %+v", got, err, saved)
	}
}

func TestWaitingAndEvents(t *testing.T) {
	d := define(t, func(ctx context.Context, n int) (machine.Outcome[int], error) {
		machine.Emit(ctx, machine.Event{Kind: machine.EventTool, Tool: "look", Body: "private"})
		switch {
		case n == 0:
			return unsure.With(question{10}), nil
		case again.Open(ctx):
			return again.With(n + 1), nil
		}
		return finished.With(strings.Repeat("x", n)), nil
	}, machine.Policy{})
	var moves []string
	var logs bytes.Buffer
	options := machine.Options{ID: "r1", Logger: slog.New(slog.NewTextHandler(&logs, &slog.HandlerOptions{Level: slog.LevelDebug})), OnEvent: func(e machine.Event) {
		if e.RunID != "r1" || e.Body != "" {
			t.Errorf("event %+v", e)
		}
		if e.Kind == machine.EventTransition {
			moves = append(moves, e.Trigger)
		}
	}}
	run := start(t, d, options)
	if err := run.Answer(t.Context(), "early"); !searchdocs.HasCode(err, searchdocs.CodeInvalidInput) {
		t.Errorf("an early answer gave %v", err)
	}
	if err := run.Continue(t.Context()); err != nil || run.Status() != machine.Waiting {
		t.Fatalf("status %v, %v", run.Status(), err)
	}
	run = resume(t, d, run.Checkpoint(), options)
	if err := run.Answer(t.Context(), ""); err == nil || run.Status() != machine.Waiting {
		t.Fatalf("a refused answer left status %v, %v", run.Status(), err)
	}
	if err := errors.Join(run.Answer(t.Context(), "abc"), run.Continue(t.Context())); err != nil {
		t.Fatal(err)
	}
	if got, _ := done.Payload(run.Checkpoint()); len(got) != 15 {
		t.Errorf("result %q", got)
	}
	if want := []string{"Unsure", "Answered", "Again", "Again", "Finished"}; !slices.Equal(moves, want) {
		t.Errorf("moves %v, want %v", moves, want)
	}
	if !strings.Contains(logs.String(), "tool=look") || strings.Contains(logs.String(), "private") {
		t.Errorf("logs:\n%s", &logs)
	}
}

func TestForeignCheckpointsAreRefused(t *testing.T) {
	d := define(t, nil, machine.Policy{})
	for _, at := range []machine.Checkpoint{{Format: 2, State: "Work"}, {Format: 1, State: "Other"}, {Format: 1, State: machine.Failed}} {
		if _, err := d.Run(at, machine.Options{}); !searchdocs.HasCode(err, searchdocs.CodeStoreTooNew) {
			t.Errorf("%+v gave %v", at, err)
		}
	}
}

func TestADecodedCheckpointKeepsNothingOfAnEarlierRun(t *testing.T) {
	d := define(t, func(context.Context, int) (machine.Outcome[int], error) { return finished.With("first"), nil }, machine.Policy{})
	run := start(t, d, machine.Options{})
	if err := run.Continue(t.Context()); err != nil {
		t.Fatal(err)
	}
	at := run.Checkpoint()
	if err := json.Unmarshal([]byte(`{"format":1,"state":"Done","payload":"other"}`), &at); err != nil {
		t.Fatal(err)
	}
	if got, err := done.Payload(at); got != "other" {
		t.Errorf("the other run's result is %q: %v", got, err)
	}
	if kept := string(run.Checkpoint().Payload); kept != `"first"` {
		t.Errorf("the first run's payload became %s", kept)
	}
}

func TestRunsAndAttemptsShareNoPayload(t *testing.T) {
	const (
		fill  machine.State[int]   = "Fill"
		count machine.State[[]int] = "Count"
		total machine.State[int]   = "Total"
	)
	filled, counted := machine.NewEdge(fill, "Filled", count), machine.NewEdge(count, "Counted", total)
	var tried sync.Map
	d, err := machine.Define(
		machine.Work(fill, func(_ context.Context, n int) (machine.Outcome[int], error) { return filled.With([]int{n, 0}), nil }, filled),
		machine.Work(count, func(_ context.Context, in []int) (none machine.Outcome[[]int], _ error) {
			in[1]++
			if _, again := tried.LoadOrStore(in[0], true); !again {
				return none, searchdocs.Errorf(searchdocs.TypeGit, searchdocs.CodeNetwork, "the line dropped").AsRetryable()
			}
			return counted.With(in[0] + in[1]), nil
		}, counted).With(machine.Policy{Retries: 1}),
		machine.Final(total),
	)
	if err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for n := range 50 {
		at, _ := fill.Checkpoint(n)
		run := resume(t, d, at, machine.Options{RetryDelay: time.Nanosecond})
		group.Go(func() {
			err := run.Continue(t.Context())
			if got, _ := total.Payload(run.Checkpoint()); got != n+1 {
				t.Errorf("run %d gives %d: %v", n, got, err)
			}
		})
	}
	group.Wait()
}
