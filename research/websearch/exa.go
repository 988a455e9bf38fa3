package websearch

import (
	"cmp"
	"context"
	"strings"
	"time"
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
	reply, err := post[struct{ Results []Hit }](ctx, strings.TrimRight(cmp.Or(e.BaseURL, exaURL), "/")+"/search", "X-Api-Key", e.APIKey, asked)
	return Results{Hits: reply.Results[:min(len(reply.Results), exaResults)]}, err
}
