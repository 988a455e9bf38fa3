package text_test

import (
	"slices"
	"testing"

	"github.com/searchdocs/searchdocs/internal/base/text"
)

func TestBlocks(t *testing.T) {
	for markdown, want := range map[string][]string{
		"a\n```go\nb\n```\nc":         {"b\n"},
		"````md\n```\nb\n```\n````\n": {"```\nb\n```\n"},
		"~~~\r\n```\r\n~~~~\r\n":      {"```\r\n"},
		"1. ```sh\n   b\n   ```\n":    {"   b\n"},
		"```\n```js\nnever closed":    {"```js\nnever closed"},
		"```a``` is a span\nb ```\n":  nil,
	} {
		var code []string
		for block := range text.Blocks(markdown) {
			if block.IsCode {
				code = append(code, block.Text)
			}
		}
		if !slices.Equal(code, want) {
			t.Errorf("%q has the code %q, want %q", markdown, code, want)
		}
	}
}

func FuzzFencedCodeStaysInside(f *testing.F) {
	f.Add("a\n```\n- ````\n~~~")
	f.Fuzz(func(t *testing.T, code string) {
		got := slices.Collect(text.Blocks(text.Fenced("go", code)))
		if want := []text.Block{{}, {Text: code + "\n", IsCode: true, Info: "go"}, {}}; !slices.Equal(got, want) {
			t.Errorf("got %+v", got)
		}
	})
}
