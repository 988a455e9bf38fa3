package index

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// inOrder calls prepare for 0 to n-1 on every core, and commit for each result
// in order. Only a window of results is held at a time. It stops at the first
// failure, and leaves no goroutine behind.
func inOrder[T any](ctx context.Context, n int, prepare func(i int) T, commit func(i int, result T) error) error {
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
