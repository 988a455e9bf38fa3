package codebase

import (
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func hold(t *testing.T, pool *Pool, spec Spec) *Codebase {
	t.Helper()
	c, err := pool.Open(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

func isOpen(c *Codebase) bool {
	_, err := c.Tree().Stat(".")
	return err == nil
}

func TestPoolSharesAndEvicts(t *testing.T) {
	pool := NewPool(Config{MaxIdle: 1})
	spec := Spec{Dir: t.TempDir(), Key: "a"}
	first := hold(t, pool, spec)
	spec.Metadata.VersionFrom = searchdocs.FromLatest
	second := hold(t, pool, spec)
	if first.source != second.source || first.Metadata().VersionFrom == second.Metadata().VersionFrom {
		t.Fatal("holds must share the source but keep their own metadata")
	}
	first.Close()
	first.Close()
	older, newer := hold(t, pool, Spec{Dir: t.TempDir()}), hold(t, pool, Spec{Dir: t.TempDir()})
	older.Close()
	newer.Close()
	if !isOpen(second) || isOpen(older) || !isOpen(newer) {
		t.Errorf("open: held %v, older idle %v, newer idle %v", isOpen(second), isOpen(older), isOpen(newer))
	}
	pool.Close()
	if !isOpen(second) || isOpen(newer) {
		t.Error("closing the pool must close the idle source and spare the held one")
	}
	second.Close()
	if _, err := pool.Open(t.Context(), spec); err == nil || isOpen(second) {
		t.Error("the pool outlived Close")
	}
}

func TestPoolReopensAFolderThatWasFetchedAgain(t *testing.T) {
	pool := NewPool(Config{})
	defer pool.Close()
	spec := Spec{Dir: testkit.Folder(t, map[string]string{"f": "text"}), Key: "a"}
	hold(t, pool, spec).Close()
	if err := os.RemoveAll(spec.Dir); err != nil {
		t.Skip("cannot delete an open folder:", err)
	}
	testkit.Write(t, spec.Dir, map[string]string{"f": "text"})
	if _, err := hold(t, pool, spec).Tree().ReadFile("f"); err != nil {
		t.Error(err)
	}
}

func TestPartIsBuiltOncePerGeneration(t *testing.T) {
	var p part[int64]
	var builds atomic.Int64
	build := func() (int64, error) { return builds.Add(1), nil }
	if _, err := p.get(t.Context(), 1, func() (int64, error) { return 0, context.Canceled }); err == nil {
		t.Fatal("a failure was lost")
	}
	for generation := int64(1); generation <= 2; generation++ {
		var users sync.WaitGroup
		for range 20 {
			users.Go(func() {
				if got, err := p.get(t.Context(), generation, build); got != generation || err != nil {
					t.Errorf("generation %d: got build %d, %v", generation, got, err)
				}
			})
		}
		users.Wait()
	}
}

func TestWaitingForAPartCanBeCancelled(t *testing.T) {
	var p part[int]
	_, err := p.get(t.Context(), 0, func() (int, error) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		return p.get(ctx, 0, nil)
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
