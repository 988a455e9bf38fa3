package limit_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
)

func acquire(t *testing.T, slots *limit.Slots) (context.Context, func()) {
	t.Helper()
	ctx, release, err := slots.Acquire(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return ctx, release
}

func TestTooManyDownloadsAreRefusedAndOtherWorkIsNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slots := limit.NewSlots(1)
		for i := range 20 {
			ctx, release := acquire(t, slots)
			if _, err := limit.Yield(ctx); searchdocs.HasCode(err, searchdocs.CodeRateLimited) != (i >= 8) {
				t.Fatalf("call %d: %v", i, err)
			} else if err != nil {
				release()
			}
		}
	})
}

func TestResumingWaitsForASlotButNotForEver(t *testing.T) {
	for busyFor, want := range map[time.Duration]time.Duration{time.Second: time.Second, time.Minute: 10 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			slots, start := limit.NewSlots(1), time.Now()
			ctx, release := acquire(t, slots)
			outer, _ := limit.Yield(ctx)
			inner, _ := limit.Yield(ctx)
			_, releaseOther := acquire(t, slots)
			time.AfterFunc(busyFor, releaseOther)
			if inner(); time.Since(start) != 0 {
				t.Error("the inner wait took the slot back")
			}
			if outer(); time.Since(start) != want {
				t.Errorf("resumed after %v, want %v", time.Since(start), want)
			}
			release()
			if acquire(t, slots); time.Since(start) != busyFor {
				t.Errorf("the slot was free after %v, want %v", time.Since(start), busyFor)
			}
		})
	}
}
