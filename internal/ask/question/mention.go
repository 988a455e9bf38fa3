package question

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

// mention is a run of words that could name a package.
type mention struct {
	first, last int
	name        string  // as written, in lower case
	packages    []Known // what it could be, the likeliest first
	url         string
	phrase      versionPhrase
	aside       string               // a version in its submodule's name or in pasted output, which requests nothing
	ecosystem   searchdocs.Ecosystem // what the words right beside it say

	unknown   bool // neither the user's nor in the catalog
	spelled   bool // written in a form that only a package has, such as @scope/name
	qualifies bool // the first part of a longer word: tokio::spawn, next/image
	dotted    bool // and a dot follows it there: requests.get
	marked    bool // called a package: "the debug package", "npm debug"
	former    bool // what the user is leaving or comparing with
	outright  bool // the user named the package apart from the question
	typos     []Known

	credit int // the evidence that it names a package
}

func (m *mention) could(k Known) bool { return slices.ContainsFunc(m.packages, k.is) }

// start and end bound the mention together with its version.
func (m *mention) start() int {
	if m.phrase.version != "" {
		return min(m.first, m.phrase.first)
	}
	return m.first
}

func (m *mention) end() int { return max(m.last, m.phrase.last) }

// longestName bounds the words of a name such as "vercel ai sdk".
const longestName = 4

var (
	gluedPattern     = text.Pattern(`^(.*[a-z])(?:[-/:]v?|v)?(\d{1,2}(?:\.[\dx]+)*)$`)
	submodulePattern = text.Pattern(`^(.*?[a-z0-9])(?:[./_]|::)v(\d{1,2})(?:[./:-][a-z].*)?$`)
	namePattern      = text.Pattern(`^[a-z][a-z0-9._-]*[a-z0-9]$`)
)

// mentions finds and weighs everything that could name a package.
func (r *reader) mentions() []*mention {
	var found []*mention
	for i := 0; i < len(r.words)-1; i++ {
		m := r.mentionAt(i)
		if m == nil {
			continue
		}
		r.mark(m)
		if len(found) == 0 || !r.isTopicOf(found, m) {
			r.attachVersion(m)
		}
		r.weigh(m)
		found, i = append(found, m), m.last
		if m.credible() {
			i = m.end()
		}
	}
	return found
}

func (r *reader) mentionAt(i int) *mention {
	w := r.words[i]
	if m := r.spelledAt(i); m != nil {
		return m
	}
	if m := r.phraseAt(i); m != nil || grammar.has(w.lower) {
		return m
	}
	m := &mention{first: i, last: i, name: w.lower}
	if r.readGlued(m) || r.readQualified(m) {
		return m
	}
	if !namePattern().MatchString(w.lower) || versionPattern().MatchString(w.lower) || kind.has(w.lower) {
		return nil
	}
	m.unknown, m.packages = true, []Known{{Name: w.text}}
	return m
}

// phraseAt matches the longest known name that starts at word i.
func (r *reader) phraseAt(i int) *mention {
	var found *mention
	name := ""
	for last := i; last < i+longestName; last++ {
		word := r.words.at(last).lower
		if grammar.has(word) || last > i && (!r.words.joined(last) || r.words[last-1].possessive || r.words[last].text[0] <= '9') {
			break
		}
		if name = strings.TrimSpace(name + " " + word); prose.has(name) {
			continue
		}
		if packages := r.called(name); len(packages) > 0 {
			found = &mention{first: i, last: last, name: name, packages: packages}
		}
	}
	return found
}

