package discovery

import (
	"context"
	"sync"
)

// flights keeps the runs that need one answer at the same time from all asking
// the network for it. The zero value is ready.
type flights struct {
	pending sync.Map // by key, a channel that is closed when its question has been asked
}

// join waits for whoever is asking key, or else has later callers wait until
// done is called. Nothing is handed over: a waiter finds the answer in the
// store, or asks for itself, so one run's failure is never another's.
func (f *flights) join(ctx context.Context, key string) (done func()) {
	mine := make(chan struct{})
	if other, taken := f.pending.LoadOrStore(key, mine); taken {
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
		}
		return func() {}
	}
	return func() {
		f.pending.Delete(key)
		close(mine)
	}
}
