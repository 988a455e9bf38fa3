package question

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/base/text"
)

// version is a version that a question names, and the words that do.
type versionPhrase struct {
	version     string
	from        string // the other end, if it is written as a move or a comparison
	first, last int
	// declared is true if its form says that it is a version: v4, version 4, ^4, @4.
	declared bool
	// guessed is true if its words may as well be part of the topic.
	guessed bool
	// stray is true if nothing around it shows that it is requested.
	stray bool
}

var (
	versionPattern = sync.OnceValue(func() *regexp.Regexp {
		const stage = `(?:alpha|beta|rc|pre|preview|dev|post|next|canary|snapshot|final|release|ga|jre|android|incompatible)`
		return regexp.MustCompile(`^(?:v\.?)?(?:\d+\.\d+\.\d+[-+][\w.+-]+|\d+(?:\.(?:\d+|x|\*)){0,3}(?:[-.]?` + stage + `[\w.-]*)?|\d+(?:\.\d+)+[-.]?[abm]\d+)$`)
	})
	operatorPattern = text.Pattern(`(?:[<>=!~]=|[<>^~])\s*$`)
	// signPattern ends the gap before an amount, a negative number or a part of a path.
	signPattern   = text.Pattern(`(?:[$/\\]|[\s=:(\[,<>][-+])$`)
	commitPattern = text.Pattern(`^[0-9a-f]{7,40}$`)
)

func numberWord(word string) (string, bool) {
	n := slices.Index(strings.Fields("zero one two three four five six seven eight nine ten eleven twelve "+
		"thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"), word)
	return strconv.Itoa(n), n >= 0
}

func major(version string) string {
	digits, _, _ := strings.Cut(strings.TrimLeft(version, "^~=v"), ".")
	return digits
}

// versionAt reads what could be a version at word i: "4.38", "v4", "version four", ">=2,<3".
func (s sentence) versionAt(i int) (versionPhrase, bool) {
	found := versionPhrase{first: i, last: i}
	if oneOf(s.at(i).lower, "version", "ver", "v", "release", "major") && strings.Trim(s.at(i+1).gap, ` .:="'<>^~`) == "" {
		found.last, found.declared = i+1, true
		if number, ok := numberWord(s.at(i + 1).lower); ok {
			found.version = number
			return found, true
		}
	}
	w := s.at(found.last)
	if !versionPattern().MatchString(w.lower) || signPattern().MatchString(w.gap) || strings.HasPrefix(s.at(found.last+1).gap, "%") {
		return versionPhrase{}, false
	}
	operator := s.operatorAt(found.last)
	found.declared = found.declared || operator != "" || w.lower[0] == 'v' || strings.HasSuffix(w.lower, ".x")
	found.version = strings.TrimPrefix(operator, "==") + strings.TrimLeft(w.text, "vV.")
	for operator != "" && s.operatorAt(found.last+1) != "" && versionPattern().MatchString(s.at(found.last+1).lower) {
		found.last++
		found.version += s[found.last].gap + s[found.last].text
	}
	return found, true
}

// operatorAt returns the range operator before word i. The ends of arrows and tags are none.
func (s sentence) operatorAt(i int) string {
	gap := s.at(i).gap
	if strings.Contains(gap, "->") || strings.Contains(gap, "=>") || gap == ">" && strings.HasSuffix(s.at(i-1).gap, "<") {
		return ""
	}
	return strings.TrimSpace(operatorPattern().FindString(gap))
}

// measures reports whether a number that is not declared a version is a
// quantity, a status code, a port or an address.
func (s sentence) measures(w versionPhrase) bool {
	next := s.after(w.last)
	whole, err := strconv.Atoi(w.version)
	switch {
	case w.declared || strings.Count(w.version, ".") == 2:
		return false
	case err != nil:
		address := strings.Count(w.version, ".") == 3 && oneOf(major(w.version), "0", "127", "172", "192")
		return address || unit.has(next) && !oneOf(next, "time", "row", "rows", "columns", "retries", "decimal", "bytes")
	default:
		return whole == 0 || whole >= 100 || unit.has(next) || resource.has(next) || whole < 5 && counted.has(next) || whole == 2 && paired.has(next)
	}
}

// extend reads on from "4" to "4 to 5", "4 -> 5", "4 vs 5" or "5 from 4". The
// name, which may be repeated before the second version, is skipped.
func (s sentence) extend(w versionPhrase, name string) versionPhrase {
	i, link := w.last+1, s.after(w.last)
	arrow := oneOf(strings.TrimSpace(s.at(i).gap), "->", "=>", "→")
	if !arrow {
		i++
	}
	if name != "" && s.at(i).lower == name {
		i++
	}
	other, ok := s.versionAt(i)
	if !ok || s.measures(other) || !arrow && !oneOf(link, "to", "vs", "versus", "and", "from", "not") {
		return w
	}
	if w.last = other.last; link == "from" {
		w.from = other.version
	} else if link != "not" {
		w.from, w.version = w.version, other.version
	}
	return w
}

