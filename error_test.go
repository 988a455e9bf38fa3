package searchdocs_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"testing"

	"github.com/searchdocs/searchdocs"
)

func ExampleHasCode() {
	err := fmt.Errorf("asking: %w", searchdocs.Errorf(searchdocs.TypeDiscovery, searchdocs.CodeOffline, "loom is not cached"))
	fmt.Println(searchdocs.HasCode(err, searchdocs.CodeOffline), searchdocs.HasCode(err, searchdocs.CodeTimeout))
	// Output: true false
}

func ExampleMetadata_Label() {
	fmt.Println(searchdocs.Metadata{Package: "loom", Version: "2.0.0", Branch: "v2.0.0"}.Label())
	fmt.Println(searchdocs.Metadata{Package: "loom", Branch: "main"}.Label())
	fmt.Println(searchdocs.Metadata{Package: "loom", Commit: "0123456789abcdef0123"}.Label())
	fmt.Println(searchdocs.Metadata{Package: "loom"}.Label())
	// Output:
	// loom@2.0.0
	// loom@main
	// loom@0123456789ab
	// loom
}

func TestAsErrorKeepsTheCause(t *testing.T) {
	known := searchdocs.Errorf(searchdocs.TypeGit, searchdocs.CodeDisk, "full")
	for cause, code := range map[error]searchdocs.Code{
		context.DeadlineExceeded: searchdocs.CodeTimeout, context.Canceled: searchdocs.CodeCancelled,
		fs.ErrClosed: searchdocs.CodeInternal, known: searchdocs.CodeDisk,
	} {
		got := searchdocs.AsError(fmt.Errorf("reading: %w", cause), searchdocs.TypeSearch)
		if got.Code != code || !errors.Is(got, cause) || got.Retryable != (code == searchdocs.CodeTimeout) || got.Timestamp.IsZero() {
			t.Errorf("%v became %#v", cause, got)
		}
	}
}

func TestAnErrorIsCopiedNotChanged(t *testing.T) {
	plain := searchdocs.Errorf(searchdocs.TypeGit, searchdocs.CodeNetwork, "fetching: %w", fs.ErrClosed)
	full := plain.WithHint("Try %s.", "later").WithDetails(searchdocs.Details{RunID: "7"}).AsRetryable()
	if full.Hint != "Try later." || full.Details.RunID != "7" || !full.Retryable || !errors.Is(full, fs.ErrClosed) {
		t.Errorf("the copy is %#v", full)
	}
	if plain.WithDetails(full.Details) == plain || plain.AsRetryable() == plain || plain.Hint != "" {
		t.Errorf("the original is %#v", plain)
	}
}

// A host's own step or store makes errors like this, and callers see them unchanged.
func ExampleErrorf() {
	err := searchdocs.Errorf(searchdocs.TypeSession, searchdocs.CodeNetwork, "the database is down: %w", os.ErrDeadlineExceeded).
		WithHint("Try again shortly.").AsRetryable()
	fmt.Println(err.Code, err.Retryable, errors.Is(err, os.ErrDeadlineExceeded))
	// Output: NETWORK true true
}
