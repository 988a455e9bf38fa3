package gitwire

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/git/repourl"
)

// tokensVariable holds "host=token" or "host=user:token", separated by commas.
const tokensVariable = "SEARCH_DOCS_GIT_TOKENS"

// Remember keeps the credentials written in an address, for its host alone and
// in memory alone, so that the address can be saved without them.
func (c *Client) Remember(repo repourl.Repo) {
	if repo.Secret == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.secrets == nil {
		c.secrets = map[string]*url.Userinfo{}
	}
	c.secrets[repo.Scheme+"://"+repo.Host] = repo.Secret
}

// logins yields the credentials for the host: those written in an address, then
// the token variables', then netrc's, then, if askHelper is set, a credential helper's.
func (w *httpWire) logins(ctx context.Context, askHelper bool) iter.Seq[*url.Userinfo] {
	return func(yield func(*url.Userinfo) bool) {
		repo := w.repo
		var stored []*url.Userinfo
		w.client.mu.Lock()
		if written := w.client.secrets[repo.Scheme+"://"+repo.Host]; written != nil {
			stored = append(stored, written)
		}
		w.client.mu.Unlock()
		if repo.Scheme == "https" || repourl.IsLoopback(repo.Hostname()) {
			stored = append(stored, tokenLogins(repo.Host)...)
		}
		for _, login := range append(stored, netrcLogins(repo.Hostname(), w.chosen)...) {
			if !yield(login) {
				return
			}
		}
		if askHelper {
			if login := helperLogin(ctx, repo); login != nil {
				yield(login)
			}
		}
	}
}

// tokenHost is a host whose own tools read a token from a variable.
type tokenHost struct {
	host, user string
	variables  []string
}

func tokenHosts() []tokenHost {
	gitlab := strings.TrimSuffix(strings.TrimPrefix(cmp.Or(os.Getenv("GITLAB_HOST"), repourl.GitLab), "https://"), "/")
	return []tokenHost{
		{repourl.GitHub, "x-access-token", []string{"GITHUB_TOKEN", "GH_TOKEN"}},
		{os.Getenv("GH_HOST"), "x-access-token", []string{"GH_ENTERPRISE_TOKEN"}},
		{gitlab, "oauth2", []string{"GITLAB_TOKEN"}},
		{repourl.Bitbucket, bitbucketAccessUser, []string{"BITBUCKET_TOKEN"}},
	}
}

// Bitbucket Cloud wants one user for a repository's or workspace's access token,
// and another for an account's API token.
const (
	bitbucketAccessUser = "x-token-auth"
	bitbucketAPIUser    = "x-bitbucket-api-token-auth"
)

// tokenLogins returns the logins of the first token that a variable holds for host.
func tokenLogins(host string) []*url.Userinfo {
	for pair := range strings.SplitSeq(os.Getenv(tokensVariable), ",") {
		name, token, ok := strings.Cut(strings.TrimSpace(pair), "=")
		if !ok || !strings.EqualFold(name, host) {
			continue
		}
		user, password, hasUser := strings.Cut(token, ":")
		switch {
		case !hasUser:
			return withToken(host, "oauth2", token)
		case host == repourl.Bitbucket && strings.Contains(user, "@"): // only its REST API takes an email address
			return withToken(host, user, password)
		}
		return []*url.Userinfo{url.UserPassword(user, password)}
	}
	for _, known := range tokenHosts() {
		for _, variable := range known.variables {
			if token := strings.TrimSpace(os.Getenv(variable)); token != "" && strings.EqualFold(known.host, host) {
				return withToken(host, known.user, token)
			}
		}
	}
	return nil
}

// withToken pairs a token with user or, on Bitbucket, with each of its users, the likelier first.
func withToken(host, user, token string) []*url.Userinfo {
	if host != repourl.Bitbucket {
		return []*url.Userinfo{url.UserPassword(user, token)}
	}
	logins := []*url.Userinfo{url.UserPassword(bitbucketAccessUser, token), url.UserPassword(bitbucketAPIUser, token)}
	if strings.HasPrefix(token, "ATAT") {
		slices.Reverse(logins)
	}
	return logins
}

// tokenVariable names the variable that a hint should suggest for a host.
func tokenVariable(host string) string {
	for _, known := range tokenHosts() {
		if strings.EqualFold(known.host, host) {
			return known.variables[0]
		}
	}
	return tokensVariable + "=" + host + "=TOKEN"
}

// helperLogin asks git's credential helpers, which may not prompt.
func helperLogin(ctx context.Context, repo repourl.Repo) *url.Userinfo {
	if !sendable(repo.Host + repo.Path) { // a line end would let the path name another host
		return nil
	}
	cmd := gitCommand(ctx, "credential", "fill")
	cmd.Stdin = strings.NewReader(fmt.Sprintf("protocol=%s\nhost=%s\npath=%s\n\n", repo.Scheme, repo.Host, repo.Path))
	answer, err := cmd.Output()
	if err != nil {
		return nil
	}
	fields := map[string]string{}
	for line := range strings.Lines(string(answer)) {
		key, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "=")
		fields[key] = value
	}
	return url.UserPassword(fields["username"], fields["password"])
}
