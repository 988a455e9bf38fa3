package search

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/index"
)

// How many passages go on to be ranked, at least.
const (
	recalledPassages = 400
	recalledFiles    = 60
	recalledPerFile  = 40
)

// A candidate is a passage on its way to becoming a hit.
type candidate struct {
	Hit
	match
	// sum is its worth before priors.
	sum, prior float64
	// terms and line, its Focus, are set once it has been read.
	terms map[string]bool
	line  string
}

// A cursor walks the postings of one variant, or of one name's declarations.
type cursor struct {
	runs    []run
	concept int      // or the name's number
	variant *variant // nil for a name
}

// recall scores every document that holds a term of the query and returns the
// most promising passages.
func (s *Searcher) recall(ctx context.Context, r *request) ([]*candidate, error) {
	if err := s.store.loadTerms(r.terms()); err != nil {
		return nil, err
	}
	allowed, err := s.store.under(r.Under)
	if err != nil {
		return nil, err
	}
	scorer := newScorer(r, s.store)
	var plain uint64
	for i, name := range r.names {
		if name.plain {
			plain |= 1 << i
		}
	}
	passages := top{size: max(recalledPassages, 4*r.Limit)}
	files := top{size: max(recalledFiles, r.Limit)}
	for {
		doc, found := scorer.next()
		if found == nil {
			break
		}
		if allowed != nil && !allowed[doc.doc] {
			continue
		}
		prior := r.rolePrior(doc.role)
		worth := func(m match) float64 {
			return prior * (m.text/r.total + m.file/r.fileTotal/2 + float64(min(m.names&^plain, 1)))
		}
		found = slices.DeleteFunc(found, func(m match) bool { return worth(m) <= passages.floor && prior*m.file <= files.floor })
		slices.SortStableFunc(found, func(a, b match) int { return cmp.Compare(worth(b), worth(a)) })
		for i, m := range found[:min(len(found), max(recalledPerFile, r.Limit))] {
			if passages.add(m, worth(m)); i == 0 {
				files.add(m, prior*m.file)
			}
		}
	}
	near, err := s.nearest(ctx, r, allowed)
	if err != nil {
		return nil, err
	}
	return s.candidates(slices.Concat(passages.best(), files.best(), near))
}

// nearest asks the vector channel, if there is one. Its failure only costs the channel.
func (s *Searcher) nearest(ctx context.Context, r *request, allowed map[int64]bool) ([]match, error) {
	if s.vectors == nil || r.intent == Symbol || !r.on(signalVector) {
		return nil, nil
	}
	near, err := s.vectors.nearest(ctx, r.Text, allowed)
	if err != nil && ctx.Err() == nil {
		s.WithoutVectors(err)
	}
	return near, ctx.Err()
}

// candidates looks up what the postings do not say of each match.
func (s *Searcher) candidates(matches []match) ([]*candidate, error) {
	matches = merged(matches)
	ids := make([]int64, len(matches))
	for i, m := range matches {
		ids[i] = m.doc
	}
	if err := s.store.loadDocuments(ids); err != nil {
		return nil, err
	}
	candidates := make([]*candidate, len(matches))
	for i, m := range matches {
		d := s.store.documents[m.doc]
		if m.number >= len(d.passages) {
			return nil, index.ErrDamaged
		}
		candidates[i] = &candidate{
			Hit: Hit{Passage: d.passages[m.number], File: d.path, Role: d.role}, match: m}
	}
	return candidates, nil
}

// merged makes one match of those that several channels gave for one passage.
// A passage that only its vector found gets the score of its file, if known.
func merged(matches []match) []match {
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.doc, b.doc), a.number-b.number, a.vectorRank-b.vectorRank)
	})
	files := map[int64]float64{}
	for _, m := range matches {
		files[m.doc] = max(files[m.doc], m.file)
	}
	var kept []match
	for _, m := range matches {
		if last := len(kept) - 1; last >= 0 && kept[last].doc == m.doc && kept[last].number == m.number {
			kept[last].vectorRank = m.vectorRank
			continue
		}
		m.file = files[m.doc]
		kept = append(kept, m)
	}
	return kept
}

