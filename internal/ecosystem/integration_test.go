//go:build integration

package ecosystem_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/ecosystem"
)

func TestARealPackageThroughEachManager(t *testing.T) {
	for _, c := range []struct {
		ecosystem                             searchdocs.Ecosystem
		name, wish, version, file, repository string
	}{
		{searchdocs.NPM, "ms", "2.0", "2.0.0", "index.js", "/ms"},
		{searchdocs.Go, "github.com/google/uuid", "1.5", "v1.5.0", "uuid.go", "google/uuid"},
		{searchdocs.PyPI, "six", "1.16", "1.16.0", "six.py", "benjaminp/six"},
		{searchdocs.Crates, "itoa", "0.4", "0.4.8", "src/lib.rs", "dtolnay/itoa"},
		{searchdocs.Maven, "junit:junit", "4.12", "4.12", "org/junit/Test.java", "junit-team/junit"},
	} {
		t.Run(string(c.ecosystem), func(t *testing.T) {
			registry := ecosystem.Registry{NoGit: true}
			release, err := registry.Resolve(t.Context(), c.ecosystem, c.name, c.wish)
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

// The feed is a folder, so this needs dotnet but no network.
func TestRealDotnet(t *testing.T) {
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
