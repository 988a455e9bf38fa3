//go:build unix

package discovery_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/discovery"
	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/store"
)

// fakeNPM answers `npm view` and `npm pack` from the files beside it.
const fakeNPM = `#!/bin/sh
PATH=/usr/bin:/bin
here=$(dirname "$0")
echo "$1" >> "$here/calls"
if [ -e "$here/down" ]; then echo "npm error code ECONNREFUSED" >&2; exit 1; fi
for arg in "$@"; do case $arg in *@*) spec=$arg ;; esac; done
if [ ! -e "$here/${spec%@*}@latest.json" ]; then echo "npm error code E404" >&2; exit 1; fi
if [ ! -e "$here/$spec.json" ]; then echo "npm error code ETARGET" >&2; exit 1; fi
if [ "$1" = pack ]; then cp "$here/$spec.tgz" . || exit 1; fi
cat "$here/$spec.json"
`

// world is a machine with a git host on loopback, and a stand-in for npm as its
// only package manager.
type world struct {
	*testing.T
	git      *testkit.GitServer
	gitDown  atomic.Bool
	config   discovery.Config
	project  string
	bin      string
	versions map[string][]string
}

func newWorld(t *testing.T) *world {
	w := &world{T: t, project: t.TempDir(), bin: t.TempDir(), versions: map[string][]string{}}
	w.git = testkit.NewGitServer(t, testkit.GitOptions{Wrap: func(git http.Handler) http.Handler {
		return http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
			if w.gitDown.Load() {
				panic(http.ErrAbortHandler)
			}
			git.ServeHTTP(reply, r)
		})
	}})
	git, err := exec.LookPath("git")
	w.check(errors.Join(err, os.Symlink(git, filepath.Join(w.bin, "git")), os.WriteFile(filepath.Join(w.bin, "npm"), []byte(fakeNPM), 0o700)))
	t.Setenv("PATH", w.bin)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	w.config = discovery.Config{ConfigDir: t.TempDir(), AllowHosts: []string{"127.0.0.1"}, GuessHosts: []string{w.git.URL}}
	w.emptyCache()
	return w
}

func (w *world) emptyCache() {
	dir := w.TempDir()
	db := store.New(dir, store.Options{})
	w.Cleanup(func() { db.Close() })
	w.config.Store, w.config.CacheDir = db, dir
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) write(dir string, files testkit.Files) { testkit.Write(w.T, dir, files) }

func manifest(name, version string, more ...string) string {
	return fmt.Sprintf(`{"name": %q, "version": %q%s}`, name, version, strings.Join(append([]string{""}, more...), ", "))
}

// whole and thin are the files of a package with its source, and without.
func whole(name, version string, more ...string) testkit.Files {
	return testkit.Files{"package.json": manifest(name, version, more...), "src/index.ts": "export const version = '" + version + "'\n"}
}

func thin(name, version string, more ...string) testkit.Files {
	return testkit.Files{"package.json": manifest(name, version, more...), "dist/index.min.js": "var v='" + version + "'", "dist/index.d.ts": ""}
}

func under(folder string, files testkit.Files, into testkit.Files) testkit.Files {
	for name, content := range files {
		into[folder+"/"+name] = content
	}
	return into
}

func at(repo *testkit.Repo) string { return fmt.Sprintf(`"repository": "git+%s"`, repo.URL) }

// publish adds a version to the registry, as its latest.
func (w *world) publish(files testkit.Files) {
	var about struct{ Name, Version string }
	w.check(json.Unmarshal([]byte(files["package.json"]), &about))
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zip)
	for name, content := range files {
		w.check(archive.WriteHeader(&tar.Header{Name: "package/" + name, Size: int64(len(content)), Mode: 0o644}))
		_, err := archive.Write([]byte(content))
		w.check(err)
	}
	w.check(errors.Join(archive.Close(), zip.Close()))
	w.versions[about.Name] = append(w.versions[about.Name], about.Version)
	listing := fmt.Sprintf(`{"versions": ["%s"], "dist-tags": {"latest": %q}, `, strings.Join(w.versions[about.Name], `", "`), about.Version)
	w.write(w.bin, testkit.Files{
		about.Name + "@" + about.Version + ".tgz": packed.String(), about.Name + "@" + about.Version + ".json": files["package.json"],
		about.Name + "@latest.json": listing + files["package.json"][1:],
	})
}

