// Package treetest makes sources for tests and benchmarks.
package treetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/tree"
)

// Dir returns a temporary folder that holds files, by slash-separated path.
func Dir(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	Write(t, dir, files)
	return dir
}

// Write adds or replaces files under dir.
func Write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		file := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// Open opens dir until the test ends.
func Open(t testing.TB, dir string, working bool) *tree.Tree {
	t.Helper()
	source, err := tree.Open(dir, working)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { source.Close() })
	return source
}

// GoSource returns the folder of Go's own source, a large real tree.
func GoSource(t testing.TB) string {
	t.Helper()
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Skip("needs go:", err)
	}
	return filepath.Join(strings.TrimSpace(string(root)), "src")
}

// Ripgrep measures a scan by ripgrep, the peer of the benchmarks.
func Ripgrep(b *testing.B, args ...string) {
	if _, err := exec.LookPath("rg"); err != nil {
		b.Skip("needs ripgrep")
	}
	for b.Loop() {
		if _, err := exec.Command("rg", append([]string{"--no-ignore", "-n"}, args...)...).Output(); err != nil {
			b.Fatal(err)
		}
	}
}