// readGlued reads a name and a version in one word: vue3, pydantic-v2. After a dot,
// a slash or an underscore the number names a submodule, as in pydantic.v1 and
// zod/v4. Only in Go is that the major version: chi/v5.
func (r *reader) readGlued(m *mention) bool {
	if parts := submodulePattern().FindStringSubmatch(m.name); parts != nil {
		packages := r.called(parts[1])
		modules := slices.DeleteFunc(slices.Clone(packages), func(k Known) bool {
			return k.major() == ""
		})
		switch {
		case len(modules) > 0 && (len(modules) == len(packages) || !slices.ContainsFunc(packages, r.owns) || slices.ContainsFunc(modules, r.owns)):
			m.name, m.packages, m.phrase = parts[1], modules, versionPhrase{version: parts[2], first: m.first, last: m.last}
		case len(packages) > 0:
			m.name, m.packages, m.aside, m.qualifies = parts[1], packages, parts[2], true
		}
		return len(packages) > 0
	}
	parts := gluedPattern().FindStringSubmatch(m.name)
	if parts == nil {
		return false
	}
	for _, name := range []string{parts[1], strings.TrimSuffix(parts[1], "v")} {
		// Not http2, uuid4 or base32, which are things of their own.
		if packages := r.called(name); len(packages) > 0 && len(name) > 2 && (!isOrdinary(name) || likelyName.has(name)) {
			m.name, m.packages, m.phrase = name, packages, versionPhrase{version: parts[2], first: m.first, last: m.last}
			return true
		}
	}
	return false
}

// readQualified reads the package from a word that goes on into it.
func (r *reader) readQualified(m *mention) bool {
	const deepest = 8
	word := m.name
	var ends []int
	for i := 1; i < len(word) && len(ends) < deepest; i++ {
		if strings.IndexByte("./:", word[i]) >= 0 {
			ends = append(ends, i)
		}
	}
	for _, end := range slices.Backward(ends) {
		name := strings.TrimSuffix(word[:end], ":")
		if packages := r.called(name); len(packages) > 0 {
			m.name, m.packages = name, packages
			m.qualifies, m.marked = true, oneOf(word[end:], ".js", ".py", ".rs")
			m.dotted = word[end] == '.' && !m.marked
			return true
		}
	}
	return false
}

// mark notes the words beside a mention that call it a package, and of what ecosystem.
func (r *reader) mark(m *mention) {
	s := r.words
	before, after := s.before(m.first), s.after(m.last)
	if w, ok := s.versionAfter(m.last); ok && w.first == m.last+1 {
		after = s.after(w.last) // "the base64 0.22 crate"
	}
	switch {
	case s[m.first].pasted:
	case oneOf(before, "install", "add", "i", "get") && s.joined(m.first-1) && s.ecosystemAt(m.first-2) != "":
		m.marked, m.ecosystem = true, s.ecosystemAt(m.first-2)
	case before == "to" && s.before(m.first-1) == "back" && oneOf(s.before(m.first-2), "", "going", "now", "ok", "and"):
		m.marked = s.endsPhrase(m.last) && slices.ContainsFunc(m.packages, r.owns)
	case registry.has(before):
		m.marked, m.ecosystem = true, ecosystemOf(before)
	case kind.has(after) && (!m.unknown || !oneOf(after, "sdk", "orm", "module", "framework", "dependency") || before == "the"):
		m.marked, m.ecosystem = true, ecosystemOf(after)
	case (ecosystemOf(after) != "" || oneOf(after, "middleware", "client", "plugin")) && kind.has(s.after(m.last+1)): // "the debug npm package"
		m.marked, m.ecosystem = true, ecosystemOf(after)
	case kind.has(before) && s.joined(m.first-1) && s.ecosystemAt(m.first-2) != "" && s.endsPhrase(m.last): // "npm package debug"
		m.marked, m.ecosystem = true, s.ecosystemAt(m.first-2)
	case kind.has(before) && s.endsPhrase(m.last), oneOf(before, "called", "named") && kind.has(s.before(m.first-1)):
		m.marked = true
	}
	if m.ecosystem == "" && s.joined(m.first) {
		m.ecosystem = s.ecosystemAt(m.first - 1) // "python requests"
	}
}

// wholeName returns the mention that is all of the text, with its version, or nil.
func (r *reader) wholeName() *mention {
	m := r.mentionAt(0)
	switch text := r.words[0].text; {
	case m != nil && !m.qualifies:
	case strings.Contains(text, "://"):
		m = &mention{url: text}
	case strings.Count(text, "/") == 1:
		m = &mention{url: "https://github.com/" + text}
	default:
		m = &mention{name: strings.ToLower(text), packages: []Known{{Name: text}}, unknown: true}
	}
	m.marked = true
	r.attachVersion(m)
	if m.end() != len(r.words)-2 {
		return nil
	}
	return m
}
