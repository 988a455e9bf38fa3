package question

import "strings"

// A question may speak of a version without requesting it: "it worked in v1",
// "after upgrading from 1.10". The clause around the version shows which it does.

// intent is how firmly a question requests a version, from least to most.
type intent int

const (
	// mentioned is a version of the past, or one to compare with. It is never read.
	mentioned intent = iota
	// stated is one that a statement names: "in v2 the default is ignored". It is
	// read only if the user has no version of the package.
	stated
	// asked is one that the question itself is about, or that the user says they have.
	asked
	// pinned is written as name@version.
	pinned
)

// intentOf judges the version v, which together with any name beside it takes up the words at.
func (r *reader) intentOf(v versionPhrase, at span) intent {
	s := r.words
	own := s.around(at, s.opensClause)
	statement := s.around(at, s.opensStatement)
	if s.isBare(statement, at) {
		if !s.leadsIn(statement, at) {
			return asked
		}
		next := span{statement.last + 1, statement.last + 1} // "In v1, it had …"
		own.last, statement = s.around(next, s.opensClause).last, s.around(next, s.opensStatement)
	}
	switch {
	case s.isComparedWith(v, at), s.isSubjectOfPast(at), !s.asks(own.first) && !s.asks(s.skip(own.first, at)) && r.recalls(own):
		return mentioned
	case s.followsInUse(at.first), s.saysInstalled(v), r.asksWhatChangedSince(v):
		return asked
	case s.before(at.first) == "since", s.reportsMove(own, at), s.before(at.first) == "from" && v.from == "", s.qualifiesNoun(v, at):
		return stated
	case s.isRequest(statement, at), at.first == 0 && at.first < v.first && (!r.contrasts || !s.has(own, isUser)):
		return asked
	}
	return stated
}

// isUser reports whether a word is whom a version serves: "koa 1 lets me".
func isUser(word string) bool { return oneOf(word, "me", "us", "you") }

// isSubjectOfPast reports whether the words after a version tell of its past, which
// holds even inside a question: "the option that v1 had", "… in v1 it had them".
func (s sentence) isSubjectOfPast(at span) bool {
	next := s.after(at.last)
	return oneOf(next, "had", "did") && s.after(at.last+1) != "not" && !auxiliary.has(s.before(at.first)) ||
		oneOf(next, "it", "this", "they") && oneOf(s.after(at.last+1), "had", "did", "was", "were", "worked", "used")
}

// qualifiesNoun reports whether a version only says of what sort a thing is: "the
// v1 behaviour", "with v1 models".
func (s sentence) qualifiesNoun(v versionPhrase, at span) bool {
	next := s.after(at.last)
	return at.first > 0 && oneOf(next, "behaviour", "behavior", "style", "way", "semantics", "compatibility", "namespace", "submodule", "shim") ||
		at.first == v.first && s.before(at.first) == "with" && strings.HasSuffix(next, "s") && !grammar.has(next)
}

// isRequest reports whether the statement around a version is what the user wants to know.
func (s sentence) isRequest(statement, at span) bool {
	isAll := statement.first == 0 && statement.last == len(s)-2
	if isAll || s.asks(statement.first) || strings.Contains(s.at(statement.last+1).gap, "?") {
		return true
	}
	for i := statement.first; i < at.first; i++ {
		if request.has(s[i].lower) && oneOf(s.before(i), "i", "we", "i'm", "am", "was", "just") || s[i].lower == "must" || s[i].lower == "have" && s.after(i) == "to" {
			return true
		}
	}
	// The end of a question that holds a list: "how do I parse a, b and c in v1".
	opening := s.around(at, func(i int) bool { return strings.ContainsAny(s[i].gap, ".?!;\n") || s[i].lower == "but" })
	return at.last == statement.last && s.asks(opening.first)
}

// recalls reports whether a clause tells how things used to be. The past tense
// alone may also report today's failure, as in "koa 2 crashed", so most verbs
// count only after a pronoun, or when the question sets the present against them.
func (r *reader) recalls(own span) bool {
	s := r.words
	for i := own.first; i <= own.last; i++ {
		word, lead, next := s[i].lower, s.before(i), s.after(i)
		isPast := pastTense.has(word) || len(word) > 4 && strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed")
		switch {
		case s[i].pasted, auxiliary.has(lead) && !oneOf(lead, "was", "were"), oneOf(lead, "never", "not", "be", "been", "i've", "we've"):
		case formerly.has(word), formerly.has(word + " " + next):
			return true
		case !isPast || move.has(word) || change.has(word) || oneOf(lead, "i", "we") && !r.contrasts:
		case interrogative.has(s[own.first].lower), oneOf(lead, "it", "this", "that", "they", "there", "everything"), r.contrasts && !s.has(own, present.has):
			return !oneOf(next, "working", "not") || !oneOf(word, "stopped", "did", "was")
		}
	}
	return false
}

func (s sentence) has(within span, match func(word string) bool) bool {
	return s[within.first : within.last+1].contains(match)
}

// isComparedWith reports whether a version is what the user leaves, or measures
// another by: "like in v1", "the equivalent of v1's", "port my koa 1 middleware".
func (s sentence) isComparedWith(v versionPhrase, at span) bool {
	i := at.first
	for oneOf(s.before(i), "in", "with", "on", "the", "my", "our", "this", "old") {
		i--
	}
	lead := s.before(i)
	switch {
	case v.from != "":
		return false
	case oneOf(lead, "like", "unlike", "as", "than", "before", "until", "not"):
		return true
	case s.before(at.first) == "old":
		return true
	case oneOf(lead, "replaces", "replaced", "replace", "port", "porting", "convert", "converting", "migrate", "migrating", "rewrite"):
		return !place.has(s.before(at.first)) && s.after(at.last) != "" || s[at.last].possessive
	}
	return oneOf(lead, "of", "for", "to") && oneOf(s.before(i-1), "equivalent", "replacement", "alternative", "instead", "compared", "prior", "similar")
}

// reportsMove reports whether a clause tells of an upgrade that is done: "we bumped it to 8".
func (s sentence) reportsMove(own, at span) bool {
	for i := own.first; i < at.first; i++ {
		word, lead := s[i].lower, s.before(i)
		done := strings.HasSuffix(word, "ed") && oneOf(lead, "i", "we", "i've", "we've", "just", "already", "have", "recently") ||
			strings.HasSuffix(word, "ing") && oneOf(lead, "after", "since")
		if done && (move.has(word) || oneOf(word, "moved", "moving", "switched", "switching")) {
			return true
		}
	}
	return false
}

// contrasts reports whether the question sets the present against the past.
func (s sentence) contrasts() bool {
	for i, w := range s {
		if !w.pasted && (present.has(w.lower) || strings.HasPrefix(w.lower, "replace") || oneOf(w.lower, "after", "since") && move.has(s.after(i))) {
			return true
		}
	}
	return false
}
