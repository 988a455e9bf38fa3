// Package testkit holds what our tests and package researchtest share: fixture
// folders, a git server on loopback, a scripted model and a few assertions.
package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// Folder writes the files to a temporary folder, and returns it.
func Folder(t testing.TB, files Files) string {
	t.Helper()
	dir := t.TempDir()
	Write(t, dir, files)
	return dir
}

// Write writes the files under dir, making folders as needed.
func Write(t testing.TB, dir string, files Files) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
