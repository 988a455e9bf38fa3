package codetool

import "context"

// Span is a run of lines whose text a tool returned. A line that was clipped
// for its length counts; one that was only named does not.
type Span struct {
	Source             int
	File               string
	StartLine, EndLine int
}

type (
	observerKey struct{}
	numberedKey struct{}
)

// Observe has observe told of every span that a successful call made with the
// returned context shows, before the call returns. Calls that run together call
// it concurrently.
func Observe(ctx context.Context, observe func(Span)) context.Context {
	return context.WithValue(ctx, observerKey{}, observe)
}

// NumberLines makes the tools that read spans of files start each line with its
// number, without which a model miscounts its citations.
func NumberLines(ctx context.Context) context.Context {
	return context.WithValue(ctx, numberedKey{}, true)
}

func numbered(ctx context.Context) bool { return ctx.Value(numberedKey{}) != nil }

// show records that the text of these lines is in the result.
func (c *call) show(file string, startLine, endLine int) {
	if startLine <= endLine {
		c.shown = append(c.shown, Span{c.source, file, startLine, endLine})
	}
}

func (c *call) report(ctx context.Context) {
	if observe, ok := ctx.Value(observerKey{}).(func(Span)); ok {
		for _, span := range c.shown {
			observe(span)
		}
	}
}
