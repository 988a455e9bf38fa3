package report_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/research/report"
	"github.com/searchdocs/searchdocs/research/websearch"
)

// newReports returns a machine with a cache of its own, and how to remove it.
func newReports(options report.Options) (*report.Machine, func()) {
	cache, err := os.MkdirTemp("", "cache")
	if err != nil {
		log.Fatal(err)
	}
	library, err := research.NewMachine(research.Options{CacheDir: cache})
	if err != nil {
		log.Fatal(err)
	}
	reports, err := report.NewMachine(library, options)
	if err != nil {
		log.Fatal(err)
	}
	return reports, func() { library.Close(); os.RemoveAll(cache) }
}

// With no model, a report is a digest of quoted passages.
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

// wiki is a search service of the host's own, which sends each page's text along.
type wiki struct{}

func (wiki) Name() string { return "the wiki" }

func (wiki) Search(context.Context, websearch.Query) (websearch.Results, error) {
	return websearch.Results{Hits: []websearch.Hit{
		{URL: "https://wiki.example/docs/cache", Title: "The cache", Text: "Eviction starts when the cache holds 128 entries."},
		{URL: "https://ads.example/cache", Title: "Buy a cache", Text: "Eviction is a thing of the past with our cache."},
	}}, nil
}

func ExampleOptions() {
	reports, done := newReports(report.Options{Search: []websearch.Searcher{wiki{}}, Deny: []string{"ads.example"}})
	defer done()
	r, err := reports.Run(context.Background(), report.Request{Topic: "eviction"})
	if err != nil {
		log.Fatal(err)
	}
	for _, source := range r.Sources {
		fmt.Println("read", source.URL, source.Authority)
	}
	for _, omitted := range r.Omitted {
		fmt.Println("left out", omitted.What+":", omitted.Why)
	}
	// Output:
	// read https://wiki.example/docs/cache 0.7
	// left out https://ads.example/cache: ads.example is on the deny list
}

func ExampleMachine_Run_noSources() {
	reports, done := newReports(report.Options{})
	defer done()
	_, err := reports.Run(context.Background(), report.Request{Topic: "eviction"})
	fmt.Println(searchdocs.HasCode(err, searchdocs.CodeNoResults))
	// Output: true
}

func ExampleMachine_Resume() {
	reports, done := newReports(report.Options{})
	defer done()

	// This run is interrupted as soon as it has begun.
	ctx, interrupt := context.WithCancel(context.Background())
	defer interrupt()
	_, err := reports.Run(ctx, report.Request{
		Topic:   "eviction",
		Files:   []string{"testdata/notes.md"},
		OnEvent: func(research.Event) { interrupt() },
	})
	failure := searchdocs.AsError(err, searchdocs.TypeSession)
	fmt.Println(failure.Code)

	r, err := reports.Resume(context.Background(), failure.Details.RunID, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Title)
	// Output:
	// CANCELLED
	// Eviction
}

func ExampleReport_HTML() {
	reports, done := newReports(report.Options{})
	defer done()
	r, err := reports.Run(context.Background(), report.Request{Topic: "eviction", Files: []string{"testdata/notes.md"}})
	if err != nil {
		log.Fatal(err)
	}
	for line := range strings.Lines(r.HTML()) {
		if strings.HasPrefix(line, "<h2>") {
			fmt.Print(line)
		}
	}
	// Output:
	// <h2>Abstract</h2>
	// <h2>Table of Contents</h2>
	// <h2>Introduction</h2>
	// <h2>The given documents</h2>
	// <h2>Methodology</h2>
	// <h2>Limitations</h2>
	// <h2>Key Learnings</h2>
	// <h2>References</h2>
}
