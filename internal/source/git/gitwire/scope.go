package gitwire

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// scoped is one value of a setting http.<url>.<name>. An empty scope is every address.
type scoped struct{ scope, value string }

// applying returns the values that git would apply to an address, in order: each
// whose scope matches it at least as closely as those before.
func applying(values []scoped, address *url.URL) (applied []scoped) {
	var best [2]int
	for _, v := range values {
		if fit, ok := closeness(v.scope, address); ok && slices.Compare(fit[:], best[:]) >= 0 {
			best, applied = fit, append(applied, v)
		}
	}
	return applied
}

// closeness reports whether scope matches an address by the rules of git's
// urlmatch, and how much it spells of the host and then of the path.
func closeness(scope string, address *url.URL) (fit [2]int, ok bool) {
	if scope == "" {
		return fit, true
	}
	pattern, err := url.Parse(scope)
	if err != nil || pattern.Scheme != address.Scheme || portOf(pattern) != portOf(address) {
		return fit, false
	}
	sameHost := slices.EqualFunc(strings.Split(pattern.Hostname(), "."), strings.Split(address.Hostname(), "."), func(want, have string) bool {
		return want == "*" || strings.EqualFold(want, have)
	})
	// An address on a known host is kept without the ".git" that a scope may have.
	folder := strings.TrimSuffix(pattern.Path, "/")
	within := strings.HasPrefix(address.Path+"/", folder+"/") || strings.HasPrefix(address.Path+"/", strings.TrimSuffix(folder, ".git")+"/")
	return [2]int{len(pattern.Hostname()), len(folder)}, sameHost && within
}

func portOf(u *url.URL) string {
	return cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
}

// extraHeaders returns http.extraHeader for an address. Headers that are set for
// every address count only with unscoped.
func (s *settings) extraHeaders(address *url.URL, unscoped bool) http.Header {
	header := http.Header{}
	for _, v := range applying(s.headers, address) {
		name, value, _ := strings.Cut(v.value, ":")
		switch value = strings.TrimSpace(value); {
		case v.value == "": // as in git, it empties the list
			clear(header)
		case (unscoped || v.scope != "") && value != "" && httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(value):
			header.Add(name, value)
		}
	}
	return header
}
