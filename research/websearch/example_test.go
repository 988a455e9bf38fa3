package websearch_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/searchdocs/searchdocs/research/websearch"
)

// standIn serves one reply, in place of a real service.
func standIn(reply string) *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, reply) }))
}

func Example() {
	instance := standIn(`{"results": [{"url": "https://docs.example/cache", "title": "The cache"}]}`)
	defer instance.Close()

	var searcher websearch.Searcher = websearch.SearXNG{URL: instance.URL}
	found, err := searcher.Search(context.Background(), websearch.Query{Text: "cache eviction", Language: "en"})
	if err != nil {
		log.Fatal(err)
	}
	for _, hit := range found.Hits {
		fmt.Println(hit.Title, hit.URL)
	}
	// Output: The cache https://docs.example/cache
}

func ExampleExa_ReadPage() {
	service := standIn(`{"results": [{"url": "https://docs.example/cache", "text": "The oldest entry goes first."}]}`)
	defer service.Close()

	exa := websearch.Exa{APIKey: "your key", BaseURL: service.URL}
	page, err := exa.ReadPage(context.Background(), "https://docs.example/cache")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(page.Text)
	// Output: The oldest entry goes first.
}

func ExampleGemini() {
	service := standIn(`{"candidates": [{
		"content": {"parts": [{"text": "The oldest entry goes first."}]},
		"groundingMetadata": {
			"groundingChunks": [{"web": {"uri": "https://links.example/1", "title": "docs.example"}}],
			"groundingSupports": [{"segment": {"endIndex": 28}, "groundingChunkIndices": [0]}]}}]}`)
	defer service.Close()

	gemini := websearch.Gemini{APIKey: "your key", BaseURL: service.URL}
	found, err := gemini.Search(context.Background(), websearch.Query{Text: "cache eviction"})
	if err != nil {
		log.Fatal(err)
	}
	if found.Answer != nil {
		for _, link := range found.Answer.Links { // to be shown, but neither fetched nor stored
			fmt.Println(link.Title, link.Claims)
		}
	}
	// Output: docs.example [The oldest entry goes first.]
}

func ExampleTool() {
	instance := standIn(`{"results": [{"url": "https://git.example/sprocket", "title": "sprocket"}]}`)
	defer instance.Close()

	tool := websearch.Tool(websearch.SearXNG{URL: instance.URL}) // for research.Options.WebSearch
	fmt.Println(tool.Call(context.Background(), "sprocket repository"))
	// Output: {"results":[{"url":"https://git.example/sprocket","title":"sprocket"}]} <nil>
}
