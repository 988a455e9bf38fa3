package question

import "strings"

// clauseReach bounds the words that are read on each side of a version.
const clauseReach = 24

// span is the words from first to last.
type span struct{ first, last int }

// around widens at to the nearest words on each side for which opens is true.
func (s sentence) around(at span, opens func(i int) bool) span {
	wide := at
	for wide.first > max(0, at.first-clauseReach) && !opens(wide.first) {
		wide.first--
	}
	for wide.last < min(len(s)-2, at.last+clauseReach) && !opens(wide.last+1) {
		wide.last++
	}
	return wide
}

// opensStatement reports whether a statement or a question starts at word i.
func (s sentence) opensStatement(i int) bool {
	gap := s[i].gap
	return strings.ContainsAny(gap, "?\n—") || strings.ContainsAny(gap, ".,;:!") && strings.HasSuffix(gap, " ") || oneOf(gap, " - ", " (") ||
		oneOf(s[i].lower, "but", "however", "whereas") || interrogative.has(s[i].lower) && s.opensQuestion(i)
}

// opensQuestion reports whether the interrogative at word i is followed as in a
// direct question: "how do I", but not "how it worked".
func (s sentence) opensQuestion(i int) bool { return auxiliary.has(s.after(i)) || s.after(i) == "to" }

// opensClause also counts the dependent clauses of a statement or question.
func (s sentence) opensClause(i int) bool {
	word, next := s[i].lower, s.after(i)
	return s.opensStatement(i) || conjunction.has(word) || interrogative.has(word) && !oneOf(s.before(i), "in", "on", "with") ||
		word == "and" && (subject.has(next) || oneOf(next, "now", "in", "then")) ||
		oneOf(word, "as", "like", "than") && subject.has(next) ||
		word == "that" && oneOf(next, "worked", "used", "was", "had", "ran")
}

// isBare reports whether a statement is no more than its version: "In v1", "koa 2".
func (s sentence) isBare(statement, at span) bool {
	for i := statement.first; i <= statement.last; i++ {
		if (i < at.first || i > at.last) && !oneOf(s[i].lower, "in", "on", "with", "under", "for", "using", "and", "but", "now", "back", "the") {
			return false
		}
	}
	return true
}

// leadsIn reports whether a bare statement is the opening phrase of the next one.
func (s sentence) leadsIn(statement, at span) bool {
	next := s.at(statement.last + 1)
	return statement.first < at.first && next.text != "" && !strings.ContainsAny(next.gap, ".?!\n")
}

// skip returns the word after at if a clause opens with that phrase, and else first.
func (s sentence) skip(first int, at span) int {
	if s.isBare(span{first, at.last}, at) {
		return at.last + 1
	}
	return first
}

// asks reports whether a question or an order starts at word i.
func (s sentence) asks(i int) bool {
	for oneOf(s.at(i).lower, "and", "but", "so", "also", "then", "please", "ok") {
		i++
	}
	word, opens := s.at(i).lower, !s.joined(i) || oneOf(s.before(i), "and", "but", "so", "also", "then", "please", "ok")
	isIndirect := request.has(s.before(i)) || oneOf(s.before(i), "me", "know", "see", "understand") // "explain how it worked"
	return interrogative.has(word) && (opens || isIndirect || s.opensQuestion(i)) || opens && (auxiliary.has(word) || request.has(word))
}
