// Package version orders versions and matches requested versions, by each ecosystem's rules.
//
// A requested version is what a person or a manifest asks for: nothing or "latest", an exact
// version, its leading numbers ("4", "v4.38", "4.x"), an npm-style range
// ("^4.0.0"), or a range in the ecosystem's own syntax ("~=2.7", "[4.0,5.0)").
// A prerelease satisfies only a requested version that names one. Versions are returned as
// they were spelled.
package version

import (
	"slices"
	"strings"
)

// maxLength is npm's bound on a version, and far above any other in use.
const maxLength = 256

// Valid reports whether v is a version. A leading "v" is always allowed.
func (s Scheme) Valid(v string) bool {
	_, ok := s.parse(v)
	return ok
}

// Prerelease reports whether v is a version that is not stable. Go's
// pseudo-versions are not; "33.0.0-jre" and "5.2.9.RELEASE" are.
func (s Scheme) Prerelease(v string) bool {
	p, ok := s.parse(v)
	return ok && p.prerelease
}

// Compare orders two versions. Text that is no version comes before any that is.
func (s Scheme) Compare(a, b string) int {
	p, okA := s.parse(a)
	q, okB := s.parse(b)
	switch {
	case okA && okB:
		return p.compare(q)
	case okA:
		return 1
	case okB:
		return -1
	}
	return strings.Compare(a, b)
}

// Equal reports whether a and b spell the same version, as "v2.7" and "2.7.0" do.
func (s Scheme) Equal(a, b string) bool { return s.Compare(a, b) == 0 }

// Sorted returns the valid versions among versions, oldest first.
func (s Scheme) Sorted(versions []string) []string {
	all := s.parseAll(versions)
	slices.SortStableFunc(all, parsed.compare)
	sorted := make([]string, len(all))
	for i, p := range all {
		sorted[i] = p.text
	}
	return sorted
}

// Spell writes v as its registry does: with a "v" for Go, and else without.
func (s Scheme) Spell(v string) string {
	if s.qualifiers && len(numbers(bare(v))) == 1 {
		return v // "v20240317" and "v3-rev2-1.0.0" are published so
	}
	return s.prefix + bare(v)
}

// Best returns the highest of versions that the request admits. Of several spellings of
// an exact version, the requested version's own wins.
func (s Scheme) Best(requested string, versions []string) (string, bool) {
	admits, ok := s.matcher(requested)
	if !ok {
		return "", false
	}
	literal, _ := s.Exact(requested)
	var best *parsed
	for _, p := range s.parseAll(versions) {
		if bare(p.text) == bare(literal) {
			return p.text, true
		}
		if admits(p) && (best == nil || p.outranks(*best)) {
			best = &p
		}
	}
	if best == nil {
		return "", false
	}
	return best.text, true
}

// Nearest returns up to n of versions around where requested would be, oldest first,
// for an error message. Prereleases count only if they resemble the requested version or
// there is nothing else.
func (s Scheme) Nearest(requested string, versions []string, n int) []string {
	target := firstVersion(requested)
	sorted := slices.Compact(s.Sorted(versions))
	near := slices.DeleteFunc(slices.Clone(sorted), func(v string) bool {
		return s.Prerelease(v) && (target == "" || !hasPrefix(numbers(bare(v)), numbers(target)))
	})
	if len(near) == 0 {
		near = sorted
	}
	at := len(near)
	if s.Valid(target) {
		at, _ = slices.BinarySearchFunc(near, target, s.Compare)
	}
	start := max(0, min(at-(n+1)/2, len(near)-n))
	return near[start:min(start+max(n, 0), len(near))]
}

func (s Scheme) parseAll(versions []string) []parsed {
	all := make([]parsed, 0, len(versions))
	for _, v := range versions {
		if p, ok := s.parse(v); ok {
			all = append(all, p)
		}
	}
	return all
}
