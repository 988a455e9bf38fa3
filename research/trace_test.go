package research_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"

	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/tracing"
)

// noteSpan sends its path from the root, and what was set on it, when it ends.
type noteSpan struct {
	noop.Span
	path, notes string
	ended       chan<- string
}

type noteProvider struct{ noop.TracerProvider }

type noteTracer struct{ noop.Tracer }

func (noteProvider) Tracer(string, ...trace.TracerOption) trace.Tracer { return noteTracer{} }

func (noteTracer) Start(ctx context.Context, name string, _ ...trace.SpanStartOption) (context.Context, trace.Span) {
	parent, _ := trace.SpanFromContext(ctx).(*noteSpan)
	child := &noteSpan{path: parent.path + "/" + name, ended: parent.ended}
	return trace.ContextWithSpan(ctx, child), child
}

func (*noteSpan) TracerProvider() trace.TracerProvider { return noteProvider{} }
func (s *noteSpan) SetStatus(_ codes.Code, why string) { s.notes += " " + why }
func (s *noteSpan) End(...trace.SpanEndOption)         { s.ended <- s.path + s.notes }

func (s *noteSpan) SetAttributes(attributes ...attribute.KeyValue) {
	for _, a := range attributes {
		s.notes += " " + string(a.Key)
	}
}

func TestStatesTurnsAndCallsGetSpansWithNoText(t *testing.T) {
	ended := make(chan string, 100)
	model := testkit.NewModel(testkit.Call("file_read", `{"path":"private.ts"}`), testkit.Say("So [src/wait.ts:1-2]."))
	m := newWorld(t).machine(research.Options{Model: model})
	if _, err := m.Run(trace.ContextWithSpan(tracing.Enable(t.Context()), &noteSpan{ended: ended}), pinned("1")); err != nil {
		t.Fatal(err)
	}
	close(ended)
	var got []string
	for span := range ended {
		got = append(got, strings.TrimPrefix(span, "/state "))
	}
	const turn = "Research/model turn gen_ai.usage.input_tokens gen_ai.usage.output_tokens"
	want := []string{"Plan", "Discover", "Resolve", "Clone", turn, "Research/tool file_read FILE_NOT_FOUND", turn, "Research", "Synthesize"}
	if !slices.Equal(got, want) {
		t.Errorf("spans %q", got)
	}
}
