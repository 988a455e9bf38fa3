package codebase

import "context"

type progressKey struct{}

// WithProgress has report told how many files are indexed, whenever a call made
// with the returned context has to index. It may be called from any goroutine.
func WithProgress(ctx context.Context, report func(done, total int)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// progressOf returns the function given to [WithProgress], or one that does nothing.
func progressOf(ctx context.Context) func(done, total int) {
	if report, ok := ctx.Value(progressKey{}).(func(done, total int)); ok {
		return report
	}
	return func(int, int) {}
}
