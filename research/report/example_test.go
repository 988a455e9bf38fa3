package report_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/research/report"
)

func Example() {
	cache, _ := os.MkdirTemp("", "cache")
	defer os.RemoveAll(cache)
	library, err := research.NewMachine(research.Options{CacheDir: cache, Offline: true})
	if err != nil {
		log.Fatal(err)
	}
	defer library.Close()
	reports, err := report.NewMachine(library, report.Options{})
	if err != nil {
		log.Fatal(err)
	}
	r, err := reports.Run(context.Background(), report.Request{Topic: "eviction", Files: []string{"testdata/notes.md"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Sections[2].Body)
	// Output:
	// Where the sources come closest to the topic:
	//
	// - **Notes**: “By default, eviction starts at 128 entries.” [1]
	// - **Notes**: “Eviction removes the entry that was used least.” [1]
}
