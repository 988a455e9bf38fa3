package limit

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/searchdocs/searchdocs"
)

const (
	// waitingPerSlot is how many calls may queue for each slot, and how many may wait for the network.
	waitingPerSlot = 8
	// resumePatience bounds the wait to get a slot back, because the caller may
	// hold a lock that all the running calls are waiting for.
	resumePatience = 10 * time.Second
)

// Slots bounds how many of a server's calls work at once. A call gives up its
// slot while it waits for the network, so a stalled host delays only its own callers.
type Slots struct {
	size     int64
	running  *semaphore.Weighted
	admitted atomic.Int64 // running or queued
	yielded  atomic.Int64
}

// NewSlots returns n slots.
func NewSlots(n int) *Slots { return &Slots{size: int64(n), running: semaphore.NewWeighted(int64(n))} }

// slot is one call's claim, which its goroutines share.
type slot struct {
	*Slots
	mu          sync.Mutex
	held, ended bool
	waits       int // calls of Yield that have not resumed
}

type slotKey struct{}

// Acquire waits for a slot, or fails with RATE_LIMITED if the queue is full. The
// call must use the returned context, and call release when it ends.
func (s *Slots) Acquire(ctx context.Context) (_ context.Context, release func(), _ error) {
	if s.admitted.Add(1) > s.size*(1+waitingPerSlot) {
		s.admitted.Add(-1)
		return nil, nil, busy("%d calls are running and its queue is full", s.size)
	}
	if err := s.running.Acquire(ctx, 1); err != nil {
		s.admitted.Add(-1)
		return nil, nil, err
	}
	claim := &slot{Slots: s, held: true}
	return context.WithValue(ctx, slotKey{}, claim), claim.end, nil
}

// Yield gives up the slot that ctx holds, if any, until resume is called. It
// fails with RATE_LIMITED if too many calls have done so already.
func Yield(ctx context.Context) (resume func(), _ error) {
	s, ok := ctx.Value(slotKey{}).(*slot)
	if !ok {
		return func() {}, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waits == 0 && !s.ended {
		if most := s.size * waitingPerSlot; s.yielded.Add(1) > most {
			s.yielded.Add(-1)
			return nil, busy("%d calls are waiting for downloads", most)
		}
		s.leave()
	}
	s.waits++
	return func() { s.resume(ctx) }, nil
}

func (s *slot) resume(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waits--; s.waits > 0 || s.ended {
		return
	}
	s.yielded.Add(-1)
	s.admitted.Add(1)
	ctx, cancel := context.WithTimeout(ctx, resumePatience)
	defer cancel()
	s.held = s.running.Acquire(ctx, 1) == nil
}

func (s *slot) end() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended = true; s.waits > 0 {
		s.yielded.Add(-1)
	} else {
		s.leave()
	}
}

func (s *slot) leave() {
	if s.admitted.Add(-1); s.held {
		s.held = false
		s.running.Release(1)
	}
}

func busy(why string, calls int64) error {
	return searchdocs.Errorf(searchdocs.TypeSession, searchdocs.CodeRateLimited, "the server is busy: "+why, calls).
		WithHint("Try again shortly, with fewer calls at once.").AsRetryable()
}
