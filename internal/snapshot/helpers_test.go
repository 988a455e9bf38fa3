package snapshot

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/searchdocs/searchdocs"
)

const filledFiles, filledBytes = 6, 6 * 100

func filledName(i int) string { return filepath.Join("src", strconv.Itoa(i%2), strconv.Itoa(i)+".txt") }

func fill(_ context.Context, dir string) error {
	for i := range filledFiles {
		path := filepath.Join(dir, filledName(i))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, make([]byte, 100), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func checkFilled(dir string) error {
	for i := range filledFiles {
		if content, err := os.ReadFile(filepath.Join(dir, filledName(i))); len(content) != 100 {
			return fmt.Errorf("a partial snapshot was served: %s has %d bytes: %w", filledName(i), len(content), err)
		}
	}
	return nil
}

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		ok(t, err)
		return value
	}
}

func wantCode(t *testing.T, err error, code searchdocs.Code) {
	t.Helper()
	if !searchdocs.HasCode(err, code) {
		t.Fatalf("got error %v, want code %s", err, code)
	}
	if code != searchdocs.CodeCancelled && searchdocs.AsError(err, "").Hint == "" {
		t.Errorf("%v has no hint", err)
	}
}
