package store_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/searchdocs/searchdocs"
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

func ExampleCache_Snapshot() {
	dir, _ := os.MkdirTemp("", "cache")
	defer os.RemoveAll(dir)

	cache := store.NewCache(dir, 0)
	about := searchdocs.Metadata{Package: "sprocket", Version: "2.7.1"}
	fetch := func(_ context.Context, into string) error {
		fmt.Println("fetching")
		return os.WriteFile(filepath.Join(into, "index.js"), []byte("export {}\n"), 0o644)
	}
	for range 2 {
		snapshot, err := cache.Snapshot(context.Background(), "npm:sprocket@2.7.1", about, fetch)
		if err != nil {
			log.Print(err)
			return
		}
		fmt.Println("cached:", snapshot.Cached)
		snapshot.Close()
	}
	// Output:
	// fetching
	// cached: false
	// cached: true
}
