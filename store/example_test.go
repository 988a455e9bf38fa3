package store_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/searchdocs/searchdocs/store"
)

func ExampleDB() {
	dir, _ := os.MkdirTemp("", "cache")
	defer os.RemoveAll(dir)
	ctx := context.Background()

	db := store.New(dir, store.Options{})
	defer db.Close()
	for _, state := range []string{"Plan", "Discover"} {
		if err := db.SaveRun(ctx, store.Run{ID: "run-1", State: state}); err != nil {
			log.Print(err)
		}
	}
	run, err := db.LoadRun(ctx, "run-1")
	fmt.Println(run.State, err)
	// Output: Discover <nil>
}
