package provider

import (
	"encoding/json"
	"net/http"
	"testing"
)

// No body makes a dialect panic, or write anything but JSON.
func FuzzRewrite(f *testing.F) {
	f.Add([]byte(`{"choices": [{"message": {"content": null, "reasoning_content": "hm", "tool_calls": [{"id": "", "extra_content": {}, "function": {"name": "a", "arguments": {"b": 1}}}]}}, null]}`))
	f.Add([]byte(`{"content": [{"type": "thinking"}, {"type": "tool_use", "id": "1", "input": null}, {"type": "text"}], "usage": {}}`))
	f.Add([]byte(`{"temperature": 0, "system": "s", "tools": [{}], "messages": [{"role": "assistant", "content": [{"type": "tool_use", "id": "1"}], "tool_calls": [{"id": "1"}]}, {"content": "x"}]}`))
	f.Add([]byte(`[{"error": {"message": "no", "code": 429}}]`))
	f.Fuzz(func(t *testing.T, body []byte) {
		chat := chatDialect{keepsThinking: true, signsThoughts: true}.withEchoes()
		for _, c := range []corrector{chat, openAIOrCompatible(Config{}), newMessagesDialect(Config{})} {
			for _, correct := range []func(object) error{c.response, c.request} {
				if out, err := rewrite(body, correct); err == nil && !json.Valid(out) {
					t.Errorf("it became %q", out)
				}
			}
		}
		said, _ := complaint(body)
		if failure := new(wire).refused(http.StatusBadRequest, said, body); failure.Code == "" {
			t.Errorf("got %+v", failure)
		}
	})
}
