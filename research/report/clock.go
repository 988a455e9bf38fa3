package report

import (
	"context"
	"time"

	"github.com/searchdocs/searchdocs/machine"
)

// clock is a run's time. It is not in the checkpoint, so a resumed run has all of it again.
type clock struct {
	started time.Time
	allowed time.Duration
}

type clockKey struct{}

func (c clock) at(share float64) time.Time {
	return c.started.Add(time.Duration(share * float64(c.allowed)))
}

func clockOf(ctx context.Context) clock {
	c, _ := ctx.Value(clockKey{}).(clock)
	return c
}

// by gives a step a context that ends at a share of the run's time. The step
// treats that as any other failure of a search, a page or a model. But if the
// caller's own context has ended, its outcome is dropped, to be made again on resuming.
func by[In any](share float64, step machine.Step[In, machine.Outcome[In]]) machine.Step[In, machine.Outcome[In]] {
	return func(ctx context.Context, in In) (machine.Outcome[In], error) {
		timed, cancel := context.WithDeadline(ctx, clockOf(ctx).at(share))
		defer cancel()
		outcome, err := step(timed, in)
		if ctx.Err() != nil {
			return outcome, ctx.Err()
		}
		return outcome, err
	}
}
