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
	Query      string      `json:"query"`
	NumResults int         `json:"numResults"`
	Contents   exaContents `json:"contents"`
}

// exaContents is the body of /contents, and without URLs a part of that of /search.
type exaContents struct {
	URLs []string `json:"urls,omitempty"`
	Text struct {
		MaxCharacters int `json:"maxCharacters"`
	} `json:"text"`
}

// Name returns "Exa".
func (Exa) Name() string { return "Exa" }

// Search asks for results and their contents at once. A page that Exa could not
// fetch comes with no text.
func (e Exa) Search(ctx context.Context, query Query) (Results, error) {
	asked := exaRequest{Query: query.Text, NumResults: exaResults}
	asked.Contents.Text.MaxCharacters = exaCharacters
	hits, err := askExa(ctx, e, "/search", asked)
	return Results{Hits: hits[:min(len(hits), exaResults)]}, err
}

// ReadPage asks for the contents of one page.
func (e Exa) ReadPage(ctx context.Context, url string) (Hit, error) {
	asked := exaContents{URLs: []string{url}}
	asked.Text.MaxCharacters = exaCharacters
	hits, err := askExa(ctx, e, "/contents", asked)
	if err != nil || len(hits) == 0 {
		return Hit{URL: url}, err
	}
	return hits[0], nil
}

func askExa[Body any](ctx context.Context, e Exa, path string, body Body) ([]Hit, error) {
	ctx, cancel := context.WithTimeout(ctx, exaTimeout)
	defer cancel()
	reply, err := post[struct{ Results []Hit }](ctx, strings.TrimRight(cmp.Or(e.BaseURL, exaURL), "/")+path, "X-Api-Key", e.APIKey, body)
	return reply.Results, err
}
