package provider_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

const testKey = "sk-made-up-key"

// request holds what the rules look at, in either wire format.
type request struct {
	Model               string
	Temperature         *float64
	MaxTokens           *int            `json:"max_tokens"`
	MaxCompletionTokens *int            `json:"max_completion_tokens"`
	ToolChoice          json.RawMessage `json:"tool_choice"`
	Stream              bool
	Tools               []json.RawMessage
	Messages            []message
}

type message struct {
	Role       string
	Content    json.RawMessage
	Reasoning  string `json:"reasoning_content"`
	ToolCallID string `json:"tool_call_id"`
	ToolCalls  []struct {
		ID, Type string
		Function struct{ Name, Arguments string }
		Extra    struct {
			Google struct {
				Signature string `json:"thought_signature"`
			}
		} `json:"extra_content"`
	} `json:"tool_calls"`
}

type block struct {
	Type, ID, Text, Signature string
	Input                     json.RawMessage
	ToolUseID                 string `json:"tool_use_id"`
}

// server plays one provider. It first makes two calls with some text, then one
// with no arguments, and then answers; it refuses what that provider refuses.
type server struct {
	provider, path string
	rules          func(http.Header, request) error
	replies        [3]string
}

func chatReply(message string) string {
	return `{"choices":[{"finish_reason":"stop","message":{"role":"assistant",` + message + `}}],"usage":{"prompt_tokens":100,"completion_tokens":10}}`
}

func chatCall(id, arguments, extra string) string {
	return fmt.Sprintf(`{"id":%q,"type":"function","function":{"name":"lookup","arguments":%s}%s}`, id, arguments, extra)
}

func chatReplies(reasoning, extra string) [3]string {
	return [3]string{
		chatReply(reasoning + `"content":"Looking.","tool_calls":[` + chatCall("a", `"{\"word\":\"left\"}"`, extra) + "," + chatCall("b", `"{\"word\":\"right\"}"`, "") + "]"),
		chatReply(reasoning + `"content":null,"tool_calls":[` + chatCall("c", `"{}"`, extra) + "]"),
		chatReply(`"content":"Found."`),
	}
}

func anthropicReply(blocks string) string {
	return `{"role":"assistant","content":[` + blocks + `],"usage":{"input_tokens":40,"cache_read_input_tokens":60,"output_tokens":10}}`
}

func servers() []server {
	oddities := [3]string{ // seen from compatible servers: no ids, arguments as an object, content in parts
		chatReply(`"content":[{"type":"text","text":"Looking."}],"tool_calls":[` + chatCall("", `{"word":"left"}`, "") + "," + chatCall("", `{"word":"right"}`, "") + "]"),
		chatReply(`"tool_calls":[` + chatCall("", `{}`, "") + "]"),
		chatReply(`"content":"<think>Hm.</think>\nFound."`),
	}
	thinksOnce := chatReplies("", "")
	thinksOnce[0] = chatReplies(`"reasoning_content":"Thought.",`, "")[0]
	return []server{
		{"openai", "/chat/completions", chatRules(nil), chatReplies("", "")},
		{"ollama", "/chat/completions", chatRules(nil), oddities},
		{"openai", "/chat/completions", chatRules(func(m message) error {
			return unless(m.Reasoning != "", "a compatible server that thinks wants reasoning_content on every turn")
		}), thinksOnce},
		{"zai", "/chat/completions", chatRules(func(m message) error {
			return unless(m.Reasoning == "Thought.", "reasoning_content was not sent back")
		}), chatReplies(`"reasoning_content":"Thought.",`, "")},
		{"gemini", "/chat/completions", chatRules(func(m message) error {
			return unless(m.ToolCalls[0].Extra.Google.Signature == "signed", "function call is missing a thought_signature")
		}), chatReplies("", `,"extra_content":{"google":{"thought_signature":"signed"}}`)},
		{"anthropic", "/messages", anthropicRules, [3]string{
			anthropicReply(`{"type":"thinking","thinking":"Hm.","signature":"signed"},{"type":"redacted_thinking","data":"x"},{"type":"text","text":"Looking."},` +
				`{"type":"tool_use","id":"a","name":"lookup","input":{"word":"left"}},{"type":"tool_use","id":"b","name":"lookup","input":{"word":"right"}}`),
			anthropicReply(`{"type":"thinking","thinking":"Hm.","signature":"signed"},{"type":"tool_use","id":"c","name":"lookup","input":{}}`),
			anthropicReply(`{"type":"text","text":"Fou"},{"type":"text","text":"nd."}`),
		}},
	}
}

