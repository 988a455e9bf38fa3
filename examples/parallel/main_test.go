package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/examples/internal/fixture"
	"github.com/searchdocs/searchdocs/research/researchtest"
)

func TestRun(t *testing.T) {
	var out strings.Builder
	run(t.Context(), &out, researchtest.NewMachine(t, fixture.Options(t)), "", fixture.Question)
	if !regexp.MustCompile(`(?s)Failed: INVALID_INPUT.*twice by default`).MatchString(out.String()) {
		t.Error(out.String())
	}
}
