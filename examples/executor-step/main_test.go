package main

import (
	"testing"

	"github.com/searchdocs/searchdocs/examples/internal/fixture"
	"github.com/searchdocs/searchdocs/research/researchtest"
)

func TestRun(t *testing.T) {
	model := researchtest.NewModel(
		researchtest.Say("Action: file_read\nAction Input: index.js"),
		researchtest.Say("Final Answer: Twice [index.js:2-2] [ring.test.js:1-2]."),
		researchtest.Say("Final Answer: Twice [index.js:2-2]."),
	)
	result, err := run(t.Context(), model, fixture.Options(t), fixture.Question)
	if err != nil || result.Findings != "Twice [index.js:2-2]." || len(model.Prompts()) != 3 {
		t.Errorf("the citation of an unread file must be sent back: %+v, %v", result, err)
	}
}
