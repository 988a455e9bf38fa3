package question

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
)

var (
	//go:embed lexicon.txt
	lexiconText string
	// ordinaryText lists everyday and programming words, in their plain forms.
	//go:embed ordinary.txt
	ordinaryText string

	lexicon = sync.OnceValue(loadLexicon)
)

// class names a section of lexicon.txt, which says what each means.
type class string

const (
	grammar       class = "grammar"
	determiner    class = "determiner"
	subject       class = "subject"
	place         class = "place"
	means         class = "means"
	clause        class = "clause"
	kind          class = "kind"
	registry      class = "registry"
	host          class = "host"
	technology    class = "technology"
	server        class = "server"
	likelyName    class = "likelyName"
	commonOpener  class = "commonOpener"
	idiom         class = "idiom"
	prose         class = "prose"
	standard      class = "standard"
	method        class = "method"
	unit          class = "unit"
	counted       class = "counted"
	resource      class = "resource"
	quantity      class = "quantity"
	operation     class = "operation"
	valued        class = "valued"
	versioned     class = "versioned"
	edition       class = "edition"
	recent        class = "recent"
	change        class = "change"
	move          class = "move"
	setting       class = "setting"
	construct     class = "construct"
	paired        class = "paired"
	interrogative class = "interrogative"
	auxiliary     class = "auxiliary"
	conjunction   class = "conjunction"
	request       class = "request"
	pastTense     class = "pastTense"
	formerly      class = "formerly"
	present       class = "present"
	everyday      class = "everyday" // ordinary.txt
)

type member struct {
	class class
	word  string
}

func loadLexicon() map[member]bool {
	members := make(map[member]bool, 4096)
	for word := range strings.FieldsSeq(ordinaryText) {
		members[member{everyday, word}] = true
	}
	var current class
	for line := range strings.Lines(lexiconText) {
		switch line[0] {
		case '#':
		case '[':
			current = class(strings.Trim(line, "[]\r\n"))
		default:
			for word := range strings.FieldsSeq(line) {
				members[member{current, strings.ReplaceAll(word, "+", " ")}] = true
			}
		}
	}
	return members
}

func (c class) has(word string) bool { return lexicon()[member{c, word}] }

func oneOf(word string, words ...string) bool { return slices.Contains(words, word) }

// isOrdinary reports whether a lower-case word or compound could be there
// without naming anything: every part of it is a word of English or of programming.
func isOrdinary(word string) bool {
	if technology.has(word) || ecosystemOf(word) != "" {
		return true
	}
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' }) {
		if len(part) > 1 && !isWord(part) {
			return false
		}
	}
	return true
}

func isWord(word string) bool {
	if grammar.has(word) || likelyName.has(word) || technology.has(word) || everyday.has(word) {
		return true
	}
	for _, ending := range []string{"s", "es", "ies", "ed", "ied", "ing", "est", "able"} {
		stem, ok := strings.CutSuffix(word, ending)
		if !ok || len(stem) < 3 {
			continue
		}
		doubled := stem[len(stem)-1] == stem[len(stem)-2]
		if everyday.has(stem) || likelyName.has(stem) || ending[0] != 's' && everyday.has(stem+"e") ||
			ending[0] == 'i' && everyday.has(stem+"y") || doubled && everyday.has(stem[:len(stem)-1]) {
			return true
		}
	}
	return false
}
