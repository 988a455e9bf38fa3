// Package gemini runs [websearch.Gemini] on Google's SDK, for a host that has a
// client of its own, with its credentials, backend and transport.
//
// It is a package of its own because the SDK brings gRPC and protobuf, which
// slow the start of every program that links them.
package gemini

import (
	"context"
	"encoding/json"
	"errors"

	"google.golang.org/genai"

	"github.com/searchdocs/searchdocs/internal/web"
	"github.com/searchdocs/searchdocs/research/websearch"
)

// New returns a searcher that calls client. An empty model is [websearch.DefaultGeminiModel].
func New(client *genai.Client, model string) websearch.Searcher {
	return websearch.Gemini{Model: model, Generate: func(ctx context.Context, model, prompt string) (json.RawMessage, error) {
		response, err := client.Models.GenerateContent(ctx, model, genai.Text(prompt), &genai.GenerateContentConfig{
			Tools: []*genai.Tool{{GoogleSearch: &genai.GoogleSearch{}}, {URLContext: &genai.URLContext{}}},
		})
		if refusal, refused := errors.AsType[genai.APIError](err); refused {
			return nil, web.Refused(refusal.Code, "") // what the server said may quote the key
		} else if err != nil {
			return nil, web.Unreachable(err)
		}
		return json.Marshal(response)
	}}
}