// lock makes the project depend on one version of a package.
func (w *world) lock(name, version string) {
	w.write(w.project, testkit.Files{
		"package.json":      fmt.Sprintf(`{"dependencies": {%q: "^%s"}}`, name, version),
		"package-lock.json": fmt.Sprintf(`{"lockfileVersion": 3, "packages": {"": {"dependencies": {%q: "^%s"}}, "node_modules/%[1]s": {"version": "%[2]s"}}}`, name, version),
	})
}

// traffic counts the runs of npm and the requests to the git host.
type traffic struct{ npm, git int }

func (w *world) traffic() traffic {
	calls, _ := os.ReadFile(filepath.Join(w.bin, "calls"))
	return traffic{bytes.Count(calls, []byte("\n")), w.git.Requests()}
}

// viaJSON returns value as a checkpoint would give it back.
func viaJSON[T any](w *world, value T) (back T) {
	saved, err := json.Marshal(value)
	w.check(errors.Join(err, json.Unmarshal(saved, &back)))
	if bytes.Contains(saved, []byte("sesame")) {
		w.Errorf("a secret would be saved: %s", saved)
	}
	return back
}

// result is a source with the way to it.
type result struct {
	*discovery.Source
	loc discovery.Location
	pin discovery.Pin
}

// try drives a new Finder as the state machine does.
func (w *world) try(want discovery.Want) (r result, err error) {
	finder := discovery.New(w.config)
	defer finder.Close()
	want.ProjectDir = w.project
	if r.loc, err = finder.Locate(w.Context(), want); err != nil {
		return r, err
	}
	for range 4 {
		if r.pin, err = finder.Resolve(w.Context(), viaJSON(w, r.loc)); err != nil {
			return r, err
		}
		if r.Source, err = finder.Fetch(w.Context(), viaJSON(w, r.pin), nil); !errors.Is(err, discovery.ErrUnavailable) {
			break
		}
		r.loc = r.loc.Without(r.pin, err)
	}
	if err == nil {
		w.Cleanup(func() { r.Close() })
	}
	return r, err
}

// expect wants "ORIGIN VERSION FROM", and one warning that holds each of warned.
func (w *world) expect(want discovery.Want, summary string, warned ...string) result {
	w.Helper()
	r, err := w.try(want)
	w.check(err)
	m := r.Metadata
	if got := strings.Join(strings.Fields(fmt.Sprint(m.Origin, " ", m.Version, " ", m.VersionFrom)), " "); got != summary {
		w.Errorf("got %q, want %q", got, summary)
	}
	if source, err := os.ReadFile(filepath.Join(r.Dir, strings.Join(m.SearchPaths, ""), "src/index.ts")); err == nil && !bytes.Contains(source, []byte(m.Version)) {
		w.Errorf("%s holds %s", m.Label(), source)
	}
	for i := range max(len(warned), len(r.Warnings)) {
		if i >= min(len(warned), len(r.Warnings)) || !strings.Contains(r.Warnings[i], warned[i]) {
			w.Errorf("the warnings are %q, want %q", r.Warnings, warned)
		}
	}
	return r
}

func (w *world) refuse(want discovery.Want, code searchdocs.Code) searchdocs.Error {
	w.Helper()
	r, err := w.try(want)
	failure, ok := errors.AsType[*searchdocs.Error](err)
	if !ok || failure.Code != code || failure.Hint == "" || errors.Is(err, discovery.ErrUnavailable) {
		w.Fatalf("got %+v and %#v, want %s with a hint", r.pin.Metadata, err, code)
	}
	return *failure
}

// quietly checks that ask runs no package manager and makes no request.
func (w *world) quietly(ask func()) {
	w.Helper()
	before := w.traffic()
	if ask(); w.traffic() != before {
		w.Errorf("the traffic went from %+v to %+v", before, w.traffic())
	}
}

func (w *world) holds(dir string, want ...string) {
	w.Helper()
	var got []string
	w.check(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			got = append(got, name)
		}
		return err
	}))
	if strings.Join(got, " ") != strings.Join(want, " ") {
		w.Errorf("the source holds %v, want %v", got, want)
	}
}

// monorepo has sprocket at these versions in packages/core, with docs and a sibling.
func (w *world) monorepo(versions ...string) *testkit.Repo {
	repo := w.git.Repo("acme/gears")
	for _, v := range versions {
		files := testkit.Files{"docs/guide.md": v, "docs/logo.png": "", "packages/timers/package.json": manifest("timers", "9.0.0")}
		repo.Commit(under("packages/core", whole("sprocket", v, `"dependencies": {"timers": "workspace:*", "old": "npm:cog@^1.2.0"}`), files), "sprocket@"+v)
	}
	return repo
}
