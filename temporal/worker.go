package temporal

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/machine"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/tracing"
)

const stepActivity = "searchdocs.Step"

// Options adjust a worker. The zero value works.
type Options struct {
	// HeartbeatTimeout is how soon a dead worker's step moves to another, 30
	// seconds by default. The agent's turns are saved in heartbeats, which the SDK
	// holds back for up to the worker's MaxHeartbeatThrottleInterval: a turn
	// taken just before a worker dies may be taken again.
	HeartbeatTimeout time.Duration
}

// Registry is the part of a [worker.Worker] that [Register] needs.
type Registry interface {
	RegisterWorkflowWithOptions(workflow any, options workflow.RegisterOptions)
	RegisterActivityWithOptions(activity any, options activity.RegisterOptions)
}

var _ Registry = worker.Worker(nil)

// engine is a machine as one worker runs it.
type engine struct {
	machine    *research.Machine
	definition *machine.Definition
	options    Options
}

// Register has a worker run m's questions. m's OnEvent gets the events of the
// steps that run on this worker; transitions are in the workflow's history.
func Register(w Registry, m *research.Machine, options Options) {
	options.HeartbeatTimeout = cmp.Or(options.HeartbeatTimeout, 30*time.Second)
	e := &engine{m, m.Definition(), options}
	w.RegisterWorkflowWithOptions(e.ask, workflow.RegisterOptions{Name: WorkflowName})
	w.RegisterActivityWithOptions(e.execute, activity.RegisterOptions{Name: stepActivity})
}

// opening is how a run starts, under the options of the worker that began it.
type opening struct {
	At   machine.Checkpoint `json:"at"`
	Time time.Duration      `json:"time,omitempty"`
}

func (e *engine) begin(_ context.Context, runID string, in Input) (opening, error) {
	at, err := e.machine.Begin(runID, in.Request, in.Session)
	if err != nil {
		return opening{}, sent(searchdocs.AsError(err, searchdocs.TypeInput), false)
	}
	return opening{at, cmp.Or(in.Request.Budget.Time, e.machine.Options().Budget.Time)}, nil
}

// execute is the activity: one attempt at one step, from the progress that the
// last attempt saved.
func (e *engine) execute(ctx context.Context, at machine.Checkpoint, answer string) (machine.Move, error) {
	pulse := &pulse{}
	if activity.HasHeartbeatDetails(ctx) && activity.GetHeartbeatDetails(ctx, &pulse.last) == nil && pulse.last.Payload != nil {
		at.Payload = pulse.last.Payload
	}
	defer pulse.keepUp(ctx, e.options.HeartbeatTimeout/3)()

	info := activity.GetInfo(ctx)
	emit := e.emitter(info.WorkflowExecution.ID)
	emit(machine.Event{Kind: machine.EventStarted, State: at.State})
	move, err := e.definition.Execute(tracing.Enable(ctx), at, answer, machine.Hooks{Emit: emit, SaveProgress: pulse.save})
	if err == nil {
		return move, nil
	}
	// A worker that is shutting down cancels its steps, and another should take them.
	failure := searchdocs.AsError(err, searchdocs.TypeSession)
	return move, sent(failure, ctx.Err() != nil || failure.Retryable && int(info.Attempt) <= e.definition.Policy(at.State).Retries)
}

func (e *engine) emitter(runID string) func(machine.Event) {
	options := e.machine.Options()
	var mu sync.Mutex
	return func(event machine.Event) {
		if event.RunID, event.Time = runID, time.Now(); !options.KeepBodies {
			event.Body = ""
		}
		if options.OnEvent != nil {
			mu.Lock()
			defer mu.Unlock()
			options.OnEvent(event)
		}
	}
}

// pulse sends a step's heartbeats, each of which carries its latest progress.
type pulse struct {
	mu   sync.Mutex
	last struct {
		Payload json.RawMessage `json:"payload,omitempty"`
	}
}

func (p *pulse) save(ctx context.Context, payload json.RawMessage) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if payload != nil {
		p.last.Payload = payload
	}
	activity.RecordHeartbeat(ctx, p.last)
	return nil
}

// keepUp beats while a step is busy with something slow, until stop is called.
func (p *pulse) keepUp(ctx context.Context, every time.Duration) (stop func()) {
	done := make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(every):
				_ = p.save(ctx, nil) // it cannot fail
			}
		}
	})
	return func() { close(done); beating.Wait() }
}
