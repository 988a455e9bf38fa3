package provider_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/tmc/langchaingo/llms"

	"github.com/searchdocs/searchdocs/research/provider"
	"github.com/searchdocs/searchdocs/store"
)

// This model's server is on loopback, and counts the requests that reach it.
func ExampleWithCache() {
	requests := 0
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests++
		fmt.Fprint(w, `{"choices": [{"message": {"role": "assistant", "content": "Twice."}}]}`)
	}))
	defer server.Close()
	model, err := provider.New("openai:local", provider.Config{BaseURL: server.URL + "/v1", APIKey: "unused"})
	if err != nil {
		fmt.Println(err)
		return
	}

	dir, _ := os.MkdirTemp("", "cache") // or store.DefaultDir
	defer os.RemoveAll(dir)
	replies := store.New(dir, store.Options{})
	defer replies.Close()
	model = provider.WithCache(model, "openai:local", replies)
	for range 2 {
		fmt.Println(llms.GenerateFromSinglePrompt(context.Background(), model, "How often does it ring?"))
	}
	fmt.Println("requests:", requests)
	// Output:
	// Twice. <nil>
	// Twice. <nil>
	// requests: 1
}

func ExampleNew_none() {
	fmt.Println(provider.New("none", provider.Config{}))
	// Output: <nil> <nil>
}
