//go:build integration

package ecosystem_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem"
)

// Below one server, /own/ has kit 1.0.0 and /public/ has a stranger's 9.0.0. The
// user's settings name the public one, as a mirror.
func TestIntegrationAPrivateNameStaysPrivate(t *testing.T) {
	var askedPublic atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		parts := append(strings.Split(r.URL.Path, "/"), "")
		askedPublic.CompareAndSwap(false, parts[1] == "public")
		status := map[string]int{"empty": http.StatusNotFound, "bucket": http.StatusForbidden, "locked": http.StatusUnauthorized}[parts[1]]
		v := map[string]string{"own": "1.0.0", "public": "9.0.0"}[parts[1]]
		switch {
		case status != 0:
			w.WriteHeader(status)
		case strings.HasSuffix(r.URL.Path, "/"):
			fmt.Fprintf(w, `<!DOCTYPE html><a href="kit-%s-py3-none-any.whl">kit</a>`, v)
		default:
			fmt.Fprintf(w, `{"name": "kit", "dist-tags": {"latest": %[1]q}, "versions": {%[1]q: {"name": "kit", "version": %[1]q}}}`, v)
		}
	}))
	defer server.Close()
	for _, c := range []struct {
		ecosystem           searchdocs.Ecosystem
		file, content, want string
	}{
		{searchdocs.NPM, "pnpm-workspace.yaml", "registries:\n  default: @/own/\n", "kit 1.0.0"},
		{searchdocs.NPM, "package-lock.json", `{"packages": {"node_modules/kit": {"resolved": "@/own/kit/-/kit-1.0.0.tgz"}}}`, "kit 1.0.0"},
		{searchdocs.PyPI, "uv.toml", "[[index]]\nurl = '@/empty'\n[[index]]\nurl = '@/own'\n", "kit 1.0.0"},
		{searchdocs.PyPI, "uv.toml", "[[index]]\nurl = '@/locked'\n", "AUTH_REQUIRED"},
		{searchdocs.PyPI, "requirements.txt", "--extra-index-url @/own\nkit\n", "kit 1.0.0"},
		{searchdocs.PyPI, "requirements.txt", "--extra-index-url @/own\nkit>=2\n", "kit 9.0.0"},
		{searchdocs.PyPI, "requirements.txt", "--extra-index-url @/bucket\n", "kit 9.0.0"},
	} {
		root, public := t.TempDir(), server.URL+"/public/"
		writeAll(t, root, map[string]string{"package.json": "{}", c.file: strings.ReplaceAll(c.content, "@/", server.URL+"/")})
		registry := ecosystem.Registry{ProjectDir: root, Env: []string{
			"npm_config_registry=" + public, "npm_config_cache=" + t.TempDir(), "PIP_INDEX_URL=" + public, "PIP_NO_CACHE_DIR=1",
		}}
		askedPublic.Store(false)
		expectResolved(t, registry, c.ecosystem, map[string]string{"kit": c.want})
		if askedPublic.Load() != (c.want == "kit 9.0.0") {
			t.Errorf("with %q, whether the public registry was asked is %v", c.content, askedPublic.Load())
		}
	}
}
