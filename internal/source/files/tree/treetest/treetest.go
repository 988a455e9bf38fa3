// Package treetest opens sources for tests and benchmarks.
package treetest

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/source/files/tree"
)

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
