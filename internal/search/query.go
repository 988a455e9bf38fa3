package search

import (
	"slices"
	"strings"
	"unicode"
)

// maxConcepts bounds the work for a long query, such as a pasted stack trace.
const maxConcepts = 64

// A concept is one thing that a query asks about. A passage scores for it once,
// by the best of its variants.
type concept struct {
	word     string
	weight   float64
	variants []variant // the first is the word itself
}

type variant struct {
	term   string
	weight float64
	// rarity is the inverse document frequency among passages, and fileRarity among files.
	rarity, fileRarity float64
}

// Name is a word of a query that may be the name of a declaration.
type Name struct {
	Text string
	// Qualifier is the word before it, as in Qualifier.Text.
	Qualifier string
	// Certain says that it is written as only code is: inMixedCase, with_underscores,
	// called() or in backquotes.
	Certain bool
	// Share is how much of the query it makes up, from 0 to 1.
	Share float64
	// plain says that it is written as any other word.
	plain bool
}

// properNouns look like identifiers, but are how people write these names in prose.
const properNouns = "TypeScript JavaScript CommonJS NodeJS GitHub GitLab macOS MacOS iOS PowerShell PostgreSQL MySQL SQLite MongoDB " +
	"DynamoDB GraphQL OpenAPI OAuth OAuth2 OpenAI OpenSSL OpenTelemetry WebSocket WebSockets WebAssembly gRPC IPv4 IPv6 PyPI NuGet"

// A request is a query, understood.
type request struct {
	Query
	vector   vector // of its text, once the vector channel has needed it
	intent   Intent
	words    []string // every word, in lower case
	names    []Name
	literals []string
	concepts []concept
	// total and fileTotal are the weights of all the concepts, by rarity.
	total, fileTotal float64
	priors           [Data + 1]float64
	// quotesMessage is set once a message of the source is found in the query.
	quotesMessage bool
	stems         *stemmer
	byTerm        map[string][]use
}

func understand(q Query, intent Intent) *request {
	r := &request{Query: q, intent: intent}
	text := withoutFrames(q.Text)
	previous, previousEnd := "", 0
	for at, word := range words(text) {
		lower := strings.ToLower(word)
		gap := text[previousEnd:at]
		name, isName := r.nameAt(text, at, word, previous, gap)
		weight := 1.0
		if strings.EqualFold(word, q.Ignore) {
			isName, weight = false, 0
		} else if !isName {
			name, weight = Name{Text: word, plain: true}, r.weightOf(lower, gap)
			isName = r.intent.asks() && weight == 1 && !isFunctionWord(lower)
		}
		if isName && !slices.Contains(r.names, name) && len(r.names) < maxConcepts {
			r.names = append(r.names, name)
		}
		r.addWord(word, weight)
		if previous != "" && (gap == " " || gap == "-") {
			r.addPair(strings.ToLower(previous), lower)
		}
		r.words = append(r.words, lower)
		previous, previousEnd = word, at+len(word)
	}
	r.priors, r.literals = r.rolePriors(), literalsOf(text)
	if len(r.concepts) == 0 { // filler is all there is
		for _, word := range r.words {
			if !strings.EqualFold(word, q.Ignore) {
				r.addWord(word, 1)
			}
		}
	}
	r.stems = stemmerFor(r.terms())
	return r
}

// weightOf says how much a word that is no name tells of the query's subject.
func (r *request) weightOf(word, before string) float64 {
	const ownValue = 0.3
	if weight, weak := filler()[word]; weak && (weight != technical || r.intent.asks()) {
		return weight
	}
	inPath, small := strings.HasSuffix(before, "/") || strings.HasSuffix(before, "/{"), len(word) < 3 && unicode.IsDigit(rune(word[0]))
	if r.intent.asks() && (inPath || small) {
		return ownValue // from the asker's own URL or numbers
	}
	return 1
}

