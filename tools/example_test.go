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
