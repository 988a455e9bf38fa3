// Package websearch puts web search services behind one interface: [Exa],
// [SearXNG] and [Gemini]. Reports search through it, and [Tool] offers it to a model.
package websearch

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/web"
)

// Searcher is a search service. It must be safe for concurrent use.
type Searcher interface {
	// Name is what a report calls the service.
	Name() string
	// Search makes one attempt. Finding nothing is no error, and a failure that
	// may pass is a retryable [*searchdocs.Error].
	Search(ctx context.Context, query Query) (Results, error)
}

// Reader is a [Searcher] that can also fetch a page, as [Exa] can.
type Reader interface {
	// Read makes one attempt. A page that the service could not fetch has no text.
	Read(ctx context.Context, url string) (Hit, error)
}

// Query is one search.
type Query struct {
	Text string
	// Language is a tag such as "en", or empty for any.
	Language string
	// URLs are public pages that bear on the query, for a service that can read them.
	URLs []string
}

// Results hold either pages to read, best first, or the service's own answer.
type Results struct {
	Hits   []Hit
	Answer *Answer
	Usage  searchdocs.Usage
}

// Hit is a page that a search found.
type Hit struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	// Snippet is the service's summary, which is never quoted.
	Snippet string `json:"snippet,omitempty"`
	// Text is the page's own text, if the service fetched it.
	Text string `json:"text,omitempty"`
}

// Answer is what a service's model wrote after searching. Its links are for the
// user who asked: they must be shown with it, and neither fetched nor stored.
type Answer struct {
	Provider string `json:"provider"`
	Text     string `json:"text"`
	Links    []Link `json:"links"`
	// Queries are the searches that the service made, and Suggestions its own HTML for them.
	Queries     []string `json:"queries"`
	Suggestions string   `json:"suggestions,omitempty"`
}

// Link is a page on which a service says that it based its answer.
type Link struct {
	URL string `json:"url"`
	// Title is often just the page's domain.
	Title string `json:"title"`
	// Claims are the parts of the answer that the page is said to support. They
	// are the model's words, not the page's.
	Claims []string `json:"claims"`
}

// call sends a request to a service that the user chose, and decodes its reply.
// It follows no redirect to another host or to plain HTTP, which would give the key away.
func call[Reply any](request *http.Request) (reply Reply, _ error) {
	request.Header.Set("User-Agent", web.UserAgent)
	request.Header.Set("Accept", "application/json")
	client := http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if next.URL.Host != request.URL.Host || request.URL.Scheme == "https" && next.URL.Scheme != "https" || len(via) > 1 {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return reply, web.Unreachable(err)
	}
	defer response.Body.Close()
	raw, err := web.Body(response)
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
