//go:build integration

package mcpserver_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const typeScriptSDK = "@modelcontextprotocol/sdk@1.32.2"

// The real command is under test here, with its logs switched on: one stray
// line on standard output would fail the client.
func TestIntegrationTypeScriptClient(t *testing.T) {
	home := t.TempDir()
	t.Setenv("SEARCH_DOCS_MCP_TOKEN", "sesame")
	run := func(t *testing.T, name string, args ...string) string {
		t.Helper()
		out, err := exec.CommandContext(t.Context(), name, args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", name, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	binary, script := filepath.Join(home, "search-docs.exe"), filepath.Join(home, "client.mjs")
	run(t, "go", "build", "-o", binary, "../../cmd/search-docs")
	run(t, "npm", "install", "--ignore-scripts", "--no-audit", "--prefix", home, typeScriptSDK)
	if err := os.CopyFS(home, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	serve := func(t *testing.T) []string {
		return []string{"mcp", "--tools=all", "--offline", "--model=none", "--project", project(t), "--cache-dir", t.TempDir(), "--config-dir", t.TempDir()}
	}

	t.Run("stdio", func(t *testing.T) {
		if got := run(t, "node", append([]string{script, binary, "--log-level=debug"}, serve(t)...)...); got != "ok" {
			t.Error(got)
		}
	})
	t.Run("http", func(t *testing.T) {
		server := exec.CommandContext(t.Context(), binary, append(serve(t), "--http=0")...)
		stderr, err := server.StderrPipe()
		if err != nil || server.Start() != nil {
			t.Fatal("cannot start the server")
		}
		t.Cleanup(func() { _ = server.Wait() }) // killed by the test's context
		banner, _ := bufio.NewReader(stderr).ReadString('\n')
		address, ok := strings.CutPrefix(strings.TrimSpace(banner), "Serving MCP at ")
		if !ok {
			t.Fatal(banner)
		}
		if got := run(t, "node", script, address); got != "ok" {
			t.Error(got)
		}
	})
}
