package discovery_test

import (
	"context"
	"errors"
	"fmt"
	"log"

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
