//go:build integration

package ecosystem_test

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

// serveRegistries serves files below /own. Any request below /public fails the test.
func serveRegistries(t *testing.T, files testkit.Files) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, summed := strings.CutSuffix(strings.TrimPrefix(r.URL.Path, "/own/"), ".sha1")
		_, password, _ := r.BasicAuth()
		switch content, ok := files[name]; {
		case strings.HasPrefix(r.URL.Path, "/public"):
			t.Errorf("the public registry was asked for %s", r.URL.Path)
			http.NotFound(w, r)
		case strings.Contains(name, "/secret/") && password != "login":
			w.Header().Set("WWW-Authenticate", `Basic realm="own"`)
			w.WriteHeader(http.StatusUnauthorized)
		case !ok:
			http.NotFound(w, r)
		case summed:
			fmt.Fprintf(w, "%x", sha1.Sum([]byte(content)))
		default:
			fmt.Fprint(w, strings.ReplaceAll(content, "$HOST", r.Host))
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestIntegrationMvnAsksTheProjectsRepositoryAlone(t *testing.T) {
	files := testkit.Files{"org/acme/page/maven-metadata.xml": "<html><body>Sign in"}
	for _, artifact := range []string{"kit", "bare", "secret"} {
		dir := "org/acme/" + artifact
		files[dir+"/maven-metadata.xml"] = "<metadata><versioning><release>1.0.0</release><versions><version>1.0.0</version></versions></versioning></metadata>"
		files[dir+"/1.0.0/"+artifact+"-1.0.0.pom"] = strings.NewReplacer(">app<", ">"+artifact+"<", ">1<", ">1.0.0<").Replace(pomOf())
		if artifact != "bare" {
			files[dir+"/1.0.0/"+artifact+"-1.0.0-sources.jar"] = string(zipOf(t, testkit.Files{"Kit.java": ""}))
		}
	}
	url, root, local := serveRegistries(t, files), t.TempDir(), t.TempDir()
	writeAll(t, root, testkit.Files{
		"maven/pom.xml": pomOf(strings.Replace(pomRepository("own", url+"/own")+pomRepository("central", url+"/public"), "</repositories><repositories>", "", 1)),
		"gradle/build.gradle": "repositories { maven {\nurl '" + url + "/own'\ncredentials { username 'me'; password 'login' } }\n" +
			"maven { url '" + url + "/public' } }",
	})
	registry := ecosystem.Registry{ProjectDir: filepath.Join(root, "maven"), Env: []string{"MAVEN_OPTS=-Dmaven.repo.local=" + local}}
	expectResolved(t, registry, searchdocs.Maven, map[string]string{"org.acme:kit": "org.acme:kit 1.0.0", "org.acme:secret": "AUTH_REQUIRED", "org.acme:page": "TOOL_FAILED"})
	expectDownloaded(t, registry, searchdocs.Maven, "Kit.java", map[string]string{"org.acme:kit 1.0.0": "org.acme:kit 1.0.0", "org.acme:bare 1.0.0": "FILE_NOT_FOUND"})
	registry.ProjectDir = filepath.Join(root, "gradle")
	expectDownloaded(t, registry, searchdocs.Maven, "Kit.java", map[string]string{"org.acme:secret 1.0.0": "org.acme:secret 1.0.0"})
}

func TestIntegrationCargoAsksTheProjectsRegistryAlone(t *testing.T) {
	crate := tarOf(t, testkit.Files{"kit-1.0.0/src/lib.rs": "", "kit-1.0.0/Cargo.toml": "[package]\nname = 'kit'\nversion = '1.0.0'"})
	url := serveRegistries(t, testkit.Files{
		"config.json": `{"dl": "http://$HOST/own/dl"}`, "dl/kit/1.0.0/download": string(crate),
		"3/k/kit": fmt.Sprintf(`{"name": "kit", "vers": "1.0.0", "deps": [], "features": {}, "cksum": "%x"}`, sha256.Sum256(crate)),
	})
	own, public := "sparse+"+url+"/own/", "[source.crates-io]\nreplace-with = 'public'\n[source.public]\nregistry = 'sparse+"+url+"/public/'\n"
	for name, files := range map[string]testkit.Files{
		"known only to the lockfile": {"app/Cargo.lock": "[[package]]\nname = 'kit'\nversion = '1.0.0'\nsource = '" + own + "'", "home/config.toml": public},
		"a replacement":              {"app/.cargo/config.toml": "[source.crates-io]\nreplace-with = 'own'", "home/config.toml": public + "[registries.own]\nindex = '" + own + "'"},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			files["app/Cargo.toml"] = "[package]"
			writeAll(t, root, files)
			registry := ecosystem.Registry{ProjectDir: filepath.Join(root, "app"), Env: []string{"CARGO_HOME=" + filepath.Join(root, "home")}}
			expectResolved(t, registry, searchdocs.Crates, map[string]string{"kit": "kit 1.0.0"})
			expectDownloaded(t, registry, searchdocs.Crates, "src/lib.rs", map[string]string{"kit 1.0.0": "kit 1.0.0", "kit 2.0.0": "VERSION_NOT_FOUND 1.0.0"})
		})
	}
}

func TestIntegrationDotnetAsksTheProjectsFeedAlone(t *testing.T) {
	if _, err := exec.LookPath("dotnet"); err != nil {
		t.Skip(err)
	}
	public := `<packageSources><clear/><add key="public" value="` + serveRegistries(t, nil) + `/public/index.json" allowInsecureConnections="true"/></packageSources>`
	const own = `<packageSources><add key="own" value="feed"/></packageSources>`
	for name, files := range map[string]testkit.Files{
		"added": {"app/nuget.config": "<configuration>" + own + "</configuration>"},
		"mapped": {"app/nuget.config": "<configuration>" + own + `<packageSourceMapping><packageSource key="public"><package pattern="*"/></packageSource>
			<packageSource key="own"><package pattern="Acme.*"/></packageSource></packageSourceMapping></configuration>`},
		"RestoreSources": {"app/App.csproj": "<Project><PropertyGroup><RestoreSources>feed</RestoreSources></PropertyGroup></Project>"},
	} {
		t.Run(name, func(t *testing.T) {
			root := isolate(t)
			files["home/.nuget/NuGet/NuGet.Config"], files["app/feed/Acme.Log.4.2.0.nupkg"] = "<configuration>"+public+"</configuration>", string(nupkg(t, "4.2.0"))
			writeAll(t, root, files)
			registry := ecosystem.Registry{ProjectDir: filepath.Join(root, "app")}
			expectResolved(t, registry, searchdocs.NuGet, map[string]string{"Acme.Log": "Acme.Log 4.2.0"})
			expectDownloaded(t, registry, searchdocs.NuGet, "Acme.Log.nuspec", map[string]string{"Acme.Log 4.2.0": "Acme.Log 4.2.0 https://git.example/log 1111111"})
		})
	}
}
