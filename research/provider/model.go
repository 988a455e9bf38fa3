package provider

import (
	"context"
	"errors"
	"slices"

	"github.com/tmc/langchaingo/llms"

	"github.com/searchdocs/searchdocs"
)

// dialect is one wire format, with its corrections to langchaingo's client.
type dialect interface {
	// client returns langchaingo's client, speaking through w.
	client(name string, config Config, w *wire) (llms.Model, error)
	// arrange puts messages in the shape that the client sends whole.
	arrange(messages []llms.MessageContent) []llms.MessageContent
	corrector
}

// corrector rewrites the JSON bodies that pass between client and server.
type corrector interface {
	request(body object) error
	response(body object) error
}

type model struct {
	client        llms.Model
	dialect       dialect
	contextTokens int
}

// ContextTokens tells the agent when to trim.
func (m *model) ContextTokens() int { return m.contextTokens }

// AcceptsWholeTurns tells the agent that text and several calls may share a message.
func (m *model) AcceptsWholeTurns() bool { return true }

func (m *model) Call(ctx context.Context, prompt string, options ...llms.CallOption) (string, error) {
	return llms.GenerateFromSinglePrompt(ctx, m, prompt, options...)
}

// GenerateContent returns one choice. A streaming function gets its text in one
// piece, as the clients garble streamed tool calls and hide a cut stream.
func (m *model) GenerateContent(ctx context.Context, messages []llms.MessageContent, options ...llms.CallOption) (*llms.ContentResponse, error) {
	var call llms.CallOptions
	for _, option := range options {
		option(&call)
	}
	stream := call.StreamingFunc
	call.StreamingFunc, call.StreamingReasoningFunc = nil, nil
	for _, function := range call.Functions { // the older form, which only one client reads
		call.Tools = append(call.Tools, llms.Tool{Type: "function", Function: &function})
	}
	call.Functions = nil

	response, err := m.client.GenerateContent(ctx, m.dialect.arrange(messages), llms.WithOptions(call))
	if err != nil {
		return nil, typed(ctx, err)
	}
	choice := joined(response.Choices)
	if stream != nil && choice.Content != "" {
		err = stream(ctx, []byte(choice.Content))
	}
	return &llms.ContentResponse{Choices: []*llms.ContentChoice{choice}}, err
}

// typed restores the end of ctx, which the clients flatten to text.
func typed(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return searchdocs.AsError(ctx.Err(), searchdocs.TypeModel)
	}
	if known, ok := errors.AsType[*searchdocs.Error](err); ok {
		return known
	}
	return searchdocs.Errorf(searchdocs.TypeModel, searchdocs.CodeModelFailed, "the model's reply cannot be read: %v", err).
		WithHint("Check that the base URL is a model server's.")
}

// joined makes one choice of a reply that came as a choice per block.
func joined(blocks []*llms.ContentChoice) *llms.ContentChoice {
	var all llms.ContentChoice
	for _, block := range blocks {
		all.Content += block.Content
		all.ReasoningContent += block.ReasoningContent
		all.StopReason, all.GenerationInfo = block.StopReason, block.GenerationInfo
		for _, call := range block.ToolCalls {
			call.Type = "function"
			all.ToolCalls = append(all.ToolCalls, call)
		}
	}
	if len(all.ToolCalls) > 0 {
		all.FuncCall = all.ToolCalls[0].FunctionCall
	}
	return &all
}

// onePartEach splits the messages of the given roles, or of all if none is
// given, into a message per part.
func onePartEach(messages []llms.MessageContent, only ...llms.ChatMessageType) (split []llms.MessageContent) {
	for _, message := range messages {
		if len(only) > 0 && !slices.Contains(only, message.Role) {
			split = append(split, message)
			continue
		}
		for _, part := range message.Parts {
			split = append(split, llms.MessageContent{Role: message.Role, Parts: []llms.ContentPart{part}})
		}
	}
	return split
}
