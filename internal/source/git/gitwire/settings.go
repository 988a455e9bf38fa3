package gitwire

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/git/repourl"
)

// settings are the parts of the user's git configuration that decide how a
// remote is reached.
type settings struct {
	insteadOf        map[string]string // the start of an address to its replacement
	proxies, headers []scoped
	caFile           string
}

// load reads the settings on first use. Without git there are none.
func (c *Client) load(ctx context.Context) (*settings, *http.Transport, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.settings != nil {
		return c.settings, c.transport, nil
	}
	listed, _ := gitCommand(ctx, "config", "--null", "--get-regexp", `^(url|http)\.`).Output() // it fails when nothing matches
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	s := parseSettings(string(listed))
	transport, err := s.newTransport()
	if err != nil {
		return nil, nil, err
	}
	c.settings, c.transport = s, transport
	return s, transport, nil
}

// gitCommand runs git outside any repository, whose configuration could name a
// program to run, and with every prompt turned off.
func gitCommand(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Env = append(os.Environ(), "GIT_DIR="+os.DevNull, "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS=", "GCM_INTERACTIVE=never")
	cmd.WaitDelay = time.Second
	return cmd
}

func parseSettings(listed string) *settings {
	s := &settings{insteadOf: map[string]string{}}
	for setting := range strings.SplitSeq(listed, "\x00") {
		key, value, _ := strings.Cut(setting, "\n")
		section, rest, _ := strings.Cut(key, ".")
		dot := strings.LastIndexByte(rest, '.')
		switch scope, name := rest[:max(dot, 0)], section+"."+rest[dot+1:]; name {
		case "url.insteadof":
			s.insteadOf[value] = scope
		case "http.proxy":
			s.proxies = append(s.proxies, scoped{scope, value})
		case "http.extraheader":
			s.headers = append(s.headers, scoped{scope, value})
		case "http.sslcainfo":
			if scope == "" {
				s.caFile = value
			}
		}
	}
	return s
}

// rewrite applies the longest url.insteadOf that matches.
func (s *settings) rewrite(address string) string {
	spellings := []string{address}
	if repo, err := repourl.Parse(address); err == nil && repo.Known() {
		spellings = append(spellings, address+".git")
		if repo.Scheme == "ssh" {
			spellings = append(spellings, repo.User+"@"+repo.Host+":"+repo.Path+".git")
		}
	}
	for _, spelling := range spellings {
		if prefix, ok := longestPrefix(s.insteadOf, spelling); ok {
			return s.insteadOf[prefix] + spelling[len(prefix):]
		}
	}
	return address
}

func longestPrefix(table map[string]string, s string) (longest string, found bool) {
	for prefix := range table {
		if strings.HasPrefix(s, prefix) && len(prefix) >= len(longest) {
			longest, found = prefix, true
		}
	}
	return longest, found
}

func (s *settings) newTransport() (*http.Transport, error) {
	transport := &http.Transport{Proxy: s.proxy, ForceAttemptHTTP2: true, IdleConnTimeout: 30 * time.Second}
	file := cmp.Or(os.Getenv("GIT_SSL_CAINFO"), s.caFile)
	if file == "" {
		return transport, nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if pem, err := os.ReadFile(repourl.Native(file)); err != nil || !roots.AppendCertsFromPEM(bytes.TrimSpace(pem)) {
		return nil, searchdocs.Errorf(searchdocs.TypeGit, searchdocs.CodeTLS, "no certificate can be read from %s", file).
			WithHint("Correct git's http.sslCAInfo or GIT_SSL_CAINFO.")
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	return transport, nil
}

// proxy prefers git's http.proxy to the usual variables, as git does.
func (s *settings) proxy(request *http.Request) (*url.URL, error) {
	config := httpproxy.FromEnvironment()
	for _, proxy := range applying(s.proxies, request.URL) {
		config.HTTPProxy, config.HTTPSProxy = proxy.value, proxy.value
	}
	return config.ProxyFunc()(request.URL)
}
