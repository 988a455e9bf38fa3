package gitwire

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/url"
	"os"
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

// logins yields the credentials for repo's host: those written in an address,
// then a token variable's, then, if askHelper is set, a credential helper's.
func (c *Client) logins(ctx context.Context, repo repourl.Repo, askHelper bool) iter.Seq[*url.Userinfo] {
	return func(yield func(*url.Userinfo) bool) {
		c.mu.Lock()
		written := c.secrets[repo.Scheme+"://"+repo.Host]
		c.mu.Unlock()
		if written != nil && !yield(written) {
			return
		}
		private := repo.Scheme == "https" || repourl.IsLoopback(repo.Hostname())
		if login := tokenLogin(repo.Host); login != nil && private && !yield(login) {
			return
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
		{repourl.Bitbucket, "x-token-auth", []string{"BITBUCKET_TOKEN"}},
	}
}

func tokenLogin(host string) *url.Userinfo {
	for pair := range strings.SplitSeq(os.Getenv(tokensVariable), ",") {
		if name, token, ok := strings.Cut(strings.TrimSpace(pair), "="); ok && strings.EqualFold(name, host) {
			if user, password, ok := strings.Cut(token, ":"); ok {
				return url.UserPassword(user, password)
			}
			return url.UserPassword("oauth2", token)
		}
	}
	for _, known := range tokenHosts() {
		for _, variable := range known.variables {
			if token := strings.TrimSpace(os.Getenv(variable)); token != "" && strings.EqualFold(known.host, host) {
				return url.UserPassword(known.user, token)
			}
		}
	}
	return nil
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
