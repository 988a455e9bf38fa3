package tracing_test

import (
	"context"
	"fmt"

	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"

	"github.com/searchdocs/searchdocs/machine"
	"github.com/searchdocs/searchdocs/tracing"
)

// printing stands in for OpenTelemetry's SDK: its spans print their children's names.
type (
	printingProvider struct{ noop.TracerProvider }
	printingTracer   struct{ noop.Tracer }
	printingSpan     struct{ noop.Span }
)

func (printingSpan) TracerProvider() trace.TracerProvider { return printingProvider{} }

func (printingProvider) Tracer(string, ...trace.TracerOption) trace.Tracer { return printingTracer{} }

func (printingTracer) Start(ctx context.Context, name string, _ ...trace.SpanStartOption) (context.Context, trace.Span) {
	fmt.Println("span:", name)
	return trace.ContextWithSpan(ctx, printingSpan{}), printingSpan{}
}

func ExampleEnable() {
	const greet, done machine.State[string] = "Greet", "Done"
	greeted := machine.NewEdge(greet, "Greeted", done)
	definition, _ := machine.Define(
		machine.Work(greet, func(_ context.Context, name string) (machine.Outcome[string], error) {
			return greeted.With("Hello, " + name), nil
		}, greeted),
		machine.Final(done),
	)
	start, _ := greet.Checkpoint("Ada")
	run, _ := definition.Run(start, machine.Options{})

	ctx := tracing.Enable(context.Background())
	ctx, request := printingTracer{}.Start(ctx, "request")
	defer request.End()
	fmt.Println(run.Continue(ctx))
	// Output:
	// span: request
	// span: state Greet
	// <nil>
}
