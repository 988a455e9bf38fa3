package gitwire

import (
	"fmt"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/source/git/repourl"
)

func TestBitbucketTokensGetTheUserOfTheirKind(t *testing.T) {
	for _, test := range []struct{ variable, value, want string }{
		{"BITBUCKET_TOKEN", "ATATT1", "[x-bitbucket-api-token-auth:ATATT1 x-token-auth:ATATT1]"},
		{"BITBUCKET_TOKEN", "ATCTT1", "[x-token-auth:ATCTT1 x-bitbucket-api-token-auth:ATCTT1]"},
		{tokensVariable, repourl.Bitbucket + "=ATATT1", "[x-bitbucket-api-token-auth:ATATT1 x-token-auth:ATATT1]"},
		{tokensVariable, repourl.Bitbucket + "=me@acme.example:ATATT1", "[x-bitbucket-api-token-auth:ATATT1 x-token-auth:ATATT1]"},
		{tokensVariable, repourl.Bitbucket + "=me:ATATT1", "[me:ATATT1]"},
	} {
		t.Setenv("BITBUCKET_TOKEN", "")
		t.Setenv(tokensVariable, "")
		t.Setenv(test.variable, test.value)
		if got := fmt.Sprint(tokenLogins(repourl.Bitbucket)); got != test.want {
			t.Errorf("%s=%s: got %s, want %s", test.variable, test.value, got, test.want)
		}
	}
}

// No login is given to a host that the file does not name.
func FuzzNetrc(f *testing.F) {
	f.Add("machine a.example login \"m\\\"e\" password x\nmacdef m\nx\n\ndefault login a password #b")
	f.Fuzz(func(t *testing.T, content string) {
		if logins := parseNetrc(content, "b.example", false); len(logins) > 0 && !strings.Contains(strings.ToLower(content), "b.example") {
			t.Errorf("got %v", logins)
		}
	})
}
