package repourl

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
)

// Allowlist holds the user's own hosts, which are allowed on any port. The
// known public hosts are always allowed, on their default ports.
type Allowlist []string

// Check refuses an address that may not be contacted. An address that the user
// gave is trusted, and need only be encrypted or on this machine.
func (a Allowlist) Check(r Repo, trusted bool) error {
	host := r.Hostname()
	switch {
	case a.Lists(r):
		return nil
	case !trusted && !r.Known():
		return searchdocs.Errorf(searchdocs.TypeInput, searchdocs.CodeInvalidURL, "the host %s is not allowed", r.Host).
			WithHint("If you trust it, add %s to SEARCH_DOCS_ALLOW_HOSTS.", host)
	case r.Scheme == "http" && !IsLoopback(host):
		return searchdocs.Errorf(searchdocs.TypeInput, searchdocs.CodeInvalidURL, "%s is plain HTTP, which anyone on the way can change", r).
			WithHint("Use https, or add %s to SEARCH_DOCS_ALLOW_HOSTS.", host)
	}
	return nil
}

// Lists reports whether r is on one of the user's own hosts.
func (a Allowlist) Lists(r Repo) bool {
	return slices.ContainsFunc(a, func(own string) bool { return sameHost(own, r) })
}

func sameHost(own string, r Repo) bool {
	own = strings.ToLower(strings.TrimSpace(own))
	return own == r.Host || strings.Trim(own, "[]") == r.Hostname()
}

// IsLoopback reports whether host, which has no port, is this machine.
func IsLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && addr.IsLoopback()
}
