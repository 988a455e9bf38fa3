package question

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// Some numbers are a version as often as they are part of the topic: "loaders
// v6" and "list objects v2", "zod 3 objects" and "celery 3 tasks". Such a guess
// never replaces a version that the user already has, and the reading says which
// way it went.

// vet returns w, or no version if its words are better left to the topic, and the
// warning that a close call needs.
func (r *reader) vet(m *mention, w versionPhrase) (_ versionPhrase, warning string) {
	if len(m.packages) == 0 || m.packages[0].Name == "" { // only a URL is known
		return w, ""
	}
	name := m.packages[0].Name
	if !m.spelled && m.name != "" {
		name = m.name
	}
	passed := func(w versionPhrase) string {
		return fmt.Sprintf("%q was taken to be part of the question. If it is the version, write %s@%s.", r.spelling(w), name, w.version)
	}
	switch {
	case w.version == "":
		if count, ok := r.words.countAfter(m); ok {
			return w, passed(count)
		}
	case r.words.namesOperation(w), r.namesEdition(m, w), w.guessed && r.hasVersionOf(m):
		return versionPhrase{}, passed(w)
	case w.guessed && w.version != "latest": // which is what no version gives
		return w, fmt.Sprintf("%q was taken to be the version of %s. If it is not, write %[2]s@latest.", r.spelling(w), name)
	}
	return w, ""
}

func (r *reader) spelling(w versionPhrase) string {
	return r.question[r.words[w.first].start:r.words[w.last].end]
}

// hasVersionOf reports whether the project or the session settles m's version.
func (r *reader) hasVersionOf(m *mention) bool {
	return slices.ContainsFunc(m.packages, func(k Known) bool {
		return slices.ContainsFunc(r.pinned, k.is) || r.Locked != nil && slices.ContainsFunc(r.Locked(k.Name), k.is)
	})
}

// countAfter reads the number after a name that was passed over as a count.
func (s sentence) countAfter(m *mention) (versionPhrase, bool) {
	w, ok := s.versionAt(m.last + 1)
	next := s.after(w.last)
	couldBeMajor := len(w.version) <= 2 && w.version != "0"
	return w, ok && m.last >= 0 && s.joined(w.first) && couldBeMajor && s.measures(w) && (counted.has(next) || resource.has(next))
}

// namesOperation reports whether w ends the name of a service's call: "list objects v2".
func (s sentence) namesOperation(w versionPhrase) bool {
	return w.guessed && w.declared && !strings.Contains(w.version, ".") && operation.has(s.before(w.first-1))
}

// namesEdition reports whether w, away from m's name, is an edition of the
// standard that m implements: "how does v4 work in uuid".
func (r *reader) namesEdition(m *mention, w versionPhrase) bool {
	s := r.words
	isRelease := s.saysInUse(w.first) || s.saysInstalled(w) || s.contains(func(word string) bool {
		return oneOf(word, "changed", "changelog", "version", "release") || strings.Contains(word, "grad")
	})
	return w != m.phrase && !isRelease && standard.has(strings.ToLower(path.Base(m.packages[0].Name))+" "+w.version)
}
