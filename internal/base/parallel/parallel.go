// Package parallel spreads work over the processor's cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls work for 0 to n-1 on every core, and returns when all have.
func Each(n int, work func(i int)) {
	var (
		next    atomic.Int64
		workers sync.WaitGroup
	)
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
}

// InOrder calls prepare for 0 to n-1 on every core, and commit for each result
// in order. Only a window of results is held at a time. It stops at the first
// failure, and leaves no goroutine behind.
func InOrder[T any](ctx context.Context, n int, prepare func(i int) T, commit func(i int, result T) error) error {
	workers := runtime.GOMAXPROCS(0)
	const resultsPerWorker = 16 // so that one large file does not idle the others
	results := make([]chan T, min(n, workers*resultsPerWorker))
	jobs := make(chan int, len(results))
	for i := range results {
		results[i] = make(chan T, 1)
		jobs <- i
	}
	group, ctx := errgroup.WithContext(ctx)
	for range min(n, workers) {
		group.Go(func() error {
			for i := range jobs {
				if err := ctx.Err(); err != nil {
					return err
				}
				results[i%len(results)] <- prepare(i)
			}
			return nil
		})
	}
	group.Go(func() error {
		defer close(jobs)
		for i := range n {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case result := <-results[i%len(results)]:
				if err := commit(i, result); err != nil {
					return err
				}
			}
			if next := i + len(results); next < n {
				jobs <- next
			}
		}
		return nil
	})
	return group.Wait()
}
