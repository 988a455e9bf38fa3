package machine

import (
	"context"
	"fmt"
	"slices"

	"github.com/qmuntal/stateless"

	"github.com/searchdocs/searchdocs"
)

type firingKey struct{}

// firing returns the checkpoint that a trigger is being fired on. For drawing,
// there is none, and the first state stands in.
func (d *Definition) firing(ctx context.Context) *Checkpoint {
	if at, ok := ctx.Value(firingKey{}).(*Checkpoint); ok {
		return at
	}
	return &Checkpoint{State: d.bindings[0].name}
}

// configure tells stateless the states and edges. Steps run outside
// it: a failed entry action would leave the state changed.
func (d *Definition) configure() *stateless.StateMachine {
	sm := stateless.NewStateMachineWithExternalStorage(
		func(ctx context.Context) (stateless.State, error) { return d.firing(ctx).State, nil },
		func(ctx context.Context, state stateless.State) error {
			d.firing(ctx).State, _ = state.(string)
			return nil
		},
		stateless.FiringImmediate,
	)
	sm.OnUnhandledTrigger(d.refuse)
	sm.Configure(running).Permit(triggerFail, Failed).Permit(triggerCancel, Cancelled)
	interrupted := func(ctx context.Context, _ ...any) (stateless.State, error) { return d.firing(ctx).Interrupted, nil }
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
				guards = append(guards, guard{d, e}.withinBound)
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
	definition *Definition
	edge       edge
}

func (g guard) withinBound(ctx context.Context, _ ...any) bool {
	return g.edge.open(g.definition.firing(ctx).Taken)
}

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
