package websearch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/searchdocs/searchdocs/internal/web"
)

const (
	exaURL        = "https://api.exa.ai"
	exaResults    = 10
	exaTimeout    = 15 * time.Second
	exaCharacters = 50_000
)

// Exa searches with Exa, which sends each page's text along: ten results, within 15 seconds.
type Exa struct {
	APIKey string
	// BaseURL replaces Exa's address.
	BaseURL string
}

type exaRequest struct {
	Query      string `json:"query"`
	NumResults int    `json:"numResults"`
	Contents   struct {
		Text struct {
			MaxCharacters int `json:"maxCharacters"`
		} `json:"text"`
	} `json:"contents"`
}

// Name returns "Exa".
func (Exa) Name() string { return "Exa" }

// Search asks for results and their contents at once. A page that Exa could not
// fetch comes with no text.
func (e Exa) Search(ctx context.Context, query Query) (Results, error) {
	ctx, cancel := context.WithTimeout(ctx, exaTimeout)
	defer cancel()
	asked := exaRequest{Query: query.Text, NumResults: exaResults}
	asked.Contents.Text.MaxCharacters = exaCharacters
	body, err := json.Marshal(asked)
	if err != nil {
		return Results{}, web.Unreachable(err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimRight(cmp.Or(e.BaseURL, exaURL), "/")+"/search", bytes.NewReader(body))
	if err != nil || request.URL.Host == "" {
		return Results{}, badURL(e.Name())
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Api-Key", e.APIKey)
	reply, err := call[struct{ Results []Hit }](request)
	return Results{Hits: reply.Results[:min(len(reply.Results), exaResults)]}, err
}
