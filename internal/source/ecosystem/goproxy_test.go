package ecosystem_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem"
)

// goProxy serves made-up modules to the real go command, which is there
// wherever these tests can run.
func goProxy(t *testing.T) ecosystem.Registry {
	files := map[string]string{}
	publish := func(module, v, directives string) {
		at, goMod := "/"+module+"/@v/", "module "+module+"\n"+directives
		if !strings.HasPrefix(v, "v0.0.0-") {
			files[at+"list"] += v + "\n"
		}
		files[at+v+".info"] = fmt.Sprintf(`{"Version": %q, "Time": "2024-01-05T12:00:00Z"}`, v)
		files[at+v+".mod"] = goMod
		files[at+v+".zip"] = string(zipOf(t, map[string]string{module + "@" + v + "/go.mod": goMod, module + "@" + v + "/kit.go": "package kit"}))
	}
	const kit, pseudo = "example.com/kit", "v0.0.0-20240105120000-abcdef123456"
	publish(kit, "v1.0.0", "")
	publish(kit, "v1.1.0", "")
	publish(kit, "v1.2.0", "// broken\nretract v1.1.0\n")
	publish(kit, pseudo, "")
	publish(kit+"/v5", "v5.0.0", "")
	publish(kit+"/v5", "v5.1.0-rc.1", "")
	publish(kit+"/nested", "v0.3.0", "")
	publish("example.com/future", "v1.0.0", "go 1.999\n")
	files["/"+kit+"/@v/main.info"] = files["/"+kit+"/@v/"+pseudo+".info"]
	files["/"+kit+"/v5/@v/v5.0.0.info"] = `{"Version": "v5.0.0", "Time": "2024-01-05T12:00:00Z",
		"Origin": {"VCS": "git", "URL": "https://git.example/kit", "Ref": "refs/tags/v5.0.0", "Hash": "` + commit + `"}}`

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch content, ok := files[r.URL.Path]; {
		case ok:
			fmt.Fprint(w, content)
		case strings.Contains(r.URL.Path, "toolchain"):
			t.Errorf("go asked for %s", r.URL.Path)
		case strings.HasPrefix(r.URL.Path, "/example.com/locked"):
			w.WriteHeader(http.StatusUnauthorized)
		case strings.HasPrefix(r.URL.Path, "/example.com/down"):
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	cache := t.TempDir()
	t.Cleanup(func() { // go leaves its cache read-only
		_ = filepath.WalkDir(cache, func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, 0o755) })
	})
	// Were go to try a host itself, it would come here too and fail the test.
	direct := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("go went directly to %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(direct.Close)
	return ecosystem.Registry{NoGit: true, Env: []string{
		"GOPROXY=" + server.URL + ",direct", "GOMODCACHE=" + cache, "GOSUMDB=off", "GOENV=off", "GOTOOLCHAIN=auto",
		"GONOPROXY=example.com/private", "HTTPS_PROXY=" + direct.URL, "HTTP_PROXY=" + direct.URL, "NO_PROXY=", "no_proxy=",
	}}
}

func TestGo(t *testing.T) {
	registry := goProxy(t)
	expectResolved(t, registry, searchdocs.Go, map[string]string{
		"example.com/kit":                  "example.com/kit v1.2.0",
		"example.com/kit 5":                "example.com/kit/v5 v5.0.0",
		"example.com/kit/sub/pkg 5.0.0":    "example.com/kit/v5 v5.0.0 https://git.example/kit v5.0.0 1111111",
		"example.com/kit/v5/sub":           "example.com/kit/v5 v5.0.0",
		"example.com/kit/v5 1.0":           "example.com/kit v1.0.0",
		"example.com/kit/v7":               "REPO_NOT_FOUND",
		"example.com/kit/nested/pkg":       "example.com/kit/nested v0.3.0",
		"example.com/kit/nested 1.0.0":     "VERSION_NOT_FOUND v0.3.0",
		"example.com/kit 1.1":              "VERSION_NOT_FOUND v1.0.0 v1.2.0",
		"example.com/kit 1.1.0":            "example.com/kit v1.1.0 example.com/kit v1.1.0 is retracted: broken",
		"example.com/kit main":             "example.com/kit v0.0.0-20240105120000-abcdef123456 abcdef1",
		"example.com/future":               "example.com/future v1.0.0",
		"example.com/future 1.0.0":         "example.com/future v1.0.0",
		"example.com/absent":               "REPO_NOT_FOUND",
		"example.com/private/secret":       "REPO_NOT_FOUND",
		"example.com/private/secret 1.0.0": "REPO_NOT_FOUND",
		"example.com/locked":               "AUTH_REQUIRED",
		"example.com/down":                 "NETWORK",
	})
	expectDownloaded(t, registry, searchdocs.Go, "kit.go", map[string]string{
		"example.com/kit 1.0.0":     "example.com/kit v1.0.0",
		"example.com/future v1.0.0": "example.com/future v1.0.0",
		"example.com/kit v1.9.0":    "VERSION_NOT_FOUND",
	})
}
