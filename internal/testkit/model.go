package testkit

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tmc/langchaingo/llms"
)

// Prompt is what a [Model] was asked in one turn.
type Prompt struct {
	Messages []llms.MessageContent
	// Tools names the tools on offer.
	Tools []string
}

// Text joins all that the model could read: messages, calls and results.
func (p Prompt) Text() string {
	var out strings.Builder
	for _, message := range p.Messages {
		for _, part := range message.Parts {
			switch part := part.(type) {
			case llms.TextContent:
				fmt.Fprintln(&out, part.Text)
			case llms.ToolCall:
				fmt.Fprintln(&out, part.FunctionCall.Name, part.FunctionCall.Arguments)
			case llms.ToolCallResponse:
				fmt.Fprintln(&out, part.Content)
			}
		}
	}
	return out.String()
}

// Turn is one scripted reply.
type Turn func(ctx context.Context, prompt Prompt) (*llms.ContentChoice, error)

// Say is a turn that answers.
func Say(answer string) Turn {
	return func(context.Context, Prompt) (*llms.ContentChoice, error) {
		return &llms.ContentChoice{Content: answer}, nil
	}
}

// Call is a turn that calls a tool with JSON arguments.
func Call(tool, arguments string) Turn {
	return func(context.Context, Prompt) (*llms.ContentChoice, error) {
		call := llms.ToolCall{Type: "function", FunctionCall: &llms.FunctionCall{Name: tool, Arguments: arguments}}
		return &llms.ContentChoice{ToolCalls: []llms.ToolCall{call}}, nil
	}
}

// Together is one turn that holds the text and calls of several.
func Together(turns ...Turn) Turn {
	return func(ctx context.Context, prompt Prompt) (*llms.ContentChoice, error) {
		var all llms.ContentChoice
		for _, turn := range turns {
			choice, err := turn(ctx, prompt)
			if err != nil {
				return nil, err
			}
			all.Content += choice.Content
			all.ToolCalls = append(all.ToolCalls, choice.ToolCalls...)
		}
		return &all, nil
	}
}

// Fail is a turn that returns err.
func Fail(err error) Turn {
	return func(context.Context, Prompt) (*llms.ContentChoice, error) { return nil, err }
}

// Model is an llms.Model that plays a script. It is safe for concurrent use.
type Model struct {
	mu      sync.Mutex
	script  []Turn
	always  Turn
	prompts []Prompt
}

// NewModel returns a model that plays the turns in order, and fails after them.
func NewModel(script ...Turn) *Model { return &Model{script: script} }

// Always returns a model that plays the same turn every time.
func Always(turn Turn) *Model { return &Model{always: turn} }

// Prompts returns what the model has been asked so far.
func (m *Model) Prompts() []Prompt {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.prompts)
}

// GenerateContent plays the next turn.
func (m *Model) GenerateContent(ctx context.Context, messages []llms.MessageContent, options ...llms.CallOption) (*llms.ContentResponse, error) {
	var call llms.CallOptions
	for _, option := range options {
		option(&call)
	}
	prompt := Prompt{Messages: messages}
	for _, tool := range call.Tools {
		prompt.Tools = append(prompt.Tools, tool.Function.Name)
	}
	for _, function := range call.Functions {
		prompt.Tools = append(prompt.Tools, function.Name)
	}
	choice, err := m.next(prompt)(ctx, prompt)
	if err != nil {
		return nil, err
	}
	return &llms.ContentResponse{Choices: []*llms.ContentChoice{choice}}, nil
}

// Call plays the next turn on a plain prompt.
func (m *Model) Call(ctx context.Context, prompt string, options ...llms.CallOption) (string, error) {
	return llms.GenerateFromSinglePrompt(ctx, m, prompt, options...)
}

func (m *Model) next(prompt Prompt) Turn {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.prompts = append(m.prompts, prompt)
	switch n := len(m.prompts); {
	case m.always != nil:
		return m.always
	case n <= len(m.script):
		return m.script[n-1]
	default:
		return Fail(fmt.Errorf("the script has %d turns, and this is turn %d", len(m.script), n))
	}
}
