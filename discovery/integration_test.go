//go:build integration

package discovery_test

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/discovery"
	"github.com/searchdocs/searchdocs/store"
)

// Each package comes through its real package manager, and then, offline, from
// the cache alone.
func TestIntegrationPublishedPackages(t *testing.T) {
	for _, test := range []struct {
		ecosystem                      searchdocs.Ecosystem
		name, requested, version, file string
		dependency                     string
	}{
		{searchdocs.NPM, "debug", "4.3", "4.3.7", "src/index.js", "ms"},
		{searchdocs.Go, "github.com/spf13/cobra/doc", "1.8", "v1.8.1", "command.go", "github.com/spf13/pflag"},
		{searchdocs.PyPI, "Requests", "2.31", "2.31.0", "requests/api.py", "urllib3"},
		{searchdocs.Crates, "serde_urlencoded", "0.7.1", "0.7.1", "src/lib.rs", "itoa"},
		{searchdocs.Maven, "com.google.code.gson:gson", "2.10.1", "2.10.1", "com/google/gson/Gson.java", ""},
	} {
		t.Run(string(test.ecosystem), func(t *testing.T) {
			dir := t.TempDir()
			config := discovery.Config{Store: store.New(dir, store.Options{}), CacheDir: dir}
			defer config.Store.Close()
			want := discovery.Want{Package: test.name, Ecosystem: test.ecosystem, Version: test.requested, Source: searchdocs.SourceRegistry}
			first := fetch(t, discovery.New(config), want)
			if _, err := os.Stat(filepath.Join(first.Dir, test.file)); err != nil || first.Metadata.Version != test.version || first.Metadata.Repository == "" {
				t.Errorf("got %+v, %v", first.Metadata, err)
			}
			config.Offline = true
			finder := discovery.New(config)
			if second := fetch(t, finder, want); !second.Cached || !reflect.DeepEqual(second.Metadata, first.Metadata) {
				t.Errorf("the second ask gave %+v", second)
			}
			if test.dependency != "" && first.Dependency(test.dependency).Version == "" {
				t.Errorf("its dependency %s was not found", test.dependency)
			}
		})
	}
}

func fetch(t *testing.T, finder *discovery.Finder, want discovery.Want) *discovery.Source {
	t.Helper()
	loc, err := finder.Locate(t.Context(), want)
	if err != nil {
		t.Fatal(err)
	}
	pin, err := finder.Resolve(t.Context(), loc)
	if err != nil {
		t.Fatal(err)
	}
	source, err := finder.Fetch(t.Context(), pin, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { source.Close() })
	return source
}
