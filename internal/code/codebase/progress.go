package codebase

import "context"

type progressKey struct{}

// WithProgress has report told how many units, such as "files", are done, whenever
// a call made with the returned context has to index or embed. total is 0 if
// unknown. report may be called from any goroutine.
func WithProgress(ctx context.Context, report func(unit string, done, total int64)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// Progress calls the function given to [WithProgress], if any.
func Progress(ctx context.Context, unit string, done, total int64) {
	if report, ok := ctx.Value(progressKey{}).(func(unit string, done, total int64)); ok {
		report(unit, done, total)
	}
}

func progressOf(ctx context.Context, unit string) func(done, total int) {
	return func(done, total int) { Progress(ctx, unit, int64(done), int64(total)) }
}
