package mcpserver_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/research/mcpserver"
)

func TestHTTPGuards(t *testing.T) {
	for _, tc := range []struct {
		name, token, method, header, value, body string
		want                                     int
	}{
		{"a plain client", "", "POST", "X", "", hello, http.StatusOK},
		{"a foreign page", "", "POST", "Origin", "https://pages.example", hello, http.StatusForbidden},
		{"a foreign page's GET", "", "GET", "Origin", "https://pages.example", "", http.StatusForbidden},
		{"a sandboxed page", "", "POST", "Origin", "null", hello, http.StatusForbidden},
		{"a rebound name", "", "POST", "Host", "pages.example", hello, http.StatusForbidden},
		{"a huge body", "", "POST", "X", "", strings.Repeat(" ", limit.RequestBytes) + hello, http.StatusRequestEntityTooLarge},
		{"no token", "sesame", "POST", "X", "", hello, http.StatusUnauthorized},
		{"a wrong token", "sesame", "POST", "Authorization", "Bearer sesam", hello, http.StatusUnauthorized},
		{"the token", "sesame", "POST", "Authorization", "bearer sesame", hello, http.StatusOK},
	} {
		t.Run(tc.name, func(t *testing.T) {
			web := httptest.NewServer(newServer(t, mcpserver.Options{Token: tc.token}).Handler())
			defer web.Close()
			req, _ := http.NewRequestWithContext(t.Context(), tc.method, web.URL, strings.NewReader(tc.body))
			req.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, tc.header: {tc.value}}
			if tc.header == "Host" {
				req.Host = tc.value
			}
			resp, err := web.Client().Do(req)
			if err != nil {
				t.Fatal(err)
			}
			defer resp.Body.Close()
			if resp.StatusCode != tc.want {
				t.Errorf("status %d, want %d", resp.StatusCode, tc.want)
			}
		})
	}
}

func TestOnlyLoopbackIsServedWithoutAToken(t *testing.T) {
	server := newServer(t, mcpserver.Options{})
	for addr, want := range map[string]searchdocs.Code{"0.0.0.0:0": searchdocs.CodeAuthRequired, "[::]:0": searchdocs.CodeAuthRequired, "99999": searchdocs.CodeInvalidInput} {
		if _, err := server.Listen(addr); !searchdocs.HasCode(err, want) {
			t.Errorf("Listen(%q): %v, want %s", addr, err, want)
		}
	}
	reply := httptest.NewRecorder() // such a request claims to come from another machine
	if server.Handler().ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/", nil)); reply.Code != http.StatusUnauthorized {
		t.Errorf("a host's own listener let a stranger in: %d", reply.Code)
	}
}

func TestServeStopsItsCalls(t *testing.T) {
	tool, options := newStuck()
	server := newServer(t, options)
	listener, err := server.Listen("0")
	if err != nil || !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		t.Fatalf("a port alone gave %v, %v", listener, err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(ctx, listener) }()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(),
		&mcp.StreamableClientTransport{Endpoint: "http://" + listener.Addr().String() + "/mcp", MaxRetries: -1}, &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	go session.CallTool(ctx, &mcp.CallToolParams{Name: "stuck"}) //nolint:errcheck // it is cut off
	await(t, "the call to start", tool.started)
	stop()
	if err := await(t, "the server to end", ended); err != nil || len(tool.cancelled) != 1 {
		t.Errorf("ended with %v, having waited for %d calls", err, len(tool.cancelled))
	}
}

func TestEndingASessionStopsItsCalls(t *testing.T) {
	tool, options := newStuck()
	server := newServer(t, options)
	session := link{"http", "2025-11-25"}.connect(t, server, nil)
	defer server.Close()
	go session.CallTool(t.Context(), &mcp.CallToolParams{Name: "stuck"}) //nolint:errcheck // it is cut off
	await(t, "the call to start", tool.started)
	end := httptest.NewRequest(http.MethodDelete, "http://127.0.0.1/", nil)
	end.RemoteAddr = "127.0.0.1:1"
	end.Header.Set("Mcp-Session-Id", session.ID())
	go server.Handler().ServeHTTP(httptest.NewRecorder(), end)
	await(t, "the cancellation", tool.cancelled)
}

func TestServerInfoHoldsNoSecret(t *testing.T) {
	session := link{"stdio", "2026-07-28"}.connect(t, newServer(t, mcpserver.Options{Token: "sesame"}), nil)
	if got := call(t, session, "server-info", `{}`); strings.Contains(got, "sesame") || !strings.Contains(got, `"auth":true`) {
		t.Errorf("got %s", got)
	}
}
