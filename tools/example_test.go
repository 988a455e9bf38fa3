package tools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/searchdocs/searchdocs/tools"
)

func Example() {
	type args struct {
		Text string `json:"text" jsonschema:"The text to count"`
	}
	type result struct {
		Words int `json:"words"`
	}
	count := tools.New("count_words", "Count the words in a text.", func(_ context.Context, in args) (result, error) {
		return result{Words: len(strings.Fields(in.Text))}, nil
	})

	out, _ := count.Invoke(context.Background(), json.RawMessage(`{"text": "one two three"}`))
	fmt.Println(string(out))
	_, err := count.Invoke(context.Background(), json.RawMessage(`{}`))
	fmt.Println(err)
	// Output:
	// {"words":3}
	// count_words needs the argument "text"
}

func ExampleTool_InputSchema() {
	type args struct {
		Name string `json:"name" jsonschema:"Whom to greet"`
		Tone string `json:"tone,omitempty" enum:"warm,curt"`
	}
	greet := tools.New("greet", "Greet someone.", func(_ context.Context, in args) (string, error) { return "Hello, " + in.Name, nil })
	fmt.Println(string(greet.InputSchema()))
	// Output: {"type":"object","properties":{"name":{"type":"string","description":"Whom to greet"},"tone":{"type":"string","enum":["warm","curt"]}},"required":["name"],"additionalProperties":false}
}

// A langchaingo agent may pass plain text, which becomes the first required argument.
func ExampleTool_Call() {
	type args struct {
		Name string `json:"name"`
	}
	greet := tools.New("greet", "Greet someone.", func(_ context.Context, in args) (string, error) { return "Hello, " + in.Name, nil })
	fmt.Println(greet.Call(context.Background(), "Ada"))
	// Output: "Hello, Ada" <nil>
}
