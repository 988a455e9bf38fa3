package research

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
)

// ParseSpec reads a source as people write it: NAME, NAME@VERSION, NAME==VERSION,
// GROUP:ARTIFACT:VERSION, any of those after "ECOSYSTEM:", or a repository's
// URL. The request that it returns has no Query.
func ParseSpec(spec string) (r Request) {
	spec = strings.TrimSpace(spec)
	prefix, rest, _ := strings.Cut(spec, ":")
	if strings.HasPrefix(rest, "//") || strings.HasPrefix(prefix, "git@") || slices.Contains([]string{"github", "gitlab", "bitbucket"}, prefix) {
		return Request{URL: spec}
	}
	if ecosystem := searchdocs.Ecosystem(strings.ToLower(prefix)); rest != "" && slices.Contains(searchdocs.Ecosystems(), ecosystem) {
		r.Ecosystem, spec = ecosystem, rest
	}
	r.Package = spec
	// The search starts after the first character, which is the @ of an npm scope.
	if at := strings.IndexAny(spec[min(1, len(spec)):], "@=<>~!") + 1; at > 0 {
		r.Package, r.Version = strings.TrimSpace(spec[:at]), strings.TrimPrefix(spec[at:], "@")
	} else if at := strings.LastIndexByte(spec, ':'); strings.Count(spec, ":") == 2 {
		r.Package, r.Version = spec[:at], spec[at+1:]
	}
	return r
}
