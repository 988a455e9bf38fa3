package question

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem"
)

// word is a run of the characters that names and versions are made of. The rest,
// such as the "@" of zod@3 or the ">=" of a requirement, lies in the gaps.
type word struct {
	text       string
	lower      string
	start, end int    // in the question
	gap        string // what lies between the previous word and this one
	possessive bool
	pasted     bool // part of an error message or a stack trace
}

// sentence is a question's words. Past either end lies the empty word, so that
// rules can look around freely.
type sentence []word

var (
	wordPattern = sync.OnceValue(func() *regexp.Regexp {
		const url = `(?:[a-z+]+://|git@)[^\s<>"'` + "`" + `)\]]*[\w/]`
		return regexp.MustCompile(url + `|(?i:\B\.net\b)|(?:\B@)?[\pL\pN_](?:[\pL\pN_./:+'’-]*[\pL\pN_])?(?:\.\*|#\B)?`)
	})
	// pastePattern matches from the sign of pasted output to the end of its line,
	// or to where the user's own question begins.
	pastePattern = text.Pattern(`(?m)(?:\w*(?:Error|Exception|Warning)(?: \[\w+\])?:|\b(?:error|ERROR|panic|fatal|warning)(?:\[\w+\]| \w*\d+)?:` +
		`|\bnpm (?:ERR!|error|WARN|warn)|^Traceback|^\s+(?:at |File "|/)|^go: ).*?(?:$|[.?"'] +(?:[Hh]ow|[Ww]hy|[Ww]hat|I|I'm)\b)`)
)

func scan(question string) sentence {
	var words sentence
	pastes := pastePattern().FindAllStringIndex(question, -1)
	previous := 0
	for _, at := range wordPattern().FindAllStringIndex(question, -1) {
		w := word{text: question[at[0]:at[1]], start: at[0], end: at[1], gap: question[previous:at[0]]}
		w.lower = strings.ReplaceAll(strings.ToLower(w.text), "’", "'")
		if owner, ok := strings.CutSuffix(w.lower, "'s"); ok && !grammar.has(w.lower) {
			w.lower, w.text, w.possessive = owner, strings.TrimRight(w.text[:len(w.text)-1], "'’"), true
		}
		for len(pastes) > 0 && pastes[0][1] <= w.start {
			pastes = pastes[1:]
		}
		w.pasted = len(pastes) > 0 && pastes[0][0] <= w.start
		words, previous = append(words, w), w.end
	}
	// A last, empty word carries the closing punctuation.
	return append(words, word{start: len(question), end: len(question), gap: question[previous:]})
}

func (s sentence) at(i int) word {
	if i < 0 || i >= len(s) {
		return word{}
	}
	return s[i]
}

// joined reports whether word i goes on from the one before, with nothing but
// spaces and quotation marks between them.
func (s sentence) joined(i int) bool {
	return i > 0 && s.at(i).text != "" && strings.Trim(s.at(i).gap, " \t\u00a0`'\"“”‘’*") == ""
}

// before returns the word that leads into word i, or "" at the start of a clause.
func (s sentence) before(i int) string {
	if !s.joined(i) {
		return ""
	}
	return s[i-1].lower
}

// after returns the word that goes on from word i, or "" at the end of a clause.
func (s sentence) after(i int) string {
	if !s.joined(i + 1) {
		return ""
	}
	return s[i+1].lower
}

// endsPhrase reports whether no noun follows word i that it could be describing.
func (s sentence) endsPhrase(i int) bool { return s.after(i) == "" || clause.has(s.after(i)) }

func (s sentence) contains(match func(word string) bool) bool {
	for _, w := range s {
		if !w.pasted && match(w.lower) {
			return true
		}
	}
	return false
}

// holdsCode reports whether the words include an identifier or a keyword argument.
func (s sentence) holdsCode() bool {
	return slices.ContainsFunc(s, func(w word) bool { return isIdentifier(w.text) || strings.HasPrefix(w.gap, "=") })
}

func ecosystemOf(word string) searchdocs.Ecosystem {
	for _, ecosystem := range searchdocs.Ecosystems() {
		if word == string(ecosystem) || class(ecosystem).has(word) {
			return ecosystem
		}
	}
	return ""
}

// ecosystemAt returns the ecosystem that word i points to. "go" has to show that it is no verb.
func (s sentence) ecosystemAt(i int) searchdocs.Ecosystem {
	w := s.at(i)
	if w.lower == "go" {
		verb := subject.has(s.before(i)) || oneOf(s.after(i), "to", "back", "from", "through", "about", "into", "away", "over", "up", "down")
		if named := oneOf(s.before(i), "in", "for", "with", "using", "the") || w.text == "Go" || !s.joined(i); verb || !named {
			return ""
		}
	}
	if w.lower == "node" && determiner.has(s.before(i)) {
		return ""
	}
	return ecosystemOf(w.lower)
}

// ecosystems returns those that the words point to, in order.
func (s sentence) ecosystems() []searchdocs.Ecosystem {
	var found []searchdocs.Ecosystem
	for i := range s {
		if ecosystem := s.ecosystemAt(i); ecosystem != "" && !slices.Contains(found, ecosystem) {
			found = append(found, ecosystem)
		}
	}
	return found
}

// dialect guesses an ecosystem from how the identifiers in the question are spelled.
func (s sentence) dialect() searchdocs.Ecosystem {
	for _, w := range s {
		if found := ecosystem.Whose(func(c ecosystem.Conventions) bool { return c.Identifier != nil && c.Identifier(w.text) }); found != "" {
			return found
		}
	}
	return ""
}