func unless(ok bool, complaint string) error {
	if ok {
		return nil
	}
	return errors.New(complaint)
}

func chatRules(ofToolTurn func(message) error) func(http.Header, request) error {
	return func(h http.Header, r request) error {
		faults := []error{
			unless(h.Get("Authorization") == "Bearer "+testKey, "no bearer key"),
			unless(h.Get("OpenAI-Organization") == "", "another provider's organisation"),
			unless(r.Temperature == nil, "temperature is not supported"),
			unless(r.MaxCompletionTokens == nil, "only max_tokens is known"),
			unless(r.ToolChoice == nil && !r.Stream, "tool_choice or stream"),
		}
		var open []string
		for _, m := range r.Messages {
			if m.Role == "tool" {
				faults = append(faults, unless(slices.Contains(open, m.ToolCallID), "a result without its call"))
				open = slices.DeleteFunc(open, func(id string) bool { return id == m.ToolCallID })
				continue
			}
			faults = append(faults, unless(len(open) == 0, "a call without its result"))
			for _, call := range m.ToolCalls {
				faults = append(faults, unless(call.ID != "" && call.Type == "function" && json.Valid([]byte(call.Function.Arguments)), "a malformed call"))
				open = append(open, call.ID)
			}
			if len(m.ToolCalls) > 0 && ofToolTurn != nil {
				faults = append(faults, ofToolTurn(m))
			}
		}
		return errors.Join(append(faults, unless(len(open) == 0, "a last call without its result"))...)
	}
}

func anthropicRules(h http.Header, r request) error {
	faults := []error{
		unless(h.Get("X-Api-Key") == testKey && h.Get("Anthropic-Version") != "", "no key or version"),
		unless(r.Temperature == nil, "temperature is deprecated"),
		unless(r.MaxTokens != nil, "max_tokens is required"),
	}
	var open []string
	for i, m := range r.Messages {
		var blocks []block
		faults = append(faults, json.Unmarshal(m.Content, &blocks), unless(m.Role == []string{"user", "assistant"}[i%2], "roles must alternate"))
		for j, id := range open {
			faults = append(faults, unless(j < len(blocks) && blocks[j].ToolUseID == id, "tool_use without tool_result immediately after"))
		}
		open = nil
		for _, b := range blocks {
			faults = append(faults, unless(b.Type != "text" || b.Text != "", "text blocks must be non-empty"))
			if b.Type == "tool_use" {
				open = append(open, b.ID)
				faults = append(faults, unless(len(r.Tools) > 0, "tools must be defined"), unless(b.Input != nil, "input is required"),
					unless(blocks[0].Signature == "signed", "a tool turn must start with its thinking"))
			}
		}
	}
	return errors.Join(faults...)
}

// start serves s, and keeps each request's body.
func (s server) start(t *testing.T) (baseURL string, bodies *[]string) {
	t.Helper()
	bodies = new([]string)
	live := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var decoded request
		err := errors.Join(json.Unmarshal(body, &decoded), s.rules(r.Header, decoded), unless(r.URL.Path == "/v1"+s.path, "no such path"), unless(decoded.Model == "a-model", "no such model"))
		if err != nil {
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprintf(w, `{"error":{"message":%q}}`, strings.ReplaceAll(err.Error(), "\n", "; "))
			return
		}
		*bodies = append(*bodies, string(body))
		fmt.Fprint(w, s.replies[(len(*bodies)-1)%len(s.replies)])
	}))
	t.Cleanup(live.Close)
	return live.URL + "/v1/", bodies
}
