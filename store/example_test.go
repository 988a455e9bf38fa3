package store_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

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

func ExampleDB_LoadSession() {
	dir, _ := os.MkdirTemp("", "cache")
	defer os.RemoveAll(dir)
	ctx := context.Background()

	db := store.New(dir, store.Options{})
	defer db.Close()
	for id, left := range map[string]time.Duration{"live": time.Hour, "expired": -time.Hour} {
		if err := db.SaveSession(ctx, store.Session{ID: id, Expires: time.Now().Add(left)}); err != nil {
			log.Print(err)
		}
	}
	for _, id := range []string{"live", "expired"} {
		_, found, err := db.LoadSession(ctx, id)
		fmt.Println(id, found, err)
	}
	// Output:
	// live true <nil>
	// expired false <nil>
}

func ExampleDB_SimilarMemories() {
	dir, _ := os.MkdirTemp("", "cache")
	defer os.RemoveAll(dir)
	ctx := context.Background()

	db := store.New(dir, store.Options{})
	defer db.Close()
	if err := db.PutMemory(ctx, store.Memory{Scope: "sprocket@2", Question: "How do gears mesh?", Learning: "By their teeth."}); err != nil {
		log.Print(err)
	}
	memories, _ := db.SimilarMemories(ctx, "sprocket@2", "meshing a gear", 3)
	for _, memory := range memories {
		fmt.Println(memory.Learning)
	}
	// Output: By their teeth.
}
