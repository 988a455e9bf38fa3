package snapshot

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

// BenchmarkOpenSnapshot opens 5,000 files in 250 folders, beside reading every file.
func BenchmarkOpenSnapshot(b *testing.B) {
	cache := NewCache(b.TempDir(), 0)
	snapshot := testkit.Must(cache.Snapshot(b.Context(), "k", searchdocs.Metadata{}, func(_ context.Context, dir string) error {
		for i := range 5000 {
			folder := filepath.Join(dir, fmt.Sprint(i%250))
			testkit.OK(b, os.MkdirAll(folder, 0o755))
			testkit.OK(b, os.WriteFile(filepath.Join(folder, fmt.Sprint(i)), nil, 0o644))
		}
		return nil
	}))(b)
	defer snapshot.Close()
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			again, found, err := cache.Open("k")
			if !found {
				b.Fatal(err)
			}
			again.Close()
		}
	})
	b.Run("full check", func(b *testing.B) {
		for b.Loop() {
			testkit.Must(testkit.Must(survey(snapshot.Dir))(b).content(b.Context()))(b)
		}
	})
}
