package mcpserver_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"pgregory.net/rapid"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/internal/testkit/property"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/research/mcpserver"
)

const (
	hello = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
	ping  = `{"jsonrpc":"2.0","id":"next","method":"ping"}`
)

type badMessage struct{ name, content, want string }

func badMessages() []badMessage {
	huge := `"params":{"name":"file_read","arguments":{"id":9,"path":"` + strings.Repeat("x", limit.RequestBytes+1<<20) + `"}}`
	return []badMessage{
		{"a word", `oops`, `"id":null,"error":{"code":-32700`},
		{"bytes", "\x00\xff\x1b[2J", `"id":null,"error":{"code":-32700`},
		{"a message cut short", `{"jsonrpc":"2.0","id":4,"method":"tools/li`, `"id":4,"error":{"code":-32700`},
		{"two messages", ping + ping, `"error":{"code":-32700`},
		{"a number", `42`, `"id":null,"error":{"code":-32600`},
		{"an empty batch", `[]`, `"id":null,"error":{"code":-32600`},
		{"no version", `{"id":"a","method":"ping"}`, `"id":"a","error":{"code":-32600`},
		{"no method", `{"jsonrpc":"2.0","id":5}`, `"id":5,"error":{"code":-32600`},
		{"an object for an id", `{"jsonrpc":"2.0","id":{},"method":"ping"}`, `"id":null,"error":{"code":-32600`},
		{"5 MB after the id", `{"jsonrpc":"2.0","id":6,"method":"tools/call",` + huge + `}`, `"id":6,"error":{"code":-32600`},
		{"5 MB before the id", `{"method":"tools/call",` + huge + `,"jsonrpc":"2.0","id":7}`, `"id":7,"error":{"code":-32600`},
		{"5 MB with no id", `{"jsonrpc":"2.0","method":"tools/call",` + huge + `}`, `"id":null,"error":{"code":-32600`},
	}
}

// converse returns a function that sends lines to a new server, and one that reads a line.
func converse(t *testing.T, options mcpserver.Options) (send func(string), next func() string) {
	in, out, _ := serveStream(t, newServer(t, options))
	lines := make(chan string, 100)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(out); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	send = func(line string) { testkit.Must(io.WriteString(in, line+"\n"))(t) }
	next = func() string { return await(t, "a reply", lines) }
	send("\ufeff" + hello + " \r\n")
	if got := next(); !strings.Contains(got, `"serverInfo"`) {
		t.Fatalf("got %s", got)
	}
	return send, next
}

func TestABadLineGetsAnErrorAndTheStreamGoesOn(t *testing.T) {
	_, options := newStuck()
	send, next := converse(t, options)
	const stuck = `{"jsonrpc":"2.0","id":20,"method":"tools/call","params":{"name":"stuck"}}`
	for _, bad := range append(badMessages(),
		badMessage{"null parameters", `{"jsonrpc":"2.0","id":8,"method":"tools/call","params":null}`, `"id":8,"error"`},
		badMessage{"a list of parameters", `{"jsonrpc":"2.0","id":8,"method":"tools/call","params":[1]}`, `"id":8,"error"`},
		badMessage{"an id in use", stuck + "\n" + stuck, `the id 20 is in use`},
		badMessage{"a mixed batch", `[1,{"jsonrpc":"2.0","method":"notifications/initialized"},` + ping + `]`, `}}}},{"jsonrpc":"2.0","id":"next","result":{}}]`},
		badMessage{"the client's own error", `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"x"}}` + "\n" + ping, `"id":"next","result"`},
	) {
		send(bad.content)
		if got := next(); !strings.Contains(got, bad.want) {
			t.Errorf("%s: got %s, want %s", bad.name, got, bad.want)
		}
		send(ping)
		if got := next(); !strings.Contains(got, `"id":"next","result"`) {
			t.Fatalf("after %s: %s", bad.name, got)
		}
	}
}

func TestNoDamageToALineEndsTheStream(t *testing.T) {
	send, next := converse(t, mcpserver.Options{})
	const message = `[{"jsonrpc":"2.0","id":12,"method":"tools/call","params":{"name":"health","arguments":{}}}]`
	property.Check(t, func(t *rapid.T) {
		inner := rapid.SampledFrom([]string{message, message[1 : len(message)-1]}).Draw(t, "message")
		from := rapid.IntRange(0, len(inner)).Draw(t, "from")
		to := rapid.IntRange(from, len(inner)).Draw(t, "to")
		send(inner[:from] + rapid.StringMatching(`[\[\]{}",:a0\\ ]{0,3}|null`).Draw(t, "insert") + inner[to:] + "\n" + ping)
		for line := ""; !strings.Contains(line, `"id":"next"`); {
			if line = next(); !json.Valid([]byte(line)) {
				t.Fatalf("got %q", line)
			}
		}
	})
}

