// Package property runs property tests from a fixed seed, so that a test run can
// be repeated. To try other cases, set RAPID_SEED or RAPID_CHECKS.
package property

import (
	"flag"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

var seed = sync.OnceValue(func() error {
	if given := flag.Lookup("rapid.seed"); given.Value.String() == "0" {
		return given.Value.Set("1")
	}
	return nil
})

// Check is [rapid.Check], seeded.
func Check(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	if err := seed(); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, holds)
}
