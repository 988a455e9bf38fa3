package main

import (
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/examples/internal/fixture"
)

func TestRun(t *testing.T) {
	var out strings.Builder
	err := run(t.Context(), &out, fixture.Options(t), fixture.Question)
	if got := out.String(); err != nil || !strings.HasPrefix(got, "doorbell@1.2.0\n") || !strings.Contains(got, fixture.Citation) {
		t.Errorf("%v:\n%s", err, got)
	}
}