// literalsOf returns what a query spells out that words cannot carry: a flag, a
// range, a format, or a phrase in quotes.
func literalsOf(query string) []string {
	const shortest, most = 3, 8
	var literals []string
	for i, quoted := range strings.Split(strings.ReplaceAll(query, "`", `"`), `"`) {
		if i%2 == 1 && len(quoted) >= shortest && strings.IndexFunc(quoted, func(r rune) bool { return !isWordRune(r) }) >= 0 {
			literals = append(literals, quoted)
			continue
		}
		for token := range strings.FieldsSeq(quoted) {
			token = strings.TrimRight(strings.TrimLeft(token, "('"), "?!,.;:)('")
			isProse := strings.IndexFunc(token, func(r rune) bool { return !isWordRune(r) && r != '\'' && r != '-' }) < 0 && !strings.HasPrefix(token, "-")
			if len(token) >= shortest && !isProse && token[0] != '/' {
				literals = append(literals, token)
			}
		}
	}
	return literals[:min(len(literals), most)]
}

func (r *request) nameAt(text string, at int, word, previous, gap string) (Name, bool) {
	if unicode.IsDigit(rune(word[0])) || len(word) > maxWordBytes {
		return Name{}, false
	}
	name, after := Name{Text: word}, text[at+len(word):]
	if among(gap, ". :: # ->") {
		name.Qualifier = previous
	}
	qualifies := len(after) > 1 && after[0] == '.' && isWordRune(rune(after[1])) || strings.HasPrefix(after, "::")
	name.Certain = len(split(word)) > 1 && (strings.Contains(word, "_") || word != strings.ToLower(word)) && !among(word, properNouns) ||
		strings.HasPrefix(after, "(") || strings.Count(text[:at], "`")%2 == 1
	capital := at > 0 && unicode.IsUpper(rune(word[0])) && word != strings.ToUpper(word) && !strings.ContainsAny(gap, ".?!:\n")
	return name, r.intent == Symbol || name.Certain || len(word) > 1 && (capital || name.Qualifier != "" || qualifies)
}

func (r *request) addWord(word string, weight float64) {
	const partWeight = 0.4 // of an identifier's words, beside the whole
	parts := split(word)
	if weight == 0 || len(parts) == 0 || len(word) > maxWordBytes {
		return
	}
	if len(parts) > 1 {
		r.add(word, strings.Join(parts, ""), weight)
		weight *= partWeight
	}
	for _, part := range parts {
		if !isFunctionWord(part) {
			r.add(part, part, weight)
		}
	}
}

func (r *request) add(word, lower string, weight float64) {
	term := stem(lower)
	if i := slices.IndexFunc(r.concepts, func(c concept) bool { return c.variants[0].term == term }); i >= 0 {
		r.concepts[i].weight = max(r.concepts[i].weight, weight)
		return
	}
	c := concept{word, weight, []variant{{term: term, weight: 1}}}
	if weight == 1 && r.expands() {
		c.include(related(lower))
	}
	if len(r.concepts) < maxConcepts {
		r.concepts = append(r.concepts, c)
	}
}

// addPair lets two neighbouring words match the one word that code makes of
// them ("time out", timeout), or a phrase of the thesaurus.
func (r *request) addPair(first, second string) {
	if isFunctionWord(first) && len(first) < 2 || len(r.concepts) >= maxConcepts {
		return
	}
	if r.on(signalCompounds) {
		joined := []variant{{term: stem(first + second), weight: 1}}
		for i := range r.concepts {
			if c := &r.concepts[i]; c.word == first || c.word == second {
				c.include(joined)
			}
		}
	}
	if variants := related(first + "-" + second); len(variants) > 0 && r.expands() {
		c := concept{first + " " + second, 1, []variant{{term: stem(first + second), weight: 1}}}
		c.include(variants)
		r.concepts = append(r.concepts, c)
	}
}

func (r *request) expands() bool {
	return r.on(signalThesaurus) && r.intent != Symbol && r.intent != PastedError
}

func (c *concept) include(variants []variant) {
	for _, v := range variants {
		if i := slices.IndexFunc(c.variants, func(have variant) bool { return have.term == v.term }); i >= 0 {
			c.variants[i].weight = max(c.variants[i].weight, v.weight)
		} else {
			c.variants = append(c.variants, v)
		}
	}
}

func (r *request) terms() []string {
	var terms []string
	for _, c := range r.concepts {
		for _, v := range c.variants {
			terms = append(terms, v.term)
		}
	}
	for _, name := range r.names {
		terms = append(terms, declares(name.Text))
	}
	return terms
}
