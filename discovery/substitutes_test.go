//go:build unix

package discovery_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/discovery"
	"github.com/searchdocs/searchdocs/internal/sqlite"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func TestARefInPlaceOfAVersionIsSaid(t *testing.T) {
	w := newWorld(t)
	repo := w.monorepo("2.7.1", "5.0.0")
	w.expect(discovery.Want{Package: "sprocket", URL: repo.URL, Version: "2", Ref: "main"}, "git request", "need not be the version 2")
	w.expect(discovery.Want{Package: "sprocket", URL: repo.URL, Version: "2", Ref: "sprocket@2.7.1"}, "git 2.7.1 request")

	w.lock("sprocket", "2.7.1")
	w.write(w.config.ConfigDir, testkit.Files{"import-map.json": fmt.Sprintf(`{"aliases": {"sprocket": "%s/tree/main/packages/core"}}`, repo.URL)})
	w.expect(sprocket(""), "git request", "read at main, though the project uses 2.7.1")
}

func TestABranchInPlaceOfADistTagIsSaid(t *testing.T) {
	w := newWorld(t)
	repo := w.monorepo("2.7.1")
	repo.Branch("next")
	repo.Commit(whole("sprocket", "3.0.0"))
	w.check(sqlite.Of(w.config.Store).PutCatalog(t.Context(), userEntry("sprocket", searchdocs.NPM, repo.URL)))
	w.publish(whole("sprocket", "2.7.1"))
	w.expect(sprocket("next"), "git request")
	w.write(w.bin, testkit.Files{"down": ""})
	w.expect(sprocket("next"), "git request", "may be a dist-tag")
}

func TestTheCatalogMayKnowANamesake(t *testing.T) {
	w := newWorld(t)
	public, own := w.monorepo("2.7.1", "2.8.0"), w.git.Repo("corp/sprocket")
	own.Commit(whole("sprocket", "2.7.1"), "v2.7.1")
	w.publish(thin("sprocket", "2.7.1", at(own)))
	w.publish(thin("sprocket", "2.8.0"))
	w.write(os.Getenv("HOME"), testkit.Files{".npmrc": "registry=https://registry.example/\n"}) // a mirror, which may also hold private packages
	for version, want := range map[string]struct {
		url    string
		warned []string
	}{"2.7.1": {url: own.URL}, "2.8.0": {public.URL, []string{"the published package does not name it"}}} {
		w.emptyCache()
		w.check(sqlite.Of(w.config.Store).PutCatalog(t.Context(), sqlite.CatalogEntry{Name: "sprocket", Ecosystem: searchdocs.NPM, URL: public.URL, Origin: sqlite.CatalogLearned}))
		if got := w.expect(sprocket(version), "git "+version+" request", want.warned...).Metadata.Repository; got != want.url {
			t.Errorf("%s came from %s, want %s", version, got, want.url)
		}
	}
}

func TestARegistryThatGaveNoAnswerIsSaid(t *testing.T) {
	w := newWorld(t)
	w.publish(whole("sprocket", "2.7.1"))
	w.check(os.WriteFile(filepath.Join(w.bin, "pip"), []byte("#!/bin/sh\necho 'ERROR: connection refused' >&2; exit 1\n"), 0o700))
	for range 2 { // the second answer is a remembered one
		w.expect(sprocket(""), "registry 2.7.1 latest", "another registry may have one too: pip")
	}
}

func TestAModuleThatLacksThePackageIsSaid(t *testing.T) {
	w := newWorld(t)
	w.write(w.project, testkit.Files{
		"go.mod":       "module example.com/app\nrequire example.com/cloud v1.0.0\nreplace example.com/cloud => ./cloud\n",
		"cloud/go.mod": "module example.com/cloud\n", "cloud/civil/date.go": "package civil\n",
	})
	w.expect(discovery.Want{Package: "example.com/cloud/civil"}, "dir project")
	w.expect(discovery.Want{Package: "example.com/cloud/storage"}, "dir project", "holds no package example.com/cloud/storage")
}

func TestAProjectThatCannotBeReadIsSaid(t *testing.T) {
	w := newWorld(t)
	w.publish(whole("sprocket", "3.0.0"))
	w.write(w.project, testkit.Files{"package.json": `{"dependencies": {"sprocket": "2.7.1"\n<<<<<<< HEAD`})
	w.expect(sprocket(""), "registry 3.0.0 latest", "package.json cannot be read")
	w.expect(sprocket("3.0.0"), "registry 3.0.0 request")
}

func TestTypesFollowTheirPackage(t *testing.T) {
	w := newWorld(t)
	const types = "@types/acme__sprocket"
	for _, v := range []string{"4.2.7", "4.17.3", "5.0.1"} {
		w.publish(whole(types, v))
	}
	typesOf := func(version string) discovery.Want {
		read := &discovery.Source{Metadata: searchdocs.Metadata{Package: "@acme/sprocket", Ecosystem: searchdocs.NPM, Version: version}}
		return read.Dependency(types)
	}
	w.expect(typesOf("4.2.0"), "registry 4.2.7 request")
	w.expect(typesOf("4.21.2"), "registry 4.17.3 request")
	w.expect(typesOf("4.0.0"), "registry 4.17.3 request", "these types may differ")
	w.expect(typesOf("3.1.0"), "registry 5.0.1 latest", "these types may differ")
	w.lock(types, "4.2.7")
	w.expect(typesOf("4.21.2"), "registry 4.2.7 project")
	w.expect(typesOf("5.0.0"), "registry 5.0.1 request")
}
