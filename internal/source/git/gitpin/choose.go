package gitpin

import (
	"cmp"
	"context"
	"slices"
	"sort"
)

// maxStrangers bounds the unrelated tags that one search looks into.
const maxStrangers = 6

// admitted returns the tags that requested admits, in the order to try them.
func (s *search) admitted(requested string) []tag {
	exact, _ := s.scheme.Exact(requested)
	var tags []tag
	var versions []string
	for _, t := range s.tags {
		if exact != "" && numbersOf(t.version) != numbersOf(exact) {
			continue
		}
		if s.same(t.version, exact) || s.scheme.Admits(requested, t.version) {
			tags, versions = append(tags, t), append(versions, t.version)
		}
	}
	tags = s.ordered(tags)
	// Where "4.13" is itself a release, a request for it means that and not 4.13.2.
	if best, ok := s.scheme.Best(requested, versions); ok && !s.same(best, tags[0].version) {
		behind := func(t tag) bool { return t.version != best }
		slices.SortStableFunc(tags, func(a, b tag) int { return compareBools(behind(a), behind(b)) })
	}
	return tags
}

// ordered puts the highest version first, and of one version the strongest tag.
func (s *search) ordered(tags []tag) []tag {
	slices.SortStableFunc(tags, func(a, b tag) int {
		return cmp.Or(s.scheme.Compare(b.version, a.version), compareBools(s.hasPrefix(b.prefix), s.hasPrefix(a.prefix)), cmp.Compare(b.kind, a.kind))
	})
	return tags
}

func compareBools(a, b bool) int {
	if a == b {
		return 0
	} else if a {
		return 1
	}
	return -1
}

// highest returns the first of the ordered tags that is the package's.
func (s *search) highest(ctx context.Context, tags []tag) (Match, bool, error) {
	strangers := 0
	for len(tags) > 0 {
		t := tags[0]
		tags = tags[1:]
		if t.kind == unrelated {
			if strangers++; strangers > maxStrangers {
				continue
			}
		}
		at, found, err := s.judge(ctx, t)
		if err == nil && found >= plausible {
			return s.bestOfVersion(ctx, at, t, found, tags)
		} else if err == nil {
			tags, err = s.prune(ctx, tags, t, at, found)
		}
		if err != nil {
			return Match{}, false, err
		}
	}
	return Match{}, false, nil
}

// bestOfVersion prefers another tag of t's version, if the manifest contradicts
// t and confirms that one.
func (s *search) bestOfVersion(ctx context.Context, at *survey, t tag, found verdict, rest []tag) (Match, bool, error) {
	for _, other := range rest {
		if found == confirmed || at.version() == "" || !s.same(other.version, t.version) || other.kind == unrelated {
			break
		}
		otherAt, otherFound, err := s.judge(ctx, other)
		if err != nil {
			return Match{}, false, err
		} else if otherFound == confirmed {
			return s.accepted(otherAt, other), true, nil
		}
	}
	return s.accepted(at, t), true, nil
}

// prune drops the tags that the verdict on t rules out, so that a search of
// thousands looks into a few.
func (s *search) prune(ctx context.Context, tags []tag, t tag, at *survey, found verdict) ([]tag, error) {
	family := t.family()
	kin := func(other tag) bool { return other.kind == t.kind && other.family() == family }
	switch {
	case t.kind == unrelated:
		return slices.DeleteFunc(tags, kin), nil
	case found == skipped:
		// Versions only rise, so no earlier release had a higher one. The first tag
		// above it stays, as it may have been made before the bump.
		_, first := s.neighbours(tag{prefix: t.prefix, suffix: t.suffix, kind: t.kind, version: at.version()})
		return slices.DeleteFunc(tags, func(other tag) bool {
			return kin(other) && other != first && s.scheme.Compare(other.version, at.version()) > 0
		}), nil
	}
	// The package was added later, or has left. Bisect the major version for its last tag.
	line := slices.DeleteFunc(slices.Clone(tags), func(other tag) bool { return !kin(other) || majorOf(other.version) != majorOf(t.version) })
	var failure error
	present := func(i int) bool {
		_, found, err := s.judge(ctx, line[i])
		failure = cmp.Or(failure, err)
		return failure != nil || found != foreign
	}
	if last := len(line) - 1; last >= 0 && present(last) {
		line = line[:sort.Search(last, present)]
	}
	return slices.DeleteFunc(tags, func(other tag) bool { return slices.Contains(line, other) }), failure
}

// respelled finds an exact version whose tag leaves out a qualifier, as the tag
// "v33.0.0" does for "33.0.0-jre". Only the manifest can confirm that.
func (s *search) respelled(ctx context.Context, exact string) (Match, bool, error) {
	for _, t := range s.tags {
		if t.kind == unrelated || numbersOf(t.version) != numbersOf(exact) || len(qualifiers(t.version)) > 0 || s.same(t.version, exact) {
			continue
		}
		at, err := s.survey(ctx, t.commit)
		if err != nil {
			return Match{}, false, err
		} else if s.same(at.version(), exact) && !s.scheme.Prerelease(exact) {
			return s.match(at, t.name, exact), true, nil
		}
	}
	return Match{}, false, nil
}

// NewestFirst orders tag names by the versions that they end in. Those that end
// in none come last.
func NewestFirst(names []string) []string {
	s := newSearch(nil, Package{})
	kindOf := s.classifier()
	byVersion, versions := map[string][]string{}, []string{}
	for _, name := range slices.Backward(slices.Sorted(slices.Values(names))) {
		t, ok := s.split(name, kindOf)
		if !ok || !s.scheme.Valid(t.version) {
			t.version = ""
		} else if byVersion[t.version] == nil {
			versions = append(versions, t.version)
		}
		byVersion[t.version] = append(byVersion[t.version], name)
	}
	ordered := make([]string, 0, len(names))
	for _, v := range slices.Backward(s.scheme.Sorted(versions)) {
		ordered = append(ordered, byVersion[v]...)
	}
	return append(ordered, byVersion[""]...)
}
