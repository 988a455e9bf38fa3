package cli

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/testkit"
)

func TestAStreamOutlastsItsSnapshot(t *testing.T) {
	repo := testkit.NewGitServer(t, testkit.GitOptions{}).Repo("acme/doorbell")
	repo.Commit(testkit.Files{"index.js": "export const rings = 2\n"}, "v1.0.0")
	cache := t.TempDir()
	stdin, requests := io.Pipe()
	replies, stdout := io.Pipe()
	ended := make(chan int)
	go func() {
		code := (&app{stdin: stdin, stdout: stdout, stderr: io.Discard}).run(t.Context(), []string{
			"tool", "file_read", "-", "--url", repo.URL, "--source=git", "--model=none", "--cache-dir", cache, "--config-dir", cache,
		})
		stdin.Close()
		stdout.Close()
		ended <- code
	}()
	lines := bufio.NewScanner(replies)
	for range 2 {
		if _, err := io.WriteString(requests, `{"path": "index.js"}`+"\n"); err != nil || !lines.Scan() || !strings.Contains(lines.Text(), "rings = 2") {
			t.Fatalf("got %q, %v", lines.Text(), err)
		}
		if err := os.RemoveAll(filepath.Join(cache, "snapshots")); err != nil {
			t.Fatal(err)
		}
	}
	requests.Close()
	if code := <-ended; code != exitDone {
		t.Errorf("exit code %d", code)
	}
}
