//go:build linux

package endtoend

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tmc/langchaingo/llms"

	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/research/provider"
)

// reading is a model's way to the answer, as messages of OpenAI's protocol.
func reading() []string {
	return []string{
		call("grep_search", `{"pattern": "timeout ="}`),
		call("ast_query", `{"queryType": "get_signature", "target": "waitFor"}`),
		call("file_read", `{"path": "src/wait.ts"}`),
		say("It is 10000 [src/wait.ts:1-2]."),
	}
}

func say(answer string) string { return fmt.Sprintf(`"content": %q`, answer) }

func call(tool, arguments string) string {
	return fmt.Sprintf(`"tool_calls": [{"id": "CALL", "type": "function", "function": {"name": %q, "arguments": %q}}]`, tool, arguments)
}

// model is a server that speaks OpenAI's protocol. Its reply depends only on
// how many it has already given in that conversation, so any process may go on
// with one.
type model struct {
	url string

	mu     sync.Mutex
	asked  []int // the turns, from 0
	latest string
}

// newModel serves a script. before, which may be nil, is called ahead of each reply.
func newModel(t testing.TB, script []string, before func(r *http.Request, turn int)) *model {
	m := &model{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // its sender was killed
		}
		turn := strings.Count(string(body), `"role":"assistant"`)
		m.mu.Lock()
		m.asked, m.latest = append(m.asked, turn), string(body)
		m.mu.Unlock()
		if before != nil {
			before(r, turn)
		}
		message := strings.Replace(script[min(turn, len(script)-1)], "CALL", fmt.Sprint("call-", turn), 1)
		fmt.Fprintf(w, `{"choices": [{"message": {"role": "assistant", %s}}], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}`, message)
	}))
	t.Cleanup(server.Close)
	m.url = server.URL + "/v1"
	return m
}

// stallAt is a before that holds one turn until its client leaves, and tells when it does.
func stallAt(stall int, stalled chan<- struct{}) func(*http.Request, int) {
	return func(r *http.Request, turn int) {
		if turn == stall {
			stalled <- struct{}{}
			<-r.Context().Done()
		}
	}
}

// seen returns the turns that were asked for, and the latest request.
func (m *model) seen() (turns []int, latest string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.asked), m.latest
}

func (m *model) env() []string {
	return []string{"SEARCH_DOCS_MODEL=openai:scripted", "SEARCH_DOCS_BASE_URL=" + m.url}
}

func (m *model) client(t testing.TB) llms.Model {
	client, err := provider.New("openai:scripted", provider.Config{BaseURL: m.url, APIKey: "none"})
	testkit.OK(t, err)
	return client
}
