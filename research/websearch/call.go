package websearch

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/httpcall"
)

// call sends a request to a service that the user chose, and decodes its reply.
// It follows no redirect to another host or to plain HTTP, which would give the key away.
func call[Reply any](request *http.Request) (reply Reply, _ error) {
	request.Header.Set("User-Agent", httpcall.UserAgent)
	request.Header.Set("Accept", "application/json")
	client := http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if next.URL.Host != request.URL.Host || request.URL.Scheme == "https" && next.URL.Scheme != "https" || len(via) > 1 {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return reply, httpcall.Unreachable(err)
	}
	defer response.Body.Close()
	raw, err := httpcall.Body(response)
	if err == nil && json.Unmarshal(raw, &reply) != nil {
		err = notJSON()
	}
	return reply, err
}

// post is [call] for a JSON body, with a key in the named header.
func post[Reply, Body any](ctx context.Context, address, header, key string, body Body) (reply Reply, _ error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return reply, searchdocs.AsError(err, searchdocs.TypeSearch)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(encoded))
	if err != nil || request.URL.Host == "" {
		return reply, badURL()
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(header, key)
	return call[Reply](request)
}

func notJSON() error {
	return searchdocs.Errorf(searchdocs.TypeSearch, searchdocs.CodeNetwork, "the reply is not a search service's JSON").WithHint("Check the service's URL.")
}

func badURL() error {
	return searchdocs.Errorf(searchdocs.TypeInput, searchdocs.CodeInvalidURL, "the search service's URL is not an HTTP address").
		WithHint("Write one such as http://localhost:8888.")
}
