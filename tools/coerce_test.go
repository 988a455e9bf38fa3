package tools_test

import (
	"context"
	"encoding/json"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/internal/testkit/property"
	"github.com/searchdocs/searchdocs/tools"
)

type span struct {
	From int `json:"from"`
}

type looseArgs struct {
	Line    int      `json:"line,omitempty"`
	Weight  float64  `json:"weight,omitempty"`
	Exact   *bool    `json:"exact,omitempty"`
	Version string   `json:"version,omitempty"`
	Mood    string   `json:"mood,omitempty" enum:"calm,cross"`
	Globs   []string `json:"globs,omitempty"`
	Spans   []span   `json:"spans,omitempty"`
}

func loose() tools.Tool {
	return tools.New("loose", "", func(_ context.Context, in looseArgs) (looseArgs, error) { return in, nil })
}

func TestArgumentsOfAnotherTypeAreTakenIfTheirMeaningIsPlain(t *testing.T) {
	for args, want := range map[string]string{
		`{"line":"2"}`:                   `{"line":2}`,
		`{"line":" 2.0 ","weight":".5"}`: `{"line":2,"weight":0.5}`,
		`{"line":2.0}`:                   `{"line":2}`,
		`{"exact":"False"}`:              `{"exact":false}`,
		`{"exact":1}`:                    `{"exact":true}`,
		`{"version":4.10}`:               `{"version":"4.10"}`,
		`{"version":["4"]}`:              `{"version":"4"}`,
		`{"mood":"CALM"}`:                `{"mood":"calm"}`,
		`{"globs":"[\"a\", \"b\"]"}`:     `{"globs":["a","b"]}`,
		`{"globs":"['a', 'b']"}`:         `{"globs":["a","b"]}`,
		`{"globs":"[ab]*.{js,ts}"}`:      `{"globs":["[ab]*.{js,ts}"]}`,
		`{"globs":[1,null]}`:             `{"globs":["1"]}`,
		`{"spans":{"from":"3"}}`:         `{"spans":[{"from":3}]}`,
		`"{\"line\": \"2\"}"`:            `{"line":2}`,
		`null`:                           `{}`,
		`{"line":"","exact":"null","globs":"None","mood":"null","other":null,"version":"null"}`: `{"version":"null"}`,
	} {
		if got, err := loose().Invoke(t.Context(), json.RawMessage(args)); err != nil || string(got) != want {
			t.Errorf("%s: got %s, %v; want %s", args, got, err, want)
		}
	}
	for _, args := range []string{
		`{"line":"2.5"}`, `{"line":"2-9"}`, `{"line":"NaN"}`, `{"line":true}`, `{"line":"1e30"}`, `{"exact":"perhaps"}`, `{"exact":2}`,
		`{"version":["4","5"]}`, `{"globs":"[\"a\", "}`, `{"other":"2"}`, `"line"`,
	} {
		_, err := loose().Invoke(t.Context(), json.RawMessage(args))
		if !searchdocs.HasCode(err, searchdocs.CodeInvalidInput) {
			t.Errorf("%s: got %v", args, err)
		}
	}
}

func TestArgumentsThatDecodeAreLeftAlone(t *testing.T) {
	type free struct {
		Filter json.RawMessage `json:"filter"`
	}
	const args = `{"filter":{"line":"2","rest":null}}`
	tool := tools.New("free", "", func(_ context.Context, in free) (free, error) { return in, nil })
	if got := testkit.Must(tool.Invoke(t.Context(), json.RawMessage(args)))(t); string(got) != args {
		t.Errorf("got %s", got)
	}
}

func TestAnyArgumentMayBeSentAsItsJSONInAString(t *testing.T) {
	tool := loose()
	property.Check(t, func(t *rapid.T) {
		want := looseArgs{
			Line: rapid.Int().Draw(t, "line"), Weight: rapid.Float64Range(-1e9, 1e9).Draw(t, "weight"),
			Exact: new(rapid.Bool().Draw(t, "exact")), Globs: rapid.SliceOfN(rapid.String(), 1, 4).Draw(t, "globs"),
		}
		quoted := map[string]string{}
		for name, value := range map[string]any{"line": want.Line, "weight": want.Weight, "exact": want.Exact, "globs": want.Globs} {
			encoded, _ := json.Marshal(value)
			quoted[name] = string(encoded)
		}
		args, _ := json.Marshal(quoted)
		var got looseArgs
		if result, err := tool.Invoke(t.Context(), args); err != nil || json.Unmarshal(result, &got) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s: got %s, %v", args, result, err)
		}
	})
}
