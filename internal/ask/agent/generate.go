package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tmc/langchaingo/llms"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/span"
	"github.com/searchdocs/searchdocs/machine"
)

// defaultContextTokens is assumed of a model that does not state its own.
const defaultContextTokens = 128_000

// described is a model that states what it takes, as those of package provider do.
type described interface {
	// ContextTokens is the size of the context window, or zero if unknown.
	ContextTokens() int
	// AcceptsWholeTurns reports whether a message may hold text and several calls.
	AcceptsWholeTurns() bool
}

// generate asks for one reply to the transcript, and books its cost. Retries
// are the provider's job; only an overflow is tried again, with less in it.
func generate(ctx context.Context, model llms.Model, t *Transcript, budget *Budget, options ...llms.CallOption) (_ Message, err error) {
	ctx, traced := span.Start(ctx, "model turn")
	defer func() { traced.End(err) }()

	window, wholeTurns := defaultContextTokens, false
	if d, ok := model.(described); ok {
		window, wholeTurns = cmp.Or(d.ContextTokens(), window), d.AcceptsWholeTurns()
	}
	t.trim(window * 2 / 3) // the rest is for tool schemas, the reply and our rough count
	started := time.Now()
	response, err := model.GenerateContent(ctx, t.content(wholeTurns), options...)
	for searchdocs.HasCode(err, searchdocs.CodeContextOverflow) && t.trim(t.tokens()/2) {
		response, err = model.GenerateContent(ctx, t.content(wholeTurns), options...)
	}
	if err != nil {
		return Message{}, failure(ctx, err)
	}
	reply, usage := merge(response, t.Usage.Steps)
	if usage.Tokens() == 0 && !fromCache(response) { // the model does not count, so estimate
		usage.InputTokens, usage.OutputTokens = t.tokens(), reply.tokens()
	}
	t.Usage = t.Usage.Add(usage)
	budget.Spend(usage.Tokens())
	traced.Count("gen_ai.usage.input_tokens", usage.InputTokens)
	traced.Count("gen_ai.usage.output_tokens", usage.OutputTokens)
	machine.Emit(ctx, machine.Event{Kind: machine.EventModel, Usage: usage, Elapsed: time.Since(started), Body: reply.Text})
	return reply, nil
}

// failure types a model's error. Clients flatten the end of ctx, so that comes first.
func failure(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if known, ok := errors.AsType[*searchdocs.Error](err); ok && known.Type == searchdocs.TypeModel {
		return known
	}
	return searchdocs.Errorf(searchdocs.TypeModel, searchdocs.CodeModelFailed, "the model failed: %w", err).
		WithHint("Check the model's name, key and address.")
}

// Failed reports whether err is the model's fault, so that work can go on without it.
func Failed(err error) bool {
	known, ok := errors.AsType[*searchdocs.Error](err)
	return ok && known.Type == searchdocs.TypeModel
}

// merge joins the choices, which some clients make of one reply's blocks, each
// repeating the usage.
func merge(response *llms.ContentResponse, step int) (Message, searchdocs.Usage) {
	reply, usage := Message{Role: RoleModel}, searchdocs.Usage{Steps: 1}
	if response == nil {
		return reply, usage
	}
	var texts []string
	for _, choice := range response.Choices {
		if choice == nil {
			continue
		}
		if content := strings.TrimSpace(choice.Content); content != "" {
			texts = append(texts, content)
		}
		for _, call := range choice.ToolCalls {
			if call.FunctionCall != nil {
				id := cmp.Or(call.ID, fmt.Sprintf("call_%d_%d", step, len(reply.Calls)))
				reply.Calls = append(reply.Calls, Call{ID: id, Tool: call.FunctionCall.Name, Arguments: call.FunctionCall.Arguments})
			}
		}
		reply.Cut = reply.Cut || slices.Contains([]string{"length", "max_tokens", "model_context_window_exceeded"}, choice.StopReason)
		usage.InputTokens = cmp.Or(usage.InputTokens, count(choice, "PromptTokens"), count(choice, "InputTokens"))
		usage.OutputTokens = cmp.Or(usage.OutputTokens, count(choice, "CompletionTokens"), count(choice, "OutputTokens"))
	}
	reply.Text = strings.Join(texts, "\n\n")
	return reply, usage
}

func fromCache(response *llms.ContentResponse) bool {
	return response != nil && len(response.Choices) > 0 && response.Choices[0] != nil && response.Choices[0].GenerationInfo["Cached"] == true
}

func count(choice *llms.ContentChoice, key string) int {
	switch n := choice.GenerationInfo[key].(type) {
	case int:
		return n
	case int32:
		return int(n)
	case int64:
		return int(n)
	case float64:
		return int(n)
	}
	return 0
}
