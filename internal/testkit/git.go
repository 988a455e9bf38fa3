package testkit

import (
	"io"
	"log"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"sync/atomic"
	"testing"
)

// GitOptions makes a [GitServer] behave like an older or a private host. The
// zero value is a modern public one.
type GitOptions struct {
	// NoFilter turns off partial fetches, and NoV2 protocol version 2.
	NoFilter, NoV2 bool
	// Password, if set, must come as HTTP basic authentication, with any user.
	Password string
	// TLS serves HTTPS with a certificate that nobody trusts yet.
	TLS bool
	// Wrap, if set, stands in front of git, to redirect, stall or fail requests.
	Wrap func(git http.Handler) http.Handler
}

// GitServer serves fixture repositories on loopback through git's own
// http-backend, until the test ends.
type GitServer struct {
	*httptest.Server
	// Root holds the bare repositories, each under its name.
	Root string

	t        testing.TB
	requests atomic.Int64
}

// NewGitServer starts a server with no repositories. It needs git on the PATH.
func NewGitServer(t testing.TB, options GitOptions) *GitServer {
	t.Helper()
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatalf("serving a repository needs git: %v", err)
	}
	s := &GitServer{Root: t.TempDir(), t: t}
	backend := &cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Dir: s.Root, Stderr: io.Discard, Logger: log.New(io.Discard, "", 0),
		Env: []string{
			"GIT_PROJECT_ROOT=" + s.Root, "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
			"GIT_CONFIG_COUNT=2", "GIT_CONFIG_KEY_0=uploadpack.allowAnySHA1InWant", "GIT_CONFIG_VALUE_0=true",
			"GIT_CONFIG_KEY_1=uploadpack.allowFilter", "GIT_CONFIG_VALUE_1=" + strconv.FormatBool(!options.NoFilter),
		},
	}
	var handler http.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); options.Password != "" && password != options.Password {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			http.Error(w, "credentials are needed", http.StatusUnauthorized)
			return
		}
		if options.NoV2 {
			r.Header.Del("Git-Protocol")
		}
		backend.ServeHTTP(w, r)
	})
	if options.Wrap != nil {
		handler = options.Wrap(handler)
	}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		handler.ServeHTTP(w, r)
	}))
	s.Config.ErrorLog = backend.Logger
	if options.TLS {
		s.StartTLS()
	} else {
		s.Start()
	}
	t.Cleanup(s.Close)
	return s
}

// Requests counts the requests received so far.
func (s *GitServer) Requests() int { return int(s.requests.Load()) }
