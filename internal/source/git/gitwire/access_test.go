package gitwire_test

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/git/gitwire"
	"github.com/searchdocs/searchdocs/internal/source/git/repourl"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func write(t *testing.T, file, content string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
	return file
}

func gitConfig(t *testing.T, format string, args ...any) {
	t.Setenv("GIT_CONFIG_GLOBAL", write(t, filepath.Join(t.TempDir(), "config"), fmt.Sprintf(format, args...)))
}

func fixture(t *testing.T, options testkit.GitOptions) (*testkit.GitServer, *testkit.Repo, string) {
	server := testkit.NewGitServer(t, options)
	repo := server.Repo("acme/sprocket")
	return server, repo, repo.Commit(testkit.Files{"a": "1"})
}

// outcome fetches the fixture's file, and returns the code of the failure, if any.
func outcome(t *testing.T, client *gitwire.Client, address, commit string) searchdocs.Code {
	t.Helper()
	got, _, err := export(t, open(t, client, address), commit, "")
	if err == nil {
		if got["a"] != "1" {
			t.Errorf("got %v", got)
		}
		return ""
	}
	failure := searchdocs.AsError(err, searchdocs.TypeGit)
	if failure.Hint == "" || strings.Contains(failure.Message+failure.Hint, "sesame") {
		t.Errorf("the failure has no hint, or holds the password: %+v", failure)
	}
	return failure.Code
}

func TestCredentials(t *testing.T) {
	server, repo, commit := fixture(t, testkit.GitOptions{Password: "sesame"})
	host := strings.TrimPrefix(server.URL, "http://")
	helper := func(t *testing.T, storedFor string) {
		stored := write(t, filepath.Join(t.TempDir(), "stored"), "http://me:sesame@"+storedFor+"\n")
		gitConfig(t, "[credential]\nhelper = store --file '%s'\n", filepath.ToSlash(stored))
	}
	for name, test := range map[string]struct {
		env, userinfo, helperFor string
		want                     searchdocs.Code
	}{
		"none":                         {want: searchdocs.CodeAuthRequired},
		"in the address":               {userinfo: "me:sesame@"},
		"a token for the host":         {env: "SEARCH_DOCS_GIT_TOKENS=other.example=x, " + host + "=sesame"},
		"a user and a token":           {env: "SEARCH_DOCS_GIT_TOKENS=" + host + "=me:sesame"},
		"a token for another host":     {env: "SEARCH_DOCS_GIT_TOKENS=other.example=sesame", want: searchdocs.CodeAuthRequired},
		"GitHub's token":               {env: "GITHUB_TOKEN=sesame", want: searchdocs.CodeAuthRequired},
		"a wrong token":                {env: "SEARCH_DOCS_GIT_TOKENS=" + host + "=sesame-not", want: searchdocs.CodeAuthRequired},
		"a helper":                     {helperFor: host},
		"a wrong token, then a helper": {env: "SEARCH_DOCS_GIT_TOKENS=" + host + "=wrong", helperFor: host},
		"a helper for another host":    {helperFor: "other.example", want: searchdocs.CodeAuthRequired},
	} {
		t.Run(name, func(t *testing.T) {
			if key, value, ok := strings.Cut(test.env, "="); ok {
				t.Setenv(key, value)
			}
			if test.helperFor != "" {
				helper(t, test.helperFor)
			}
			if got := outcome(t, &gitwire.Client{}, strings.Replace(repo.URL, "//", "//"+test.userinfo, 1), commit); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
	t.Run("a guess is sent none", func(t *testing.T) {
		t.Setenv("SEARCH_DOCS_GIT_TOKENS", host+"=sesame")
		remote, err := (&gitwire.Client{Allow: repourl.Allowlist{host}}).Open(repo.URL, gitwire.Anonymous)
		if err != nil {
			t.Fatal(err)
		}
		defer remote.Close()
		if _, err := remote.Refs(t.Context(), ""); !searchdocs.HasCode(err, searchdocs.CodeAuthRequired) {
			t.Errorf("got %v", err)
		}
	})
}

func TestRedirects(t *testing.T) {
	var leaked atomic.Bool
	target, _, commit := fixture(t, testkit.GitOptions{Wrap: func(git http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "" {
				leaked.Store(true)
			}
			if renamed, ok := strings.CutPrefix(r.RequestURI, "/acme/old"); ok {
				http.Redirect(w, r, "/acme/sprocket"+renamed, http.StatusMovedPermanently)
			} else if strings.HasPrefix(r.RequestURI, "/acme/loop") {
				http.Redirect(w, r, r.RequestURI, http.StatusFound)
			} else {
				git.ServeHTTP(w, r)
			}
		})
	}})
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.Redirect(w, r, target.URL+r.RequestURI, http.StatusFound)
	}))
	defer front.Close()
	viaFront := strings.Replace(front.URL, "//", "//me:sesame@", 1) + "/acme/sprocket"

	if got := outcome(t, &gitwire.Client{}, viaFront, commit); got != searchdocs.CodeInvalidURL || target.Requests() > 0 {
		t.Errorf("a redirect to a host that is not allowed gave %q, after %d requests there", got, target.Requests())
	}
	allowing := &gitwire.Client{Allow: repourl.Allowlist{strings.TrimPrefix(target.URL, "http://")}}
	if got := outcome(t, allowing, viaFront, commit); got != "" || leaked.Load() {
		t.Errorf("a redirect to an allowed host gave %q; credentials leaked: %t", got, leaked.Load())
	}
	if got := outcome(t, &gitwire.Client{}, target.URL+"/acme/old", commit); got != "" {
		t.Errorf("a renamed repository gave %q", got)
	}
	if got := outcome(t, &gitwire.Client{}, target.URL+"/acme/loop", commit); got != searchdocs.CodeRepoNotFound {
		t.Errorf("a loop gave %q", got)
	}
}

