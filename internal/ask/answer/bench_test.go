package answer_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/ask/answer"
	"github.com/searchdocs/searchdocs/internal/code/codebase"
)

// BenchmarkWarmQuestion sets a question on Go's own source tree, from opening its
// index to the evidence, beside one ripgrep scan of that tree.
func BenchmarkWarmQuestion(b *testing.B) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		b.Skip("go is not on the path")
	}
	dir, cache := filepath.Join(strings.TrimSpace(string(root)), "src"), b.TempDir()
	ask := func(b *testing.B) {
		pool := codebase.NewPool(codebase.Config{CacheDir: cache})
		defer pool.Close()
		source, err := pool.Open(b.Context(), codebase.Spec{Dir: dir, Working: true})
		if err != nil {
			b.Fatal(err)
		}
		defer source.Close()
		got, err := answer.Gather(b.Context(), source, "how does the scheduler steal goroutines?", answer.Options{})
		if err != nil || len(got.Evidence) == 0 {
			b.Fatal("no evidence: ", err)
		}
	}
	b.Run("ask", func(b *testing.B) {
		ask(b) // builds the index, before the timer starts
		for b.Loop() {
			ask(b)
		}
	})
	b.Run("ripgrep", func(b *testing.B) {
		if _, err := exec.LookPath("rg"); err != nil {
			b.Skip("ripgrep is not installed")
		}
		for b.Loop() {
			if err := exec.Command("rg", "--no-ignore", "-n", "stealWork", dir).Run(); err != nil {
				b.Fatal(err)
			}
		}
	})
}
