//go:build integration

package ecosystem_test

import (
	"crypto/sha1"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem"
)

func TestIntegrationARealPackageThroughEachManager(t *testing.T) {
	for _, c := range []struct {
		ecosystem                                  searchdocs.Ecosystem
		name, requested, version, file, repository string
	}{
		{searchdocs.NPM, "ms", "2.0", "2.0.0", "index.js", "/ms"},
		{searchdocs.Go, "github.com/google/uuid", "1.5", "v1.5.0", "uuid.go", "google/uuid"},
		{searchdocs.PyPI, "six", "1.16", "1.16.0", "six.py", "benjaminp/six"},
		{searchdocs.Crates, "itoa", "0.4", "0.4.8", "src/lib.rs", "dtolnay/itoa"},
		{searchdocs.Maven, "junit:junit", "4.12", "4.12", "org/junit/Test.java", "junit-team/junit"},
	} {
		t.Run(string(c.ecosystem), func(t *testing.T) {
			registry := ecosystem.Registry{NoGit: true}
			release, err := registry.Resolve(t.Context(), c.ecosystem, c.name, c.requested)
			if err != nil || release.Version != c.version {
				t.Fatalf("resolved to %+v, %v", release, err)
			}
			got, err := registry.Download(t.Context(), release, t.TempDir())
			if err != nil || !got.Source || !strings.Contains(strings.Join(got.Release.Repositories, " "), c.repository) {
				t.Fatalf("downloaded %+v, %v", got, err)
			}
			if _, err := os.Stat(filepath.Join(got.Dir, c.file)); err != nil {
				t.Error(err)
			}
			_, err = registry.Resolve(t.Context(), c.ecosystem, c.name, "1.999")
			if !searchdocs.HasCode(err, searchdocs.CodeVersionNotFound) || len(searchdocs.AsError(err, "").Details.Available) == 0 {
				t.Errorf("a missing version gave %v", err)
			}
		})
	}
}

// A project's own registry is served on loopback, with packages that would
// leave a mark if any of their code ran, and archives that fail their checksums.
func TestIntegrationManagersRunNothingAndCheckSums(t *testing.T) {
	root := t.TempDir()
	mark := filepath.ToSlash(filepath.Join(root, "ran"))
	script := `"node -e \"require('fs').writeFileSync('` + mark + `','')\""`
	scripts := `"scripts": {"prepack": ` + script + `, "prepare": ` + script + `, "postinstall": ` + script + `}`
	files := map[string][]byte{
		"/kit.tgz":                  tarOf(t, map[string]string{"package/index.js": "", "package/package.json": `{"name": "@acme/kit", "version": "1.0.0", ` + scripts + `}`}),
		"/kit-1.0.tar.gz":           tarOf(t, map[string]string{"kit-1.0/setup.py": "open('" + mark + "', 'w')"}),
		"/kit-2.0-py3-none-any.whl": zipOf(t, map[string]string{"kit.py": ""}),
		"/simple/kit/":              []byte(`<a href="/kit-1.0.tar.gz">a</a><a href="/kit-2.0-py3-none-any.whl#sha256=` + strings.Repeat("0", 64) + `">b</a>`),
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		switch data, ok := files[r.URL.Path]; {
		case ok:
			_, _ = w.Write(data)
		case r.URL.Path == "/@acme/kit" && r.Header.Get("Authorization") == "Bearer token":
			entry := `"%[1]s": {"name": "@acme/kit", "version": "%[1]s", "dist": {"tarball": "http://` + r.Host + `/kit.tgz", "shasum": "%x"}}`
			fmt.Fprintf(w, `{"name": "@acme/kit", "dist-tags": {"latest": "1.0.0", "next": "2.0.0"}, "versions": {%s, %s}}`,
				fmt.Sprintf(entry, "1.0.0", sha1.Sum(files["/kit.tgz"])), fmt.Sprintf(entry, "2.0.0", sha1.Sum(nil)))
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer server.Close()
	writeAll(t, root, map[string]string{
		".npmrc":           "@acme:registry=" + server.URL + "\n" + strings.TrimPrefix(server.URL, "http:") + "/:_authToken=token\n",
		"requirements.txt": "--index-url " + server.URL + "/simple\n",
	})
	registry := ecosystem.Registry{ProjectDir: root, Env: []string{"npm_config_cache=" + t.TempDir(), "PIP_NO_CACHE_DIR=1"}}
	expectResolved(t, registry, searchdocs.NPM, map[string]string{"@acme/kit next": "@acme/kit 2.0.0", "@acme/secret": "AUTH_REQUIRED"})
	expectDownloaded(t, registry, searchdocs.NPM, "index.js", map[string]string{"@acme/kit 1.0.0": "@acme/kit 1.0.0", "@acme/kit 2.0.0": "CHECKSUM_MISMATCH"})
	expectResolved(t, registry, searchdocs.PyPI, map[string]string{"secret": "AUTH_REQUIRED"})
	expectDownloaded(t, registry, searchdocs.PyPI, "", map[string]string{"kit 1.0": "FILE_NOT_FOUND", "kit 2.0": "CHECKSUM_MISMATCH"})
	if _, err := os.Stat(mark); err == nil {
		t.Error("a package's code ran")
	}
}

// The feed is a folder, so this needs dotnet but no network.
func TestIntegrationDotnet(t *testing.T) {
	if _, err := exec.LookPath("dotnet"); err != nil {
		t.Skip(err)
	}
	root := isolate(t)
	writeAll(t, root, map[string]string{
		"home/.keep":                      "",
		"nuget.config":                    `<configuration><packageSources><clear/><add key="local" value="feed"/></packageSources></configuration>`,
		"feed/Acme.Log.4.2.0.nupkg":       string(nupkg(t, "4.2.0")),
		"feed/Acme.Log.4.3.0.nupkg":       string(nupkg(t, "4.3.0")),
		"feed/Acme.Log.5.0.0-dev-1.nupkg": string(nupkg(t, "5.0.0-dev-1")),
	})
	registry := ecosystem.Registry{ProjectDir: root}
	expectResolved(t, registry, searchdocs.NuGet, map[string]string{
		"acme.log": "Acme.Log 4.3.0", "Acme.Log 4.2": "Acme.Log 4.2.0", "Acme.Log 3": "VERSION_NOT_FOUND 4.2.0 4.3.0", "Absent": "REPO_NOT_FOUND",
	})
	expectDownloaded(t, registry, searchdocs.NuGet, "Acme.Log.nuspec", map[string]string{
		"acme.log 4.2.0": "Acme.Log 4.2.0 https://git.example/log 1111111", "Acme.Log 4.2.1": "VERSION_NOT_FOUND", "Absent 1.0.0": "REPO_NOT_FOUND",
	})
}
