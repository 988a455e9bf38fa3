package tools_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	langchain "github.com/tmc/langchaingo/tools"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/tools"
)

var _ langchain.Tool = tools.Tool{}

type shared struct {
	Times *int `json:"times,omitempty"`
}

type echoArgs struct {
	Text string   `json:"text" jsonschema:"What to say"`
	Mood string   `json:"mood,omitempty" enum:"calm,panic"`
	Tags []string `json:"tags,omitempty"`
	shared
}

func echo() tools.Tool {
	return tools.New("echo", "Says it back.", func(ctx context.Context, in echoArgs) (echoArgs, error) {
		if in.Mood == "panic" {
			panic("oh no")
		}
		return in, ctx.Err()
	})
}

func TestInvoke(t *testing.T) {
	for args, want := range map[string]string{
		`{"text":"a<b>"}`:             `{"text":"a<b>"}`,
		`{"text":"a","mood":null}`:    `{"text":"a"}`,
		``:                            `INVALID_INPUT echo needs the argument "text"`,
		`{"text":null}`:               `INVALID_INPUT echo needs the argument "text"`,
		`[1]`:                         `INVALID_INPUT the arguments of echo are not a JSON object: [1]`,
		`{"text":"a"} x`:              `INVALID_INPUT the arguments of echo are not a JSON object: {"text":"a"} x`,
		`{"txet":"a"}`:                `INVALID_INPUT echo has no argument "txet"`,
		`{"text":"a","times":"two"}`:  `INVALID_INPUT the argument "times" of echo must be of type integer, not string`,
		`{"text":"a","tags":{}}`:      `INVALID_INPUT the argument "tags" of echo must be of type array, not object`,
		`{"text":"a","mood":"cross"}`: `INVALID_INPUT echo cannot take "cross" as "mood"`,
		`{"text":"a","mood":"panic"}`: `INTERNAL the tool echo panicked: oh no`,
	} {
		result, err := echo().Invoke(t.Context(), json.RawMessage(args))
		got := string(result)
		if failure, ok := errors.AsType[*searchdocs.Error](err); ok && failure.Hint != "" {
			got = fmt.Sprint(failure.Code, " ", failure.Message)
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", args, got, want)
		}
	}
}

func TestWithout(t *testing.T) {
	full := echo()
	var schema map[string]any // to sort its keys
	if err := json.Unmarshal(full.Without("times").InputSchema(), &schema); err != nil {
		t.Fatal(err)
	}
	got, _ := json.Marshal(schema)
	want := `{"additionalProperties":false,"properties":{"mood":{"enum":["calm","panic"],"type":"string"},` +
		`"tags":{"items":{"type":"string"},"type":"array"},"text":{"description":"What to say","type":"string"}},"required":["text"],"type":"object"}`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	args := json.RawMessage(`{"text":"a","times":1}`)
	if _, err := full.Without("times").Invoke(t.Context(), args); !searchdocs.HasCode(err, searchdocs.CodeInvalidInput) {
		t.Errorf("a hidden argument gave %v", err)
	}
	if _, err := full.Invoke(t.Context(), args); err != nil {
		t.Errorf("Without changed the original: %v", err)
	}
}

func TestRecursiveResult(t *testing.T) {
	type node struct{ Next *node }
	tool := tools.New("list", "", func(context.Context, struct{}) (*node, error) { return &node{}, nil })
	if result, err := tool.Invoke(t.Context(), nil); err != nil || string(result) != `{"Next":null}` || string(tool.OutputSchema()) != `{"type":"object"}` {
		t.Errorf("got %s, %v", result, err)
	}
}

func TestCall(t *testing.T) {
	for input, want := range map[string]string{
		`{"text":"json"}`: `{"text":"json"}`,
		" plain {text}\n": `{"text":"plain {text}"}`,
		`{"wrong":1}`:     `{"error":{"type":"INPUT","code":"INVALID_INPUT"`,
	} {
		if got, err := echo().Call(t.Context(), input); err != nil || !strings.HasPrefix(got, want) {
			t.Errorf("Call(%q) = %s, %v", input, got, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := echo().Call(ctx, "x"); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestAnnotate(t *testing.T) {
	type notes struct {
		By string `json:"by"`
	}
	plain := echo()
	signed := tools.Annotate(plain, func(ctx context.Context, n *notes) context.Context {
		n.By = "me"
		return ctx
	})
	if got, err := signed.Invoke(t.Context(), json.RawMessage(`{"text":"<a>"}`)); err != nil || string(got) != `{"by":"me","text":"<a>"}` {
		t.Errorf("got %s, %v", got, err)
	}
	if !strings.Contains(string(signed.OutputSchema()), `"by"`) || strings.Contains(string(plain.OutputSchema()), `"by"`) {
		t.Error("only the annotated tool's schema must have the notes")
	}
}
