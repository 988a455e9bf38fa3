package websearch

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/searchdocs/searchdocs"
)

// searxngResults is about one page of them.
const searxngResults = 20

// SearXNG searches with an instance of SearXNG, which must have json among its
// search.formats. It may be on a private address.
type SearXNG struct {
	// URL is the instance's, with or without /search.
	URL string
}

type searxngReply struct {
	Results []struct{ URL, Title, Content string }
	// Unresponsive holds pairs of an engine and a reason.
	Unresponsive [][]string `json:"unresponsive_engines"`
}

// Name returns "SearXNG".
func (SearXNG) Name() string { return "SearXNG" }

// Search returns the first page of results.
func (s SearXNG) Search(ctx context.Context, query Query) (Results, error) {
	form := url.Values{"q": {query.Text}, "format": {"json"}, "language": {cmp.Or(query.Language, "all")}}
	address := strings.TrimSuffix(strings.TrimRight(s.URL, "/"), "/search") + "/search?" + form.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || request.URL.Host == "" {
		return Results{}, badURL()
	}
	reply, err := call[searxngReply](request)
	switch {
	case searchdocs.HasCode(err, searchdocs.CodeAuthRequired):
		return Results{}, searchdocs.AsError(err, searchdocs.TypeSearch).WithHint("Add json to search.formats in the instance's settings.yml.")
	case err != nil:
		return Results{}, err
	case len(reply.Results) == 0 && len(reply.Unresponsive) > 0:
		return Results{}, searchdocs.Errorf(searchdocs.TypeSearch, searchdocs.CodeNetwork, "nothing was found, and engines did not answer: %v", reply.Unresponsive).
			WithHint("Try again later.").AsRetryable()
	}
	var results Results
	for _, r := range reply.Results[:min(len(reply.Results), searxngResults)] {
		results.Hits = append(results.Hits, Hit{URL: r.URL, Title: r.Title, Snippet: r.Content})
	}
	return results, nil
}
