package question

import "strings"

// detachedVersions finds the versions that stand apart from any name: "I'm on
// 4.38", "what changed in v5?". Numbers abound in prose, so the words around one
// must show that it is a version. Those in taken belong to something else.
func (s sentence) detachedVersions(taken map[int]bool) (found []versionPhrase) {
	for i := 0; i < len(s); i++ {
		if taken[i] || s[i].pasted {
			continue
		}
		v, ok := s.detachedVersionAt(i)
		if v.stray = !ok; (ok || s.isStray(v)) && !taken[v.last] {
			found, i = append(found, v), v.last
		}
	}
	return found
}

// isStray reports whether v is still likely a version of the subject, though no
// rule takes it: "from v1", "the v1 docs", "in 1.10 it had".
func (s sentence) isStray(v versionPhrase) bool {
	if _, isNumber := s.versionAt(v.first); v.version == "" || !isNumber {
		return false
	}
	lead := s.before(v.first)
	ofAnother := edition.has(lead) || versioned.has(lead) || technology.has(lead) || ecosystemOf(lead) != "" || s.contains(func(word string) bool {
		return standard.has(word+" "+v.version) || method.has(word+" "+s[v.first].lower)
	})
	isTold := strings.Contains(v.version, ".") && oneOf(lead, "in", "on", "with") && (subject.has(s.after(v.last)) || oneOf(s.after(v.last), "this", "there"))
	return !ofAnother && (v.declared || isTold || lead == "from" && s.speaksOfReleases(v.first-1))
}

// isLiteral reports whether v is written as a value in code: "v2", version=2.
func (s sentence) isLiteral(v versionPhrase) bool {
	gap := s[v.last].gap
	isField := v.last > v.first && strings.Contains(gap, ":") && s.joined(v.first) // not a report's "Version: 2.1"
	return isField || strings.ContainsAny(gap, "\"'`") && strings.ContainsAny(s.at(v.last+1).gap, "\"'`") ||
		strings.Contains(gap, "=") && s.operatorAt(v.last) == ""
}

func (s sentence) detachedVersionAt(i int) (versionPhrase, bool) {
	found, ok := s.versionAt(i)
	if !ok {
		return s.detachedRefAt(i)
	}
	if s.measures(found) || s.operatorAt(i) != "" && !s.saysInUse(i) || versioned.has(s.after(found.last)) {
		return versionPhrase{}, false
	}
	if s.namesMeans(i) || s.isLiteral(found) && !s.saysInUse(i) {
		return versionPhrase{}, false
	}
	found = s.extend(found, "")
	lead := s.before(i)
	if oneOf(lead, "from", "between") && found.from != "" || lead == "to" {
		return found, s.speaksOfReleases(i-1) || found.declared && found.from != "" || s.saysInUse(i)
	}
	if s.saysInUse(i) || s.saysInstalled(found) {
		return found, true
	}
	if s.trails(found) {
		found.guessed = strings.Count(found.version, ".") < 2
		return found, true
	}
	if found.declared {
		opensClause := lead == "" && !strings.ContainsAny(s[i].gap, "/=\"'`")
		return found, opensClause || place.has(lead) || means.has(lead) ||
			oneOf(lead, "about", "and", "since", "at", "does", "did", "is", "now", "try", "of")
	}
	// A bare number has to be the whole point of its phrase: "in 4.38?", "and in 5?".
	dots := strings.Count(found.version, ".")
	asksAgain := oneOf(lead, "in", "about", "for", "on") && oneOf(s.before(i-1), "and", "what", "how", "about", "now", "same", "changed", "new")
	inRelease := oneOf(lead, "in", "on", "since") && (dots == 2 || dots == 1 && s.endsPhrase(found.last) && !s.describes(i-1))
	return found, asksAgain && s.endsPhrase(found.last) || inRelease
}

// saysInstalled reports whether w is what the user has: "I have version 4 installed", "my version is 4".
func (s sentence) saysInstalled(w versionPhrase) bool {
	lead, earlier := s.before(w.first), s.before(w.first-1)
	return oneOf(lead, "have", "got") && oneOf(earlier, "i", "we", "i've", "we've") && (w.declared || s.after(w.last) == "installed") ||
		lead == "is" && earlier == "version" && oneOf(s.before(w.first-2), "my", "our", "installed", "")
}