// A match is what the channels say of one passage.
type match struct {
	doc    int64
	number int
	// text and file are the BM25 scores of the passage and of its whole file.
	text, file float64
	// concepts has a bit for each concept that the passage matches, and exact
	// for each that it holds in the query's own word.
	concepts, exact uint64
	// names has a bit for each of the query's names that it declares.
	names uint64
	// vectorRank counts from 1, and is 0 for a passage that is not among the nearest.
	vectorRank int
}

// A scorer computes BM25F one document at a time.
type scorer struct {
	request *request
	cursors []cursor
	// frequency, and the norms of lengths, by their packed bytes.
	frequency, passageNorm, fileNorm [256]float64

	matches []match
	slots   []int     // for each passage of the document, 1 + its place in matches
	current []float64 // for each match, its score for the concept last seen
	k, fk   float64
}

func newScorer(r *request, store *store) *scorer {
	s := &scorer{request: r, k: P("k", 1.2), fk: P("fk", 2)}
	passageLength, fileLength := float64(store.length)/float64(max(store.passages, 1)), float64(store.length)/float64(max(store.docs, 1))
	b, fb, wp, wt, wc := P("b", 0.5), P("fb", 0.5), P("prose", 1.3), P("title", 2.5), P("context", 0.8)
	code, floor := 1.0, P("t.floor", 0.5)
	if r.intent.asks() {
		b, code, floor, s.k, wt, wc = P("q.b", 0.5), P("q.code", 0.45), P("q.floor", 0.6), P("q.k", 1.2), P("q.title", 2.5), P("q.context", 0.8)
	}
	for i := range 256 {
		c, length := counts(i), unpackLength(byte(i))
		s.frequency[i] = code*float64(c.code()) + wp*float64(c.prose()) + wt*float64(c/inTitle) + wc*float64(c/inContext&1)
		s.passageNorm[i] = 1 - b + b*max(length/passageLength, floor)
		s.fileNorm[i] = 1 - fb + fb*length/fileLength
	}
	for i := range r.concepts {
		c := &r.concepts[i]
		c.weigh(store)
		r.total += c.weight * c.variants[0].rarity
		r.fileTotal += c.weight * c.variants[0].fileRarity
		for j := range c.variants {
			if runs := store.runs[c.variants[j].term]; len(runs) > 0 {
				s.cursors = append(s.cursors, cursor{runs, i, &c.variants[j]})
			}
		}
	}
	for i, name := range r.names {
		s.cursors = append(s.cursors, cursor{runs: store.runs[declares(name.Text)], concept: i})
	}
	r.total, r.fileTotal = cmp.Or(r.total, 1), cmp.Or(r.fileTotal, 1)
	return s
}

// weigh gives each variant its rarity. A stand-in is worth no more than the
// word that was asked for, or a rare synonym of a common word would win.
func (c *concept) weigh(store *store) {
	const postingBytes = 3
	rarity := func(found, all int) float64 {
		return math.Log(1 + (float64(max(all-found, 0))+0.5)/(float64(found)+0.5))
	}
	for i := range c.variants {
		v, runs, size := &c.variants[i], store.runs[c.variants[i].term], 0
		for _, r := range runs {
			size += len(r.postings)
		}
		v.rarity, v.fileRarity = rarity(size/postingBytes, store.passages), rarity(len(runs), store.docs)
		v.rarity = min(v.rarity, rarity(int(float64(store.passages)*P("idfcap", 0.002)), store.passages))
		v.fileRarity += P("fmix", 0.3) * v.rarity
		if own := c.variants[0]; v.weight < 1 {
			v.rarity, v.fileRarity = min(v.rarity, own.rarity), min(v.fileRarity, own.fileRarity)
		}
	}
}

// next scores the next document that holds any term. The matches are valid
// until the next call, and nil after the last document.
func (s *scorer) next() (run, []match) {
	doc := run{doc: math.MaxInt64}
	for i := range s.cursors {
		if runs := s.cursors[i].runs; len(runs) > 0 && runs[0].doc < doc.doc {
			doc = runs[0]
		}
	}
	if doc.doc == math.MaxInt64 {
		return doc, nil
	}
	s.matches, s.current = s.matches[:0], s.current[:0]
	var byConcept [maxConcepts]float64
	for i := range s.cursors {
		if c := &s.cursors[i]; len(c.runs) > 0 && c.runs[0].doc == doc.doc {
			byConcept[c.concept] = max(byConcept[c.concept], s.score(c))
			c.runs = c.runs[1:]
		}
	}
	file := 0.0
	for _, score := range byConcept[:len(s.request.concepts)] {
		file += score
	}
	for i := range s.matches {
		s.matches[i].doc, s.matches[i].file = doc.doc, file
		s.slots[s.matches[i].number] = 0
	}
	return doc, s.matches
}

