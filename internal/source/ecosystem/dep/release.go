package dep

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/version"
)

// Choose returns the version that the request means. The publisher's "latest" tag
// stands if it is stable; a package with no stable release gives its newest.
func (l Listing) Choose(scheme version.Scheme, requested string) (string, bool) {
	if !version.IsLatest(requested) {
		if scheme.IsRequest(requested) {
			return scheme.Best(requested, l.Versions)
		}
		tagged := cmp.Or(l.Tags[requested], l.Tags[strings.ToLower(requested)])
		return tagged, scheme.Valid(tagged)
	}
	tagged := l.Tags["latest"]
	if scheme.Admits(requested, tagged) {
		return tagged, true
	}
	if best, ok := scheme.Best(requested, l.Versions); ok {
		return best, true
	}
	if scheme.Valid(tagged) {
		return tagged, true
	}
	sorted := scheme.Sorted(l.Versions)
	if len(sorted) == 0 {
		return "", false
	}
	return sorted[len(sorted)-1], true
}

// Lacks returns the error for a requested version that [Listing.Choose] cannot meet.
func (l Listing) Lacks(scheme version.Scheme, requested string) error {
	const shown = 6
	nearest := scheme.Nearest(requested, l.Versions, shown)
	if !scheme.IsRequest(requested) {
		tags := slices.Sorted(maps.Keys(l.Tags))
		nearest = slices.Concat(nearest, tags[:min(len(tags), shown)])
	}
	return NoVersion(l.Name, cmp.Or(requested, "at all"), nearest)
}

// With returns r, described by adding what a further look found.
func (r Release) With(found Release) Release {
	return Release{
		Ecosystem: r.Ecosystem, Name: cmp.Or(found.Name, r.Name), Version: cmp.Or(found.Version, r.Version), Described: true,
		Repositories: NonEmpty(slices.Concat(r.Repositories, found.Repositories)...),
		Folder:       cmp.Or(r.Folder, found.Folder),
		Commit:       cmp.Or(r.Commit, found.Commit),
		Tag:          cmp.Or(r.Tag, found.Tag),
		Digest:       cmp.Or(found.Digest, r.Digest),
		Yanked:       r.Yanked || found.Yanked,
		Warnings:     NonEmpty(slices.Concat(r.Warnings, found.Warnings)...),
	}
}

// Commit returns s if it is a commit's hash, whole or abbreviated, and else "".
func Commit(s string) string {
	const shortest, longest = 7, 64
	if s = strings.ToLower(s); len(s) < shortest || len(s) > longest || strings.Trim(s, "0123456789abcdef") != "" {
		return ""
	}
	return s
}

// GitAt returns a place in the repository at url; at is a ref or a whole hash.
func GitAt(url, at string) Git {
	const wholeHash = 40
	url = strings.TrimPrefix(url, "git+")
	if len(Commit(at)) >= wholeHash {
		return Git{URL: url, Commit: Commit(at)}
	}
	return Git{URL: url, Ref: at}
}

// Extensions returns a [Rules.HasSource] that looks for any of the endings.
func Extensions(endings ...string) func(files []string) bool {
	return func(files []string) bool {
		return slices.ContainsFunc(files, func(file string) bool {
			return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(file, ending) })
		})
	}
}

// IsWord reports whether s starts with a letter, a digit or an underscore, and
// holds nothing but those and the runes of extra.
func IsWord(s, extra string) bool {
	for i, r := range s {
		plain := r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
		if !plain && (i == 0 || !strings.ContainsRune(extra, r)) {
			return false
		}
	}
	return s != ""
}