// versionAfter reads the version that follows the name ending at word last.
func (s sentence) versionAfter(last int) (versionPhrase, bool) {
	i := s.skipFiller(last + 1)
	gap := strings.Trim(s.at(i).gap, " \t")
	if strings.HasPrefix(gap, "@") && s.at(i).text != "" && !versionPattern().MatchString(s.at(i).lower) {
		return versionPhrase{version: s[i].text, first: i, last: i, declared: true}, true // a dist-tag, branch or commit
	}
	found, ok := s.versionAt(i)
	if !ok {
		return s.namedVersionAfter(i)
	}
	// In a manifest the version is quoted: "zod": "3.1", serde = "1".
	assigned := strings.ContainsAny(gap, "@=") || strings.Contains(gap, ":") && strings.ContainsAny(gap, `"'`)
	found.declared = found.declared || assigned
	apart := strings.ContainsAny(gap, ",:;.?!-–—\n") && !assigned
	switch {
	case s.measures(found), s.at(i).gap == "(":
		return versionPhrase{}, false
	case apart && (!found.declared && strings.Count(found.version, ".") < 2 || versioned.has(s.after(found.last))):
		return versionPhrase{}, false
	}
	found.guessed = !found.declared && !strings.Contains(found.version, ".") && s.mayCount(found.last)
	return s.extend(found, s.at(last).lower), true
}

// mayCount reports whether the number at word i may say how many there are of the
// next: "3 routers", "2 gears on the same axle".
func (s sentence) mayCount(i int) bool {
	noun, rest := s.after(i), s.after(i+2)
	if rest == "the" {
		rest = s.after(i + 3)
	}
	together := s.after(i+1) == "together" || oneOf(rest, "same", "one", "once", "single")
	return counted.has(noun) || paired.has(noun) && s[i].lower == "3" || strings.HasSuffix(noun, "s") && !grammar.has(noun) && together
}

// versionMovedTo reads where the name from word first to last was taken: "bumped mongoose to 8".
func (s sentence) versionMovedTo(first, last int) (versionPhrase, bool) {
	found, ok := s.versionAt(last + 2)
	moved := move.has(s.before(first)) || oneOf(s.before(first), "update", "pin", "pinned", "moved")
	isCount := !found.declared && !strings.Contains(found.version, ".") && !s.endsPhrase(found.last)
	return found, ok && moved && s.after(last) == "to" && !isCount && !s.measures(found)
}

// skipFiller passes what may stand between a name and its version: extras in
// brackets, a word such as "crate", or the tags of a pom.
func (s sentence) skipFiller(i int) int {
	if s.at(i).gap == "[" {
		for n := i + 1; n < i+6; n++ {
			if strings.HasPrefix(s.at(n).gap, "]") {
				return n
			}
		}
	}
	if s.joined(i) && (kind.has(s.at(i).lower) || oneOf(s.at(i).lower, "js", "core")) || s.at(i).lower == "artifactid" {
		return i + 1
	}
	return i
}

// namedVersionAfter reads "latest", "five" and "main branch" at word i, after a name.
func (s sentence) namedVersionAfter(i int) (versionPhrase, bool) {
	word, next := s.at(i).lower, s.after(i)
	number, isNumber := numberWord(word)
	switch {
	case !s.joined(i) && s.at(i).gap != " (":
		return versionPhrase{}, false
	case oneOf(word, "latest", "newest", "canary"):
		found := versionPhrase{version: strings.Replace(word, "newest", "latest", 1), first: i, last: i}
		if oneOf(next, "version", "release", "stable") {
			found.last++
		} else {
			found.guessed = !s.endsPhrase(i)
		}
		isCall := strings.HasPrefix(s.at(i+1).gap, "(")
		return found, !recent.has(next) && !isCall && (!found.guessed || !versionPattern().MatchString(next))
	case isNumber && !oneOf(word, "zero", "one") && (next == "" || !oneOf(word, "two", "three") && !unit.has(next) && !counted.has(next) && !resource.has(next)):
		return versionPhrase{version: number, first: i, last: i}, true
	case oneOf(word, "main", "master") && next == "branch":
		return versionPhrase{version: word, first: i, last: i + 1}, true
	}
	return versionPhrase{}, false
}

// versionBefore reads the version that leads up to the name at word first: "latest
// vite", "version 4 of the zod package", "the main branch of".
func (s sentence) versionBefore(first int) (versionPhrase, bool) {
	i := first
	if s.before(i) == "the" {
		i--
	}
	if oneOf(s.before(first), "latest", "newest") {
		return versionPhrase{version: "latest", first: first - 1, last: first - 1}, true
	}
	if found, ok := s.versionAt(0); ok && first == 1 && s.joined(first) && strings.Contains(found.version, ".") {
		found.guessed = !found.declared && strings.Count(found.version, ".") == 1
		return found, true // "4.26 fastify hooks"
	}
	if s.before(i) != "of" {
		return versionPhrase{}, false
	}
	i -= 2
	noun := s.at(i).lower
	switch {
	case oneOf(noun, "version", "release") && oneOf(s.before(i), "latest", "newest", "stable"):
		return versionPhrase{version: "latest", first: i - 1, last: i + 1}, true
	case noun == "branch" && s.joined(i) && !grammar.has(s.before(i)):
		return versionPhrase{version: s[i-1].text, first: i - 1, last: i + 1}, true
	}
	for _, start := range []int{i - 1, i} {
		if found, ok := s.versionAt(start); ok && found.last >= i && (found.declared || strings.Contains(found.version, ".")) {
			return found, true
		}
	}
	return versionPhrase{}, false
}
