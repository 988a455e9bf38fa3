package provider

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"github.com/tmc/langchaingo/llms"
	"github.com/tmc/langchaingo/llms/anthropic"
)

const (
	// clientMaxTokens is the client's default, which would cut a long answer short.
	clientMaxTokens  = 2048
	defaultMaxTokens = 8192
)

// messagesDialect is Anthropic's Messages API.
type messagesDialect struct{ echoes *echoes }

func newMessagesDialect(Config) dialect { return messagesDialect{&echoes{}} }

func (messagesDialect) client(name string, config Config, w *wire) (llms.Model, error) {
	return anthropic.New(
		anthropic.WithModel(name), anthropic.WithBaseURL(config.BaseURL),
		anthropic.WithToken(cmp.Or(config.APIKey, "none")), anthropic.WithHTTPClient(w),
	)
}

// arrange splits every message, as the client sends only its first part;
// request joins them again.
func (messagesDialect) arrange(messages []llms.MessageContent) []llms.MessageContent {
	return onePartEach(messages)
}

type turn struct {
	Role    string   `json:"role"`
	Content []object `json:"content"`
}

func (d messagesDialect) request(body object) error {
	dropUnsetTemperature(body)
	if field[int](body, "max_tokens") == clientMaxTokens {
		set(body, "max_tokens", defaultMaxTokens)
	}
	turns := joinTurns(objects(body, "messages"))
	if len(turns) == 0 {
		return errors.New("it has no message")
	}
	var called []string
	for i, t := range turns {
		for _, block := range t.Content {
			if field[string](block, "type") != "tool_use" {
				continue
			}
			called = append(called, field[string](block, "name"))
			if field[object](block, "input") == nil { // the client leaves an empty one out
				set(block, "input", object{})
			}
			var thinking []object
			if json.Unmarshal(d.echoes.get(field[string](block, "id")), &thinking) == nil {
				turns[i].Content = append(thinking, turns[i].Content...)
			}
		}
	}
	if len(objects(body, "tools")) > 0 { // the next turn repeats this one, so have it cached
		last := turns[len(turns)-1].Content
		last[len(last)-1]["cache_control"] = json.RawMessage(`{"type":"ephemeral"}`)
	} else if len(called) > 0 {
		forbidTools(body, called)
	}
	set(body, "messages", turns)
	return nil
}

// joinTurns makes one turn of each run of messages of one role.
func joinTurns(messages []object) (turns []turn) {
	for _, message := range messages {
		role, blocks := field[string](message, "role"), objects(message, "content")
		if text := field[string](message, "content"); text != "" {
			blocks = []object{{"type": json.RawMessage(`"text"`), "text": message["content"]}}
		}
		switch n := len(turns) - 1; {
		case len(blocks) == 0:
		case n >= 0 && turns[n].Role == role:
			turns[n].Content = append(turns[n].Content, blocks...)
		default:
			turns = append(turns, turn{role, blocks})
		}
	}
	return turns
}

// forbidTools asks for an answer. A history that holds calls must still declare their tools.
func forbidTools(body object, called []string) {
	slices.Sort(called)
	var tools []object
	for _, name := range slices.Compact(called) {
		tool := object{"input_schema": json.RawMessage(`{"type":"object"}`)}
		set(tool, "name", name)
		tools = append(tools, tool)
	}
	set(body, "tools", tools)
	body["tool_choice"] = json.RawMessage(`{"type":"none"}`)
}

// response hands the client only the blocks that it knows, and keeps the
// thinking to send back with the turn's first call.
func (d messagesDialect) response(body object) error {
	if body["content"] == nil {
		return errors.New("it holds no content")
	}
	kept := []object{{"type": json.RawMessage(`"text"`), "text": json.RawMessage(`""`)}} // the client refuses an empty reply
	var thinking []object
	for _, block := range objects(body, "content") {
		switch field[string](block, "type") {
		case "thinking", "redacted_thinking":
			thinking = append(thinking, block)
		case "tool_use":
			encoded, _ := json.Marshal(thinking) // it was just decoded
			d.echoes.put(field[string](block, "id"), encoded)
			kept, thinking = append(kept, block), nil
		case "text":
			kept = append(kept, block)
		}
	}
	set(body, "content", kept)
	if usage := field[object](body, "usage"); usage != nil { // other providers count cached input as input
		set(usage, "input_tokens", field[int](usage, "input_tokens")+field[int](usage, "cache_read_input_tokens")+field[int](usage, "cache_creation_input_tokens"))
		set(body, "usage", usage)
	}
	return nil
}
