package main

import (
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/examples/internal/fixture"
)

func TestRun(t *testing.T) {
	var out strings.Builder
	err := run(t.Context(), &out, fixture.Options(t), "Is there a test ringSoundsManyTimes for ring in doorbell?")
	if got := out.String(); err != nil || !strings.Contains(got, "Research → Synthesize → Done") || strings.Contains(got, "ring.test.js") {
		t.Errorf("%v:\n%s", err, got)
	}
}