// trails reports whether w was put after the words of a search: "interceptor
// order v1", "interceptor order (1.6)". It must be spelled as only a version is.
func (s sentence) trails(w versionPhrase) bool {
	if w.first < 2 || s.at(w.last+1).text != "" {
		return false
	}
	lead, dots := s[w.first-1], strings.Count(w.version, ".")
	bracketed := strings.HasSuffix(s[w.first].gap, " (") && dots == 1 && !valued.has(lead.lower)
	isTopic := isOrdinary(lead.lower) || isIdentifier(lead.text)
	hasEditions := edition.has(lead.lower) || versioned.has(lead.lower) || technology.has(lead.lower) || ecosystemOf(lead.lower) != ""
	isAboutVersions := s.contains(func(word string) bool {
		return strings.Contains(word, "semver") || method.has(word+" "+s[w.first].lower)
	})
	return (bracketed || dots == 2 || s[w.first].lower[0] == 'v') && (s.joined(w.first) || strings.HasSuffix(s[w.first].gap, " (")) &&
		isTopic && !hasEditions && !isAboutVersions && !grammar.has(lead.lower)
}

// namesMeans reports whether word i is spelled like a version but is the means of
// what the sentence is about, as in "coverage with v8".
func (s sentence) namesMeans(i int) bool {
	return means.has(s.before(i)) && !s.saysInUse(i) && s.contains(func(topic string) bool { return method.has(topic + " " + s[i].lower) })
}

// speaksOfReleases reports whether the few words before word i are about an
// upgrade: "upgrading mongoose from", "what changed in zod between".
func (s sentence) speaksOfReleases(i int) bool {
	const reach = 4
	for back := i; back > i-reach && s.joined(back); back-- {
		word := s.before(back)
		asked := oneOf(word, "changed", "changes") && oneOf(s.before(back-1), "what", "what's", "has", "breaking", "api")
		// "new" and its like are too common to count from afar.
		if asked || move.has(word) && (back == i || strings.Contains(word, "grad") || strings.HasPrefix(word, "migrat")) {
			return true
		}
	}
	return false
}

// describes reports whether the preposition at word i hangs on a verb that takes a value.
func (s sentence) describes(i int) bool {
	return oneOf(s.before(i), "pass", "passing", "passed", "put", "result", "results", "resulting", "zoom", "fade", "type", "centered", "based")
}

// saysInUse reports whether the number at word i is the version that the user has.
func (s sentence) saysInUse(i int) bool {
	whole := !strings.Contains(s.at(i).lower, ".") && !strings.HasPrefix(s.at(i).lower, "v")
	return s.followsInUse(i) && (!whole || s.endsPhrase(i)) // not "we use 3 replicas"
}

// followsInUse reports whether word i follows "I'm on", "we use", "pinned to" or the like.
func (s sentence) followsInUse(i int) bool {
	lead, earlier := s.at(i-1).lower, s.before(i-1)
	speaker := oneOf(earlier, "i", "we", "i'm", "im", "we're", "am", "are", "still", "now", "currently", "project")
	return speaker && oneOf(lead, "on", "using", "use", "uses", "running", "run") ||
		oneOf(earlier, "pinned", "locked", "stuck") && oneOf(lead, "to", "at", "on", "with")
}

// detachedRefAt reads a version that is no number: "on main", "at commit 1a2b3c4", "in the latest version".
func (s sentence) detachedRefAt(i int) (versionPhrase, bool) {
	word, lead, next := s[i].lower, s.before(i), s.after(i)
	if lead == "the" {
		lead = s.before(i - 1)
	}
	switch {
	case oneOf(word, "latest", "newest") && oneOf(lead, "in", "on", "using", "about", "with", ""):
		release := oneOf(next, "version", "release") && s.after(i+1) != "of"
		return versionPhrase{version: "latest", first: i, last: i}, release || next == "" && oneOf(lead, "in", "on", "about")
	case oneOf(word, "main", "master") && lead == "on":
		return versionPhrase{version: word, first: i, last: i}, s.endsPhrase(i) || next == "branch"
	case word == "commit" && lead == "at" && commitPattern().MatchString(next):
		return versionPhrase{version: next, first: i, last: i + 1}, true
	case oneOf(word, "branch", "tag") && oneOf(s.before(i), "on", "at") && !grammar.has(next) && next != "":
		// "on branch creation" names no branch.
		return versionPhrase{version: s[i+1].text, first: i, last: i + 1},
			!isOrdinary(next) || strings.ContainsAny(next, "/0123456789") || oneOf(next, "main", "master", "next", "dev", "develop", "canary")
	}
	return versionPhrase{}, false
}
