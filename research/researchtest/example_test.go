package researchtest_test

import (
	"context"
	"errors"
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

func ExampleTogether() {
	model := researchtest.NewModel(researchtest.Together(
		researchtest.Call("file_read", `{"path": "bell.go"}`),
		researchtest.Call("grep_search", `{"pattern": "Chime"}`),
	))
	reply, _ := model.GenerateContent(context.Background(), []llms.MessageContent{llms.TextParts(llms.ChatMessageTypeHuman, "What replaces Ring?")})
	for _, call := range reply.Choices[0].ToolCalls {
		fmt.Println(call.FunctionCall.Name)
	}
	// Output:
	// file_read
	// grep_search
}

func ExampleFail() {
	model := researchtest.NewModel(researchtest.Fail(errors.New("overloaded")))
	_, err := llms.GenerateFromSinglePrompt(context.Background(), model, "What replaces Ring?")
	fmt.Println(err)
	// Output: overloaded
}