// score adds the cursor's run to its passages, and returns its score for the whole file.
func (s *scorer) score(c *cursor) float64 {
	bit := uint64(1) << c.concept
	if c.variant == nil {
		for p := range c.runs[0].each {
			s.matches[s.slot(p.passage)].names |= bit
		}
		return 0
	}
	weight, total := s.request.concepts[c.concept].weight*c.variant.weight, 0.0
	for p := range c.runs[0].each {
		i, frequency := s.slot(p.passage), s.frequency[p.counts]
		m := &s.matches[i]
		if m.concepts&bit == 0 {
			m.concepts, s.current[i] = m.concepts|bit, 0
		}
		if c.variant.weight == 1 {
			m.exact |= bit
		}
		if score := weight * c.variant.rarity * frequency / (frequency + s.k*s.passageNorm[p.length]); score > s.current[i] {
			m.text, s.current[i] = m.text+score-s.current[i], score
		}
		total += frequency
	}
	return weight * c.variant.fileRarity * total / (total + s.fk*s.fileNorm[c.runs[0].length])
}

func (s *scorer) slot(passage int) int {
	if passage >= len(s.slots) {
		s.slots = append(s.slots, make([]int, passage+1)...)
	}
	if s.slots[passage] == 0 {
		s.matches, s.current = append(s.matches, match{number: passage}), append(s.current, 0)
		s.slots[passage] = len(s.matches)
	}
	return s.slots[passage] - 1
}

// top keeps the worthiest matches that it is given.
type top struct {
	size  int
	floor float64 // what a match must beat to be kept
	kept  []worthy
}

type worthy struct {
	match
	worth float64
}

func (t *top) add(m match, worth float64) {
	if worth <= t.floor {
		return
	}
	if t.kept = append(t.kept, worthy{m, worth}); len(t.kept) >= 2*t.size {
		t.trim()
		t.floor = t.kept[t.size-1].worth
	}
}

func (t *top) trim() {
	slices.SortFunc(t.kept, func(a, b worthy) int {
		return cmp.Or(cmp.Compare(b.worth, a.worth), cmp.Compare(a.doc, b.doc), a.number-b.number)
	})
	t.kept = t.kept[:min(len(t.kept), t.size)]
}

func (t *top) best() []match {
	t.trim()
	matches := make([]match, len(t.kept))
	for i, w := range t.kept {
		matches[i] = w.match
	}
	return matches
}

// coverage returns the share of the query that a set of concepts makes up, and their words.
func (r *request) coverage(c *candidate) (float64, []string) {
	var held []concept
	share := 0.0
	for set := c.concepts; set != 0; set &= set - 1 {
		i := bits.TrailingZeros64(set)
		worth := r.concepts[i].worth() / r.total
		if c.exact&(1<<i) == 0 {
			worth /= 2
		} else if r.concepts[i].weight == 1 {
			held = append(held, r.concepts[i])
		}
		share += worth
	}
	slices.SortStableFunc(held, func(a, b concept) int { return cmp.Compare(b.worth(), a.worth()) })
	matched := make([]string, len(held))
	for i, concept := range held {
		matched[i] = strings.Clone(concept.word)
	}
	return share, matched
}

// covered is the share of the query that a passage matches at all.
func (r *request) covered(c *candidate) float64 {
	share := 0.0
	for set := c.concepts; set != 0; set &= set - 1 {
		i := bits.TrailingZeros64(set)
		if c.exact&(1<<i) == 0 {
			share += r.concepts[i].worth() / 2
		} else {
			share += r.concepts[i].worth()
		}
	}
	return share / r.total
}

func (c concept) worth() float64 { return c.weight * c.variants[0].rarity }
