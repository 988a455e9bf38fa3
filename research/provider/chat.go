package provider

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tmc/langchaingo/llms"
	"github.com/tmc/langchaingo/llms/openai"
)

// unknownSignature is what Gemini accepts for a call whose signature is lost, as after a resume.
const unknownSignature = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`

// chatDialect is OpenAI's chat completions, which most servers speak. Gemini and
// Ollama go through it too: langchaingo's own clients for them cannot do tool turns.
type chatDialect struct {
	completionTokens bool // OpenAI itself wants max_completion_tokens; the others know only max_tokens
	keepsThinking    bool // GLM must be told to keep earlier reasoning, and takes no tool_choice but auto
	signsThoughts    bool // Gemini refuses a tool turn without its thought signature
	echoes           *echoes
}

func openAIOrCompatible(config Config) dialect {
	return chatDialect{completionTokens: config.BaseURL == "" || strings.Contains(config.BaseURL, "openai.")}.withEchoes()
}

func (d chatDialect) withEchoes() chatDialect {
	d.echoes = &echoes{}
	return d
}

// client sets every option that would otherwise come from OpenAI's variables.
func (d chatDialect) client(name string, config Config, w *wire) (llms.Model, error) {
	return openai.New(
		openai.WithModel(name), openai.WithBaseURL(config.BaseURL), openai.WithOrganization(""),
		openai.WithToken(cmp.Or(config.APIKey, "none")), openai.WithHTTPClient(w),
	)
}

func (d chatDialect) arrange(messages []llms.MessageContent) []llms.MessageContent {
	return onePartEach(messages, llms.ChatMessageTypeTool)
}

func (d chatDialect) request(body object) error {
	dropUnsetTemperature(body)
	if most, given := body["max_completion_tokens"]; given && !d.completionTokens {
		body["max_tokens"] = most
		delete(body, "max_completion_tokens")
	}
	if d.keepsThinking {
		delete(body, "tool_choice")
		body["thinking"] = json.RawMessage(`{"type":"enabled","clear_thinking":false}`)
	}
	messages := objects(body, "messages")
	for _, message := range messages {
		calls := objects(message, "tool_calls")
		if len(calls) == 0 {
			continue
		}
		for _, call := range calls {
			if extra := d.echoes.get("extra " + callKey(call)); extra != nil {
				call["extra_content"] = extra
			}
		}
		if d.signsThoughts && calls[0]["extra_content"] == nil {
			calls[0]["extra_content"] = json.RawMessage(unknownSignature)
		}
		if reasoning := d.echoes.get("reasoning " + callKey(calls[0])); reasoning != nil {
			message["reasoning_content"] = reasoning
		}
		set(message, "tool_calls", calls)
	}
	if !d.keepsThinking {
		padReasoning(messages)
	}
	set(body, "messages", messages)
	return nil
}

// padReasoning is for servers such as DeepSeek's and Kimi's, which once they
// have sent reasoning_content refuse a model's message that has none.
func padReasoning(messages []object) {
	if !slices.ContainsFunc(messages, func(m object) bool { return m["reasoning_content"] != nil }) {
		return
	}
	for _, message := range messages {
		if field[string](message, "role") == "assistant" && message["reasoning_content"] == nil {
			set(message, "reasoning_content", " ")
		}
	}
}

// response evens out what compatible servers do differently, and keeps what must be echoed.
func (d chatDialect) response(body object) error {
	choices := objects(body, "choices")
	if len(choices) == 0 || field[object](choices[0], "message") == nil {
		return errors.New("it holds no message")
	}
	message := field[object](choices[0], "message")
	set(message, "content", plainContent(message))
	calls := objects(message, "tool_calls")
	for i, call := range calls {
		if function := field[object](call, "function"); field[object](function, "arguments") != nil {
			set(function, "arguments", string(function["arguments"]))
			set(call, "function", function)
		}
		set(call, "id", cmp.Or(field[string](call, "id"), "call_"+rand.Text()))
		d.echoes.put("extra "+callKey(call), call["extra_content"])
		if i == 0 {
			d.echoes.put("reasoning "+callKey(call), message["reasoning_content"])
		}
	}
	set(message, "tool_calls", calls)
	set(choices[0], "message", message)
	if field[string](choices[0], "finish_reason") == "function_call" { // the client would follow a nil pointer
		set(choices[0], "finish_reason", "tool_calls")
	}
	set(body, "choices", choices[:1])
	return nil
}

// callKey tells calls apart even where a server numbers them from 0 in every reply.
func callKey(call object) string {
	function := field[object](call, "function")
	return field[string](call, "id") + field[string](function, "name") + field[string](function, "arguments")
}

// plainContent joins content that came in parts, and drops the thinking that a local model puts first.
func plainContent(message object) string {
	content := field[string](message, "content")
	for _, part := range objects(message, "content") {
		content += field[string](part, "text")
	}
	if strings.HasPrefix(strings.TrimSpace(content), "<think>") {
		_, answer, _ := strings.Cut(content, "</think>") // thinking that was cut short is no answer
		return strings.TrimSpace(answer)
	}
	return content
}
