package discovery_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/discovery"
)

// This module's own go.mod decides the version, and the module cache has the
// files, so no network is needed. To fetch anything, set Config.Store and Config.CacheDir.
func Example() {
	ctx := context.Background()
	finder := discovery.New(discovery.Config{Offline: true})
	defer finder.Close()

	loc, err := finder.Locate(ctx, discovery.Want{Package: "github.com/qmuntal/stateless", ProjectDir: "."})
	if err != nil {
		log.Fatal(err)
	}
	for {
		pin, err := finder.Resolve(ctx, loc)
		if err != nil {
			log.Fatal(err)
		}
		source, err := finder.Fetch(ctx, pin, nil)
		if errors.Is(err, discovery.ErrUnavailable) {
			loc = loc.Without(pin, err) // the next source of the same version
			continue
		} else if err != nil {
			log.Fatal(err)
		}
		defer source.Close()
		fmt.Println(source.Metadata.Origin, source.Metadata.VersionFrom)
		return
	}
	// Output: installed project
}

// A failure says what was tried, and what to do next.
func ExampleFinder_Locate() {
	finder := discovery.New(discovery.Config{Offline: true})
	defer finder.Close()

	_, err := finder.Locate(context.Background(), discovery.Want{Package: "no-such-sprocket", Source: searchdocs.SourceInstalled})
	if failure, ok := errors.AsType[*searchdocs.Error](err); ok {
		fmt.Println(failure.Code, failure.Details.Tried)
	}
	// Output: REPO_NOT_FOUND [the catalog]
}

func ExampleLocal() {
	finder := discovery.New(discovery.Config{})
	defer finder.Close()

	pin, err := discovery.Local(".")
	if err != nil {
		fmt.Println(err)
		return
	}
	source, err := finder.Fetch(context.Background(), pin, nil)
	if err != nil {
		fmt.Println(err)
		return
	}
	defer source.Close()
	fmt.Println(source.Metadata.Label(), source.Metadata.Origin, source.Working)
	// Output: discovery dir true
}
