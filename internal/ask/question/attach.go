package question

import (
	"slices"
	"strings"
)

// attachVersion gives m the version that stands beside it, if one does.
func (r *reader) attachVersion(m *mention) {
	s := r.words
	if m.phrase.version != "" {
		return
	}
	found, ok := s.versionAfter(m.last)
	if !ok || found.guessed && oneOf(found.version, "latest", "canary") && !r.isLikelyName(m, found) {
		found, ok = s.versionBefore(m.first)
	}
	if !ok && !m.unknown {
		found, ok = s.versionMovedTo(m.first, m.last)
	}
	plain := strings.TrimSpace(s.at(found.first).gap) == ""
	switch {
	case !ok, r.isValue(m, found):
	case s[m.first].pasted && !r.isAfterPaste(m, found):
		m.aside = found.version // what an error says of versions is not what the user asks for
	case plain && found.first == m.last+1 && standard.has(m.name+" "+found.version):
	case plain && server.has(m.name) && !m.marked && m.ecosystem == "":
	default:
		m.phrase = found
	}
}

// isAfterPaste reports whether a name and version on the line of an error message
// are the user's own words: "TypeError: … in koa 2".
func (r *reader) isAfterPaste(m *mention, v versionPhrase) bool {
	s := r.words
	lead, gap := s.before(m.first), strings.TrimSpace(s.at(v.first).gap)
	if gap == "@" && v.last == len(s)-2 && lead != "from" {
		return true
	}
	return oneOf(gap, "", "@") && (place.has(lead) || means.has(lead) || lead == "to")
}

// isValue reports whether m and v are code that sets or compares a variable, as
// in nargs=2 and ndim == 3, and no requirement.
func (r *reader) isValue(m *mention, v versionPhrase) bool {
	gap := r.words.at(v.first).gap
	if v.first != m.last+1 || m.marked || m.spelled || strings.Contains(gap, "@") || !strings.ContainsAny(gap, "=<>:") {
		return false
	}
	isName, dots := !m.unknown && (r.isDistinctive(m) || slices.ContainsFunc(m.packages, r.owns)), strings.Count(v.version, ".")
	switch operator := strings.Trim(gap, " \t\"'`"); {
	case operator == "=" && (gap[0] == '=' || !strings.ContainsAny(gap, `"'`)): // not Cargo's serde = "1"
		return !isName || dots == 0 // nor conda's numpy=1.26
	case operator == ":":
		return m.unknown && dots < 2 && !strings.ContainsAny(v.version, "^~")
	}
	return m.unknown && dots == 0 && !strings.ContainsAny(v.version, "^~")
}

// isLikelyName reports whether a mention is enough of a name to make a version of a
// doubtful word: "qs latest depth", but not "fetch latest prices".
func (r *reader) isLikelyName(m *mention, w versionPhrase) bool {
	if m.unknown {
		return m.spelled || m.marked
	}
	return r.isDistinctive(m) || likelyName.has(m.name) && (!commonOpener.has(m.name) || w.version != "latest")
}

// isTopicOf reports whether m is one of the words of a search that follow a name,
// so that a version after it is that name's: "pydantic validator v2".
func (r *reader) isTopicOf(earlier []*mention, m *mention) bool {
	if m.spelled || m.marked || !r.words.joined(m.last+1) || !m.unknown && (r.isDistinctive(m) || likelyName.has(m.name) || technology.has(m.name)) {
		return false
	}
	const reach = 4
	next := m
	for _, other := range slices.Backward(earlier[max(0, len(earlier)-reach):]) {
		if other.end() != next.first-1 || !r.words.joined(next.first) {
			break
		}
		if other.credible() {
			return !other.unknown && !r.isHost(other) && !technology.has(other.name) || isOrdinary(m.name)
		}
		next = other
	}
	return false
}
