// Package span opens OpenTelemetry spans under the one that a host's context
// carries. With none there it costs nothing, and no global provider is read.
package span

import (
	"context"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/searchdocs/searchdocs"
)

const tracerName = "github.com/searchdocs/searchdocs"

// Span is an open span.
type Span struct{ span trace.Span }

// Start opens a child of the span in ctx.
func Start(ctx context.Context, name string) (context.Context, Span) {
	ctx, span := trace.SpanFromContext(ctx).TracerProvider().Tracer(tracerName).Start(ctx, name)
	return ctx, Span{span}
}

// Count records a number, such as the tokens used.
func (s Span) Count(key string, n int) { s.span.SetAttributes(attribute.Int(key, n)) }

// End closes the span. Of a failure it records only the code, since a message
// may quote the user.
func (s Span) End(err error) {
	if err != nil {
		s.span.SetStatus(codes.Error, string(searchdocs.AsError(err, searchdocs.TypeSession).Code))
	}
	s.span.End()
}
