package embed_test

import (
	"context"
	"fmt"
	"log"

	"github.com/searchdocs/searchdocs/embed"
)

// The folder holds a static model of three words. With an empty Config the model
// is [embed.DefaultModel], downloaded on first use.
func Example() {
	model := embed.New(embed.Config{Model: "./testdata/pottery"})
	defer model.Close()

	vectors, err := model.EmbedDocuments(context.Background(), []string{"The kiln", "An oven", "A wheel"})
	if err != nil {
		log.Println(err)
		return
	}
	fmt.Printf("%.1f\n", vectors)
	// Output: [[1.0 0.0] [0.8 0.6] [0.0 1.0]]
}
