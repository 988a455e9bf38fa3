package main

import (
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/examples/internal/fixture"
	"github.com/searchdocs/searchdocs/research/researchtest"
)

func TestRun(t *testing.T) {
	model := researchtest.NewModel(
		researchtest.Say("Action: search_docs\nAction Input: "+fixture.Question),
		researchtest.Say("Final Answer: Twice."),
	)
	answer, err := run(t.Context(), model, fixture.Options(t), "Find out about the bell.")
	if err != nil || strings.TrimSpace(answer) != "Twice." || !strings.Contains(model.Prompts()[1], "twice by default") {
		t.Errorf("%q, %v, after %q", answer, err, model.Prompts())
	}
}
