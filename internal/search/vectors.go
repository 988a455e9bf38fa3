package search

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/index"
	"github.com/searchdocs/searchdocs/internal/text"
)

const (
	// embedBatch is how many passages are embedded and saved at once. A build
	// that is cut short keeps the batches before.
	embedBatch = 64
	// embeddedBytes is more than small models read of one text.
	embeddedBytes = 2000
	// maxEmbedded bounds the passages of one source, whose vectors stay in memory.
	maxEmbedded = 200_000
	// nearestPassages is how many passages the vector channel ranks.
	nearestPassages = 50
)

// Vectors are the embeddings of one state of one source by one model. They are
// safe for concurrent use.
type Vectors struct {
	embedder Embedder
	entries  []embedded
}

// embedded is one text, and the passages that hold it.
type embedded struct {
	vector vector
	places []match
}

// Embed returns the vectors of the source's passages, embedding those that the
// cache lacks. The cache is by model and content, so copies, other versions and
// unchanged files cost nothing. progress counts passages.
func (s *Searcher) Embed(ctx context.Context, embedder Embedder, cache *index.BlobCache, progress func(done, total int)) (*Vectors, error) {
	model, err := identify(ctx, embedder, cache)
	if err != nil {
		return nil, err
	}
	keys, places, err := s.embeddable()
	if err != nil {
		return nil, err
	}
	known, err := cache.Get(ctx, model, keys)
	if err != nil {
		return nil, err
	}
	missing := slices.DeleteFunc(slices.Clone(keys), func(key int64) bool { return known[key] != nil })
	done := 0
	for batch := range slices.Chunk(missing, embedBatch) {
		fresh, err := s.embedPassages(ctx, embedder, batch, places)
		if err == nil {
			err = cache.Put(ctx, model, fresh)
		}
		if err != nil {
			return nil, err
		}
		maps.Copy(known, fresh)
		done += len(batch)
		progress(done, len(missing))
	}
	v := &Vectors{embedder: embedder}
	for _, key := range keys {
		if data := known[key]; data != nil {
			v.entries = append(v.entries, embedded{decodeVector(data), places[key]})
		}
	}
	return v, nil
}

// embeddable lists the different texts worth embedding, and where each stands.
func (s *Searcher) embeddable() ([]int64, map[int64][]match, error) {
	ids, err := s.store.ids(`role <= ?`, Example)
	if err == nil {
		err = s.store.loadDocuments(ids)
	}
	if err != nil {
		return nil, nil, err
	}
	var keys []int64
	places := map[int64][]match{}
	for _, id := range ids {
		for number, p := range s.store.documents[id].passages {
			if p.Marks.Has(Imports | Testing) {
				continue
			}
			key := int64(p.print ^ fingerprint([]string{p.Symbol}))
			if places[key] == nil {
				keys = append(keys, key)
			}
			places[key] = append(places[key], match{doc: id, number: number})
		}
	}
	if len(keys) > maxEmbedded {
		return nil, nil, fmt.Errorf("the source has %d passages, over the limit of %d", len(keys), maxEmbedded)
	}
	return keys, places, nil
}

func (s *Searcher) embedPassages(ctx context.Context, embedder Embedder, keys []int64, places map[int64][]match) (map[int64][]byte, error) {
	defer clear(s.lines) // or the whole source would end up in memory
	var texts []string
	var read []int64
	for _, key := range keys {
		d := s.store.documents[places[key][0].doc]
		p := d.passages[places[key][0].number]
		lines, err := s.Lines(d.path)
		if err != nil {
			return nil, err
		}
		// A file that has just changed must not be cached under its old content.
		if p.EndLine <= len(lines) && fingerprint(lines[p.StartLine-1:p.EndLine]) == p.print {
			texts, read = append(texts, embeddedText(p.Symbol, lines[p.StartLine-1:p.EndLine])), append(read, key)
		}
	}
	if len(texts) == 0 {
		return nil, nil
	}
	vectors, err := embedAll(ctx, embedder, texts)
	fresh := map[int64][]byte{}
	for i, v := range vectors {
		fresh[read[i]] = v.encode()
	}
	return fresh, err
}

// embeddedText is a passage as a model reads it: its name in words, then its
// lines without their margins.
func embeddedText(symbol string, lines []string) string {
	var parts []string
	for _, word := range words(symbol) {
		parts = append(parts, split(word)...)
	}
	var b strings.Builder
	b.WriteString(strings.Join(parts, " "))
	for _, line := range lines {
		if line = strings.TrimLeft(line, " \t/*#"); line != "" {
			b.WriteString("\n" + line)
		}
	}
	return text.Clip(b.String(), embeddedBytes)
}

// UseVectors adds the vector channel to this searcher's queries.
func (s *Searcher) UseVectors(v *Vectors) { s.vectors = v }

// WithoutVectors records why there are no vectors, for the results to say.
func (s *Searcher) WithoutVectors(cause error) {
	s.vectors = nil
	s.warnings = append(s.warnings, "Embeddings are off and search used words alone: "+cause.Error())
}

// nearest returns the passages closest in meaning to the query, each with its rank.
func (v *Vectors) nearest(ctx context.Context, query string, allowed map[int64]bool) ([]match, error) {
	raw, err := v.embedder.EmbedQuery(ctx, text.Clip(query, embeddedBytes))
	if err != nil {
		return nil, err
	}
	q, err := unit(raw)
	if err != nil {
		return nil, err
	}
	best := top{size: nearestPassages}
	for i, e := range v.entries {
		if len(e.vector) != len(q) {
			return nil, errors.New("the model's vectors differ in size from those cached under its name")
		}
		if allowed == nil || slices.ContainsFunc(e.places, func(m match) bool { return allowed[m.doc] }) {
			best.add(match{number: i}, q.dot(e.vector))
		}
	}
	var matches []match
	for rank, entry := range best.best() {
		for _, m := range v.entries[entry.number].places {
			if m.vectorRank = rank + 1; allowed == nil || allowed[m.doc] {
				matches = append(matches, m)
			}
		}
	}
	return matches, nil
}