func TestABadBodyGetsAnErrorAndTheSessionGoesOn(t *testing.T) {
	web := httptest.NewServer(newServer(t, mcpserver.Options{}).Handler())
	defer web.Close()
	header := http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	post := func(body string) (status int, reply string) {
		request := testkit.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, web.URL, strings.NewReader(body)))(t)
		request.Header = header.Clone()
		response, err := web.Client().Do(request)
		testkit.OK(t, err)
		defer response.Body.Close()
		if id := response.Header.Get("Mcp-Session-Id"); id != "" {
			header.Set("Mcp-Session-Id", id)
		}
		return response.StatusCode, string(testkit.Must(io.ReadAll(response.Body))(t))
	}
	post(hello)
	for _, bad := range append(badMessages(), badMessage{"nothing", "", `"code":-32700`}) {
		if status, got := post(bad.content); status/100 != 4 || !strings.Contains(got, bad.want) {
			t.Errorf("%s: got %d %s, want %s", bad.name, status, got, bad.want)
		}
		if _, got := post(ping); !strings.Contains(got, `"id":"next","result"`) {
			t.Fatalf("after %s: %s", bad.name, got)
		}
	}
}

func TestAnOversizedCallFailsAloneForAClient(t *testing.T) {
	overEveryLink(t, func(t *testing.T, l link) {
		session := l.connect(t, newServer(t, mcpserver.Options{}), nil)
		_, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "file_read", Arguments: map[string]string{"path": strings.Repeat("x", 5<<20)}})
		if err == nil || !strings.Contains(err.Error(), "over the limit") {
			t.Errorf("got %v", err)
		}
		if got := call(t, session, "file_read", `{"path":"src/cart.ts","startLine":"3","endLine":3.0,"package":null}`); !strings.Contains(got, `"content":"  return 42"`) {
			t.Errorf("got %s", got)
		}
	})
}

func TestStalledDownloadsDoNotBlockLocalWork(t *testing.T) {
	const calls = 8
	for _, tc := range []struct {
		name, tool, args string
		repositories     int
		stallsFiles      bool // and not the list of refs before them
	}{
		{"one download", "file_read", `{"path":"index.js","package":"%s"}`, 1, true},
		{"eight downloads", "file_read", `{"path":"index.js","package":"%s"}`, calls, true},
		{"one look-up", "file_read", `{"path":"index.js","package":"%s"}`, 1, false},
		{"eight questions", "search_docs", `{"query":"how often does it ring?","package":"%s"}`, calls, true},
		{"eight probes", "git_probe", `{"url":"%s"}`, calls, false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			stalled, flow := make(chan struct{}, 100), make(chan struct{})
			host := testkit.NewGitServer(t, testkit.GitOptions{Wrap: func(git http.Handler) http.Handler {
				return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					body, _ := io.ReadAll(r.Body)
					if r.Body = io.NopCloser(bytes.NewReader(body)); !tc.stallsFiles || bytes.Count(body, []byte("want ")) > 1 {
						stalled <- struct{}{}
						select {
						case <-flow:
						case <-t.Context().Done():
						}
					}
					git.ServeHTTP(w, r)
				})
			}})
			var urls []string
			for i := range tc.repositories {
				repo := host.Repo(fmt.Sprint("acme/bell", i))
				repo.Commit(testkit.Files{"index.js": fmt.Sprintf("export const rings = %d\n", i), "a.js": "a", "b.js": "b"}, "v1.0.0")
				urls = append(urls, repo.URL)
			}
			m := testkit.Must(research.NewMachine(research.Options{
				CacheDir: t.TempDir(), ConfigDir: t.TempDir(), ProjectDir: project(t), Source: searchdocs.SourceGit,
				AllowHosts: []string{"127.0.0.1"}, GuessHosts: []string{},
			}))(t)
			t.Cleanup(func() { m.Close() })
			// With one slot, a single call that kept it would block the rest.
			server := testkit.Must(mcpserver.New(m, mcpserver.Options{MaxRuns: 1, Tools: []string{"all"}}))(t)
			t.Cleanup(func() { server.Close() })
			session := link{"stdio", "2026-07-28"}.connect(t, server, nil)
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			succeed := func(tool, args string) {
				if result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(args)}); err != nil || result.IsError {
					t.Errorf("%s: %v, %s", tool, err, marshal(result))
				}
			}
			var waiting sync.WaitGroup
			defer waiting.Wait()
			defer close(flow)
			for i := range calls {
				waiting.Go(func() { succeed(tc.tool, fmt.Sprintf(tc.args, urls[i%len(urls)])) })
			}
			for range tc.repositories {
				await(t, "a download to stall", stalled)
			}
			succeed("file_read", `{"path":"src/cart.ts"}`)
			succeed("search_code", `{"query":"total"}`)
		})
	}
}
