package testkit

import (
	"testing"

	"github.com/searchdocs/searchdocs"
)

// OK ends the test if there is an error.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Must is [OK] for a call that has a result: Must(os.ReadFile(name))(t).
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		OK(t, err)
		return value
	}
}

// WantCode requires an error of that code which, unless it is a cancellation, has a hint.
func WantCode(t testing.TB, err error, code searchdocs.Code) {
	t.Helper()
	if !searchdocs.HasCode(err, code) {
		t.Fatalf("got error %v, want code %s", err, code)
	}
	if code != searchdocs.CodeCancelled && searchdocs.AsError(err, "").Hint == "" {
		t.Errorf("%v has no hint", err)
	}
}