func TestFailuresHaveCodes(t *testing.T) {
	status := func(code int, header ...string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			if len(header) > 0 {
				w.Header().Set(header[0], header[1])
			}
			w.WriteHeader(code)
		}
	}
	for name, test := range map[string]struct {
		handler   http.HandlerFunc
		want      searchdocs.Code
		retryable bool
	}{
		"missing":       {status(404), searchdocs.CodeRepoNotFound, false},
		"forbidden":     {status(403), searchdocs.CodeAuthRequired, false},
		"sign-in page":  {status(302, "Location", "/login"), searchdocs.CodeAuthRequired, false},
		"too many":      {status(429), searchdocs.CodeRateLimited, true},
		"over a quota":  {status(403, "X-Ratelimit-Remaining", "0"), searchdocs.CodeRateLimited, true},
		"broken server": {status(502), searchdocs.CodeNetwork, true},
		"a web page":    {func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>hello</html>") }, searchdocs.CodeRepoNotFound, false},
		"silence":       {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, searchdocs.CodeTimeout, true},
		"hangs up":      {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, searchdocs.CodeNetwork, true},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(test.handler)
			defer server.Close()
			client := &gitwire.Client{}
			if name == "silence" {
				client.ListTimeout = 20 * time.Millisecond
			}
			_, err := open(t, client, server.URL+"/acme/sprocket").Refs(t.Context(), "")
			if failure, ok := errors.AsType[*searchdocs.Error](err); !ok || failure.Code != test.want || failure.Retryable != test.retryable || failure.Hint == "" {
				t.Errorf("got %#v, want %s", err, test.want)
			}
		})
	}
}

func TestAStalledTransferEnds(t *testing.T) {
	stalled := make(chan struct{}, 2)
	_, repo, commit := fixture(t, testkit.GitOptions{Wrap: func(git http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet {
				git.ServeHTTP(w, r)
				return
			}
			fmt.Fprint(w, "000dpackfile\n")
			w.(http.Flusher).Flush()
			stalled <- struct{}{}
			<-r.Context().Done()
		})
	}})
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-stalled; cancel() }()
	if _, err := open(t, &gitwire.Client{}, repo.URL).Tree(ctx, commit); !errors.Is(err, context.Canceled) || !searchdocs.HasCode(err, searchdocs.CodeCancelled) {
		t.Errorf("cancelling gave %v", err)
	}
	if got := outcome(t, &gitwire.Client{StallTimeout: 50 * time.Millisecond}, repo.URL, commit); got != searchdocs.CodeTimeout {
		t.Errorf("waiting gave %q", got)
	}
}

func TestPrivateCertificateAuthority(t *testing.T) {
	server, repo, commit := fixture(t, testkit.GitOptions{TLS: true})
	t.Setenv("GIT_SSL_CAINFO", "")
	if got := outcome(t, &gitwire.Client{}, repo.URL, commit); got != searchdocs.CodeTLS {
		t.Errorf("an unknown authority gave %q", got)
	}
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	gitConfig(t, "[http]\nsslCAInfo = %s\n", filepath.ToSlash(write(t, filepath.Join(t.TempDir(), "ca.pem"), string(authority))))
	if got := outcome(t, &gitwire.Client{}, repo.URL, commit); got != "" {
		t.Errorf("http.sslCAInfo gave %q", got)
	}
}

func TestInsteadOf(t *testing.T) {
	server, _, commit := fixture(t, testkit.GitOptions{})
	gitConfig(t, "[url %q]\ninsteadOf = %s\n[url %q]\ninsteadOf = %[2]sold/\n", server.URL+"/wrong/", server.URL+"/mirror/", server.URL+"/acme/")
	if got := outcome(t, &gitwire.Client{}, server.URL+"/mirror/old/sprocket", commit); got != "" {
		t.Errorf("got %q", got)
	}
}

// The fixture server is the proxy: it answers for any host.
func TestProxy(t *testing.T) {
	server, _, commit := fixture(t, testkit.GitOptions{})
	t.Setenv("NO_PROXY", "")
	t.Setenv("no_proxy", "")
	t.Setenv("HTTP_PROXY", server.URL)
	const address = "http://git.example.invalid/acme/sprocket"
	allow := repourl.Allowlist{"git.example.invalid"}
	if got := outcome(t, &gitwire.Client{Allow: allow}, address, commit); got != "" {
		t.Errorf("HTTP_PROXY gave %q", got)
	}
	t.Setenv("HTTP_PROXY", testkit.NewGitServer(t, testkit.GitOptions{}).URL)
	gitConfig(t, "[http]\nproxy = %s\n", server.URL)
	if got := outcome(t, &gitwire.Client{Allow: allow}, address, commit); got != "" {
		t.Errorf("http.proxy gave %q", got)
	}
}
