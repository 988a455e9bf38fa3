package gitwire

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/git/repourl"
)

const (
	advertisePath = "/info/refs"
	maxRedirects  = 5
	// userAgent starts with "git/", by which some hosts tell git from a browser.
	userAgent = "git/2.0 (search-docs)"
)

// httpWire is git's smart HTTP protocol. It follows redirects itself, so that
// each is checked, and credentials never leave the host that they are for.
type httpWire struct {
	client    *Client
	settings  *settings
	transport http.RoundTripper
	repo      repourl.Repo
	anonymous bool
	// chosen says that the user named the host, so that it gets the logins that are set for any host.
	chosen bool
	login  *url.Userinfo
}

func (w *httpWire) Close() error { return nil }

func (w *httpWire) advertise(ctx context.Context) (io.ReadCloser, error) {
	for range maxRedirects + 1 {
		reply, err := w.do(ctx, http.MethodGet, advertisePath+"?service=git-upload-pack", nil, true)
		if err != nil {
			return nil, err
		}
		target, err := reply.Location()
		if reply.StatusCode/100 != 3 || err != nil || isSignInPage(reply) {
			return w.body(reply)
		}
		reply.Body.Close()
		if err := w.follow(target); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("%w: it redirects more than %d times", errNotGit, maxRedirects)
}

// follow moves to where a redirect points. The server chose that, not the user.
func (w *httpWire) follow(target *url.URL) error {
	path := strings.TrimSuffix(target.Path, advertisePath)
	next := repourl.Repo{Scheme: target.Scheme, Host: strings.ToLower(target.Host), Path: strings.TrimPrefix(path, "/")}
	if next.Scheme != "https" && next.Scheme != w.repo.Scheme {
		return searchdocs.Errorf(searchdocs.TypeGit, searchdocs.CodeInvalidURL, "%s redirects to %s, which is not encrypted", w.repo, next).
			WithHint("Name the repository's new address yourself.")
	}
	if next.Host != w.repo.Host {
		if err := w.client.Allow.Check(next, false); err != nil {
			return searchdocs.Errorf(searchdocs.TypeGit, searchdocs.CodeInvalidURL, "%s redirects elsewhere, and %w", w.repo, err).
				WithHint("%s", searchdocs.AsError(err, searchdocs.TypeGit).Hint)
		}
		w.login, w.chosen = nil, false
	}
	w.repo = next
	return nil
}

func (w *httpWire) request(ctx context.Context, body []byte, v2 bool) (io.ReadCloser, error) {
	reply, err := w.do(ctx, http.MethodPost, "/git-upload-pack", body, v2)
	if err != nil {
		return nil, err
	}
	return w.body(reply)
}

// do sends a request. A login goes only to a server that has turned one down without it.
func (w *httpWire) do(ctx context.Context, method, path string, body []byte, v2 bool) (*http.Response, error) {
	reply, err := w.roundTrip(ctx, method, path, body, v2)
	if err != nil || w.anonymous || w.login != nil || !mayNeedLogin(reply) {
		return reply, err
	}
	for login := range w.logins(ctx, reply.StatusCode == http.StatusUnauthorized || isSignInPage(reply)) {
		reply.Body.Close()
		w.login = login
		reply, err = w.roundTrip(ctx, method, path, body, v2) //nolint:bodyclose // by the next turn, or the caller
		if err != nil || !mayNeedLogin(reply) {
			break
		}
	}
	return reply, err
}

func mayNeedLogin(reply *http.Response) bool {
	switch reply.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusTooManyRequests:
		return true
	case http.StatusOK:
		return strings.HasPrefix(reply.Header.Get("Content-Type"), "text/html")
	}
	return isSignInPage(reply)
}

// isSignInPage reports whether a server answers as it would a browser that has not
// logged in: with a redirect to what is no repository or, as Azure DevOps does, with 203.
func isSignInPage(reply *http.Response) bool {
	if target, err := reply.Location(); err == nil && reply.StatusCode/100 == 3 {
		return reply.Request.Method == http.MethodGet && !strings.HasSuffix(target.Path, advertisePath)
	}
	return reply.StatusCode == http.StatusNonAuthoritativeInfo
}

func (w *httpWire) roundTrip(ctx context.Context, method, path string, body []byte, v2 bool) (*http.Response, error) {
	base := w.repo.String()
	if w.repo.Host == repourl.GitLab && !strings.HasSuffix(base, ".git") {
		base += ".git" // it would redirect there
	}
	request, err := http.NewRequestWithContext(ctx, method, base+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", userAgent)
	if !w.anonymous {
		maps.Copy(request.Header, w.settings.extraHeaders(request.URL, w.chosen))
	}
	if v2 {
		request.Header.Set("Git-Protocol", "version=2")
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/x-git-upload-pack-request")
		request.Header.Set("Accept", "application/x-git-upload-pack-result")
		request.Header["Idempotency-Key"] = nil // not sent; lets net/http retry on a connection that had gone stale
	}
	if w.login != nil {
		password, _ := w.login.Password()
		request.SetBasicAuth(w.login.Username(), password)
	}
	return w.transport.RoundTrip(request)
}

// body returns a successful reply's content, or what its status means.
func (w *httpWire) body(reply *http.Response) (io.ReadCloser, error) {
	status := reply.StatusCode
	if status == http.StatusOK {
		return reply.Body, nil
	}
	reply.Body.Close()
	limited := reply.Header.Get("Retry-After") != "" || reply.Header.Get("X-Ratelimit-Remaining") == "0"
	switch {
	case status == http.StatusTooManyRequests, status == http.StatusForbidden && limited:
		return nil, searchdocs.Errorf(searchdocs.TypeGit, searchdocs.CodeRateLimited, "%s is limiting requests", w.repo.Host).
			WithHint("Wait a little, or set %s for a higher limit.", tokenVariable(w.repo.Host)).AsRetryable()
	case status == http.StatusUnauthorized, status == http.StatusForbidden, isSignInPage(reply):
		return nil, w.needsLogin(reply)
	case status == http.StatusProxyAuthRequired:
		return nil, searchdocs.Errorf(searchdocs.TypeGit, searchdocs.CodeAuthRequired, "the proxy wants credentials").
			WithHint("Put them in the proxy's address, in HTTPS_PROXY or git's http.proxy.")
	case status == http.StatusNotFound, status == http.StatusGone, status == http.StatusUnavailableForLegalReasons:
		return nil, fmt.Errorf("%w (HTTP %d)", errNoRepository, status)
	case status < http.StatusInternalServerError:
		return nil, fmt.Errorf("%w (HTTP %d)", errRefused, status)
	}
	return nil, fmt.Errorf("the server failed with HTTP %d", status)
}

func (w *httpWire) needsLogin(reply *http.Response) error {
	cause := "is private, or does not exist"
	if reply.Request.Header.Get("Authorization") != "" {
		cause = "refused the credentials"
	} else if isSignInPage(reply) {
		cause = "leads to a sign-in page"
	}
	return searchdocs.Errorf(searchdocs.TypeGit, searchdocs.CodeAuthRequired, "%s %s", w.repo, cause).
		WithHint("Check the address. For a private repository set %s, store credentials in ~/.netrc or with a git credential helper, or use its SSH address.",
			tokenVariable(w.repo.Host))
}
