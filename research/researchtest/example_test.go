package researchtest_test

import (
	"context"
	"fmt"

	"github.com/tmc/langchaingo/llms"

	"github.com/searchdocs/searchdocs/research/researchtest"
)

// examples/tested-workflow uses a model like this one with a fixture repository.
func ExampleNewModel() {
	model := researchtest.NewModel(researchtest.Say("Call Chime [bell.go:3-3]."))
	fmt.Println(llms.GenerateFromSinglePrompt(context.Background(), model, "What replaces Ring?"))
	fmt.Print(model.Prompts()[0])
	// Output:
	// Call Chime [bell.go:3-3]. <nil>
	// What replaces Ring?
}
