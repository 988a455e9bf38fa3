package question

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
)

// maxMentioned bounds the versions that a reading reports as not taken.
const maxMentioned = 3

// versionChoice is the version to read, if any, and what is to be said of it.
type versionChoice struct {
	versionPhrase
	intent intent
	// others are the subject's versions that the question names besides.
	others   []string
	warnings []string
}

// versionOf picks, of all the versions of m that the question names, the one that it requests.
func (r *reader) versionOf(m *mention, mentions []*mention) versionChoice {
	named := r.versionsBeside(m, mentions)
	// Of "it fails in v4 and in v5" the last counts, and one beside the name before both.
	for _, v := range slices.Backward(r.words.detachedVersions(r.wordsOfVersions(m, mentions))) {
		c := versionChoice{versionPhrase: v}
		if !v.stray {
			c.intent = r.intentOf(v, span{v.first, v.last})
		}
		if oneOf(r.words.before(v.first-1), "now", "upgraded", "migrated", "bumped") { // "zod 3, now on 4"
			named = slices.Insert(named, 0, c)
		} else {
			named = append(named, c)
		}
	}
	var best versionChoice
	var all []string
	for _, c := range named {
		if c.intent > best.intent && r.mayRead(m, c) {
			best = c
		}
		all = text.AppendDistinct(all, c.version, c.from)
	}
	if best.version != "" && m.former {
		best.from = cmp.Or(best.from, m.phrase.version)
	}
	if count, ok := r.words.countAfter(m); ok {
		all = text.AppendDistinct(all, count.version)
	}
	if best.guessed && best.version != "latest" && m.label() != "" { // "latest" is what no version gives
		best.warnings = []string{fmt.Sprintf("%q was taken to be the version of %s. If it is not, write %[2]s@latest.", r.spelling(best.versionPhrase), m.label())}
	}
	all = slices.DeleteFunc(all, func(v string) bool { return v == "" || v == best.version })
	best.others = all[:min(len(all), maxMentioned)]
	return best
}

// wordsOfVersions returns the words of the versions that belong to m or to another name.
func (r *reader) wordsOfVersions(m *mention, mentions []*mention) map[int]bool {
	taken := map[int]bool{}
	for _, other := range mentions {
		if other.phrase.version != "" && (other.credible() || other == m) {
			for i := other.phrase.first; i <= other.phrase.last; i++ {
				taken[i] = true
			}
		}
	}
	return taken
}

// versionsBeside returns the versions that stand beside m's name wherever it occurs, m's own first.
func (r *reader) versionsBeside(m *mention, mentions []*mention) (named []versionChoice) {
	for i, other := range append([]*mention{m}, mentions...) {
		if i > 0 && (other == m || !m.isSame(other)) {
			continue
		}
		if other.aside != "" {
			named = append(named, versionChoice{versionPhrase: versionPhrase{version: other.aside}})
		}
		if other.phrase.version != "" {
			named = append(named, versionChoice{versionPhrase: other.phrase, intent: r.intentBeside(other)})
		}
	}
	return named
}

// versionBeside returns the version beside m, if the question requests it.
func (r *reader) versionBeside(m *mention) versionPhrase {
	if m.phrase.version == "" {
		return versionPhrase{}
	}
	if c := (versionChoice{versionPhrase: m.phrase, intent: r.intentBeside(m)}); c.intent == mentioned || !r.mayRead(m, c) {
		return versionPhrase{}
	}
	return m.phrase
}

// intentBeside judges the version that stands beside m.
func (r *reader) intentBeside(m *mention) intent {
	found := mentioned
	if !m.former {
		found = r.intentOf(m.phrase, span{m.start(), m.end()})
	}
	switch {
	case !r.hasAt(m):
		return found
	case found == mentioned: // still a request, unless the question makes a firmer one
		return asked
	}
	return pinned
}

// hasAt reports whether m is written as name@version.
func (r *reader) hasAt(m *mention) bool {
	return m.phrase.version != "" && m.phrase.first > m.last && strings.HasPrefix(r.words[m.phrase.first].gap, "@")
}

// mayRead reports whether nothing speaks against c. Some numbers are a version
// as often as they are part of the topic: "loaders v6" and "list objects v2".
// Neither such a guess nor a statement replaces a version that the user has.
func (r *reader) mayRead(m *mention, c versionChoice) bool {
	switch {
	case m.label() == "":
		return true
	case r.words.namesOperation(c.versionPhrase), r.namesEdition(m, c.versionPhrase):
		return false
	case c.intent == stated && r.words.reportsMove(r.words.around(span{c.first, c.last}, r.words.opensClause), span{c.first, c.last}):
		return !r.projectHas(m) // an upgrade is newer than what the session read
	case c.guessed || c.intent == stated:
		return !r.projectHas(m) && !slices.ContainsFunc(r.pinned, m.could)
	}
	return true
}

func (r *reader) projectHas(m *mention) bool {
	return slices.ContainsFunc(m.packages, func(k Known) bool {
		return slices.ContainsFunc(r.Dependencies, k.is) || r.Locked != nil && slices.ContainsFunc(r.Locked(k.Name), k.is)
	})
}

// label is what the user calls m, and empty if only its URL is known.
func (m *mention) label() string {
	switch {
	case len(m.packages) == 0:
		return ""
	case !m.spelled && m.name != "":
		return m.name
	}
	return m.packages[0].Name
}

func (r *reader) spelling(v versionPhrase) string {
	return r.question[r.words[v.first].start:r.words[v.last].end]
}

// countAfter reads the number after a name that was passed over as a count.
func (s sentence) countAfter(m *mention) (versionPhrase, bool) {
	v, ok := s.versionAt(m.last + 1)
	next := s.after(v.last)
	couldBeMajor := len(v.version) <= 2 && v.version != "0"
	return v, ok && m.last >= 0 && s.joined(v.first) && couldBeMajor && s.measures(v) && !unit.has(next)
}

// namesOperation reports whether v ends the name of a service's call: "list objects v2".
func (s sentence) namesOperation(v versionPhrase) bool {
	return v.guessed && v.declared && !strings.Contains(v.version, ".") && operation.has(s.before(v.first-1))
}

// namesEdition reports whether v, away from m's name, is an edition of the
// standard that m implements: "how does v4 work in uuid".
func (r *reader) namesEdition(m *mention, v versionPhrase) bool {
	s := r.words
	if v.first == m.phrase.first && v.version == m.phrase.version || !standard.has(strings.ToLower(path.Base(m.packages[0].Name))+" "+v.version) {
		return false
	}
	return !s.saysInUse(v.first) && !s.saysInstalled(v) && !s.contains(func(word string) bool {
		return oneOf(word, "changed", "changelog", "version", "release") || strings.Contains(word, "grad")
	})
}
