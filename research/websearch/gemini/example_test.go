package gemini_test

import (
	"context"
	"fmt"
	"log"

	"google.golang.org/genai"

	"github.com/searchdocs/searchdocs/research/websearch/gemini"
)

func ExampleNew() {
	client, err := genai.NewClient(context.Background(), &genai.ClientConfig{APIKey: "your key", Backend: genai.BackendGeminiAPI})
	if err != nil {
		log.Fatal(err)
	}
	searcher := gemini.New(client, "") // for report.Options.Search
	fmt.Println(searcher.Name())
	// Output: Gemini
}
