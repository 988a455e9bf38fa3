package gitwire_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/git/gitwire"
	"github.com/searchdocs/searchdocs/internal/source/git/repourl"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func netrc(t *testing.T, content string) {
	t.Setenv("NETRC", "")
	t.Setenv("HOME", filepath.Dir(write(t, filepath.Join(t.TempDir(), ".netrc"), content)))
}

func TestNetrc(t *testing.T) {
	_, repo, commit := fixture(t, testkit.GitOptions{Password: "sesame"})
	for content, want := range map[string]searchdocs.Code{
		"machine 127.0.0.1 login me password sesame":                                                        "",
		"\ufeff# work\r\nmachine 127.0.0.1\r\n  password \"sesame\"\r\n  login me # mine\r\n":               "",
		"machine a.example login me password no\nmacdef init\nmachine 127.0.0.1\n\ndefault password sesame": "",
		"machine 127.0.0.1 login old password no\nmachine 127.0.0.1 login me password sesame":               "",
		"machine a.example login me password sesame":                                                        searchdocs.CodeAuthRequired,
		"machine 127.0.0.1 login me password no\ndefault password sesame":                                   searchdocs.CodeAuthRequired,
		"macdef init\nmachine 127.0.0.1 login me password sesame\n":                                         searchdocs.CodeAuthRequired,
	} {
		netrc(t, content)
		if got := outcome(t, &gitwire.Client{}, repo.URL, commit); got != want {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

func TestExtraHeaders(t *testing.T) {
	server, repo, commit := fixture(t, testkit.GitOptions{Password: "sesame"})
	header := "extraHeader = AUTHORIZATION: Basic " + base64.StdEncoding.EncodeToString([]byte("me:sesame"))
	section := func(scope string) string { return fmt.Sprintf("[http %q]\n", scope) }
	for config, want := range map[string]searchdocs.Code{
		"[http]\n" + header: "",
		section(server.URL+"/") + "extraHeader = X-Team: a\n" + header:      "",
		section(repo.URL) + header:                                          "",
		section(strings.Replace(server.URL, "127.", "*.", 1)) + header:      "",
		section(repo.URL) + header + "\n[http]\nextraHeader =":              "",
		"[http]\n" + header + "\n" + section(server.URL) + "extraHeader =":  searchdocs.CodeAuthRequired,
		section(server.URL+"/acme/sprock") + header:                         searchdocs.CodeAuthRequired,
		section("http://127.0.0.1") + header:                                searchdocs.CodeAuthRequired,
		section(strings.Replace(server.URL, "http:", "https:", 1)) + header: searchdocs.CodeAuthRequired,
	} {
		gitConfig(t, "%s\n", config)
		if got := outcome(t, &gitwire.Client{}, repo.URL, commit); got != want {
			t.Errorf("%q: got %q, want %q", config, got, want)
		}
	}
}

func TestLoginsForAnyHostStayWithTheOneThatWasNamed(t *testing.T) {
	var leaked atomic.Bool
	target := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization")+r.Header.Get("X-Secret") != "" {
			leaked.Store(true)
		}
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer target.Close()
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, target.URL+r.RequestURI, http.StatusFound)
	}))
	defer front.Close()
	netrc(t, "default login me password sesame")
	gitConfig(t, "[http]\nextraHeader = X-Secret: sesame\n")
	for address, access := range map[string]gitwire.Access{front.URL: gitwire.Trusted, target.URL: gitwire.Anonymous} {
		remote, err := (&gitwire.Client{Allow: repourl.Allowlist{"127.0.0.1"}}).Open(address+"/acme/sprocket", access)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := remote.Refs(t.Context(), ""); !searchdocs.HasCode(err, searchdocs.CodeAuthRequired) || leaked.Load() {
			t.Errorf("access %d gave %v; a secret was sent: %t", access, err, leaked.Load())
		}
		remote.Close()
	}
}

func TestASignInPageIsARequestForCredentials(t *testing.T) {
	elsewhere := testkit.NewGitServer(t, testkit.GitOptions{})
	page := func(status int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			fmt.Fprint(w, "<html>Sign in</html>")
		}
	}
	for name, test := range map[string]struct {
		signIn  http.Handler
		without searchdocs.Code
	}{
		"a redirect":           {http.RedirectHandler("/login?next=/acme/sprocket/info/refs", http.StatusFound), searchdocs.CodeAuthRequired},
		"to another host":      {http.RedirectHandler(elsewhere.URL+"/sso", http.StatusSeeOther), searchdocs.CodeAuthRequired},
		"a page with HTTP 203": {page(http.StatusNonAuthoritativeInfo), searchdocs.CodeAuthRequired},
		"a page with HTTP 200": {page(http.StatusOK), searchdocs.CodeRepoNotFound},
	} {
		t.Run(name, func(t *testing.T) {
			server, repo, commit := fixture(t, testkit.GitOptions{Wrap: func(git http.Handler) http.Handler {
				return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					if _, password, _ := r.BasicAuth(); password == "sesame" {
						git.ServeHTTP(w, r)
					} else {
						test.signIn.ServeHTTP(w, r)
					}
				})
			}})
			if got := outcome(t, &gitwire.Client{}, repo.URL, commit); got != test.without {
				t.Errorf("no credentials gave %q", got)
			}
			t.Setenv("SEARCH_DOCS_GIT_TOKENS", strings.TrimPrefix(server.URL, "http://")+"=sesame")
			if got := outcome(t, &gitwire.Client{}, repo.URL, commit); got != "" || elsewhere.Requests() > 0 {
				t.Errorf("a token gave %q, after %d requests to the other host", got, elsewhere.Requests())
			}
		})
	}
}
