package machine

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/qmuntal/stateless"

	"github.com/searchdocs/searchdocs"
)

// Definition is a checked set of states. It is immutable, and any number of
// runs may share it.
type Definition struct {
	bindings []Binding
}

// Define checks a machine: each state is bound once, each edge joins bound
// states, and each loop has a bound. The first binding is where the diagram starts.
func Define(bindings ...Binding) (*Definition, error) {
	d := &Definition{bindings: slices.Clone(bindings)}
	if err := d.check(); err != nil {
		return nil, searchdocs.Errorf(searchdocs.TypeInput, searchdocs.CodeInvalidInput, "invalid machine: %w", err)
	}
	return d, nil
}

// Status says what the run at this checkpoint needs next.
func (d *Definition) Status(at Checkpoint) Status {
	b, bound := d.binding(at.State)
	switch {
	case !bound:
		return Stopped
	case b.step == nil:
		return Finished
	case b.waits:
		return Waiting
	default:
		return Working
	}
}

// Policy returns the bounds of a state's step, for an engine that retries.
func (d *Definition) Policy(state string) Policy {
	b, _ := d.binding(state)
	return b.policy
}

// Next returns the checkpoint that follows a move. It does no I/O and leaves
// at unchanged.
func (d *Definition) Next(at Checkpoint, move Move) (Checkpoint, error) {
	if err := d.readable(at); err != nil {
		return at, err
	}
	next := at
	if err := d.stateless(&next).Fire(move.Trigger); err != nil {
		return at, err
	}
	next.Error, next.Interrupted = move.Error, ""
	if move.Error != nil {
		next.Interrupted = at.State
	}
	if move.Payload != nil {
		next.Payload = move.Payload
	}
	from, _ := d.binding(at.State)
	for _, e := range from.edges {
		if e.trigger == move.Trigger && e.bound > 0 {
			next.Taken = map[string]int{}
			maps.Copy(next.Taken, at.Taken)
			next.Taken[e.key()]++
		}
	}
	return next, nil
}

// stateless configures an instance whose state is at.State. Steps run outside
// it: a failed entry action would leave the state changed.
func (d *Definition) stateless(at *Checkpoint) *stateless.StateMachine {
	sm := stateless.NewStateMachineWithExternalStorage(
		func(context.Context) (stateless.State, error) { return at.State, nil },
		func(_ context.Context, state stateless.State) error { at.State = fmt.Sprint(state); return nil },
		stateless.FiringImmediate,
	)
	sm.OnUnhandledTrigger(d.refuse)
	sm.Configure(running).Permit(triggerFail, Failed).Permit(triggerCancel, Cancelled)
	interrupted := func(context.Context, ...any) (stateless.State, error) { return at.Interrupted, nil }
	sm.Configure(Failed).PermitDynamic(triggerResume, interrupted)
	sm.Configure(Cancelled).PermitDynamic(triggerResume, interrupted)
	for _, b := range d.bindings {
		state := sm.Configure(b.name)
		if b.step != nil {
			state.SubstateOf(running)
		}
		for _, e := range b.edges {
			var guards []stateless.GuardFunc
			if e.bound > 0 {
				guards = append(guards, guard{e, at.Taken}.withinBound)
			}
			if e.to == e.from {
				state.PermitReentry(e.trigger, guards...)
			} else {
				state.Permit(e.trigger, e.to, guards...)
			}
		}
	}
	return sm
}

// guard has a named method because stateless labels the diagram with its name.
type guard struct {
	edge  edge
	taken map[string]int
}

func (g guard) withinBound(context.Context, ...any) bool { return g.edge.open(g.taken) }

// refuse builds its errors by hand, as Next may not read the clock. It looks the
// edge up because stateless forgets the unmet guards of a substate.
func (d *Definition) refuse(_ context.Context, state stateless.State, trigger stateless.Trigger, _ []string) error {
	b, _ := d.binding(fmt.Sprint(state))
	if slices.ContainsFunc(b.edges, func(e edge) bool { return e.trigger == trigger }) {
		return &searchdocs.Error{
			Type: searchdocs.TypeSession, Code: searchdocs.CodeLimitExceeded,
			Message: fmt.Sprintf("the run has left %v by %v as often as it may", state, trigger), Hint: "Start a new run.",
		}
	}
	return &searchdocs.Error{
		Type: searchdocs.TypeSession, Code: searchdocs.CodeInternal,
		Message: fmt.Sprintf("state %v has no edge %q", state, trigger),
	}
}

func (d *Definition) binding(state string) (Binding, bool) {
	for _, b := range d.bindings {
		if b.name == state {
			return b, true
		}
	}
	return Binding{}, false
}

// readable refuses a checkpoint that another release or machine wrote, since
// stateless takes an unknown state for one with no transitions.
func (d *Definition) readable(at Checkpoint) error {
	state := at.State
	if state == Failed || state == Cancelled {
		state = at.Interrupted
	}
	if _, bound := d.binding(state); bound && at.Format == checkpointFormat {
		return nil
	}
	return &searchdocs.Error{
		Type: searchdocs.TypeSession, Code: searchdocs.CodeStoreTooNew,
		Message: fmt.Sprintf("this release cannot read a checkpoint of format %d in state %q", at.Format, state),
		Hint:    "Resume it with the release that wrote it, or start a new run.",
	}
}
