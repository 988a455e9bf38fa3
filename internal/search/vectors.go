package search

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/index"
	"github.com/searchdocs/searchdocs/internal/search/token"
)

const (
	// embedBatch is how many passages are embedded and saved at once. Work that
	// is cut short keeps the batches before.
	embedBatch = 32
	// embeddedBytes is how much of a passage a model reads: its name, its comment
	// and its first lines. A cache's bucket is named for it.
	embeddedBytes = 320
	bucketPrefix  = "320 "
)

// Vectors are the embeddings of passages by one model. They are cached by
// content, so copies, other versions and unchanged files cost nothing, and are
// safe for concurrent use.
type Vectors struct {
	embedder Embedder
	cache    *index.BlobCache
	bucket   string
}

// NewVectors calls the model once, to learn which it is.
func NewVectors(ctx context.Context, embedder Embedder, cache *index.BlobCache) (*Vectors, error) {
	model, err := identify(ctx, embedder, cache)
	return &Vectors{embedder, cache, bucketPrefix + model}, err
}

func (s *Searcher) passage(m match) Passage { return s.store.documents[m.doc].passages[m.number] }

// contentKey is the same for passages that a model reads alike.
func (s *Searcher) contentKey(m match) int64 {
	p := s.passage(m)
	return int64(p.print ^ fingerprint([]string{p.Symbol}))
}

// vectorsOf returns the vector of each passage, embedding those that the cache
// lacks. A passage whose file has just changed has none.
func (s *Searcher) vectorsOf(ctx context.Context, v *Vectors, passages []match) ([]vector, error) {
	var keys []int64
	places := map[int64]match{}
	for _, m := range passages {
		key := s.contentKey(m)
		keys, places[key] = append(keys, key), m
	}
	missing := slices.Sorted(maps.Keys(places))
	known, err := v.cache.Get(ctx, v.bucket, missing)
	if err != nil {
		return nil, err
	}
	missing = slices.DeleteFunc(missing, func(key int64) bool { return known[key] != nil })
	done := 0
	for batch := range slices.Chunk(missing, embedBatch) {
		s.meaning.Progress(done, len(missing))
		fresh, err := s.embed(ctx, v, batch, places)
		if err != nil {
			return nil, err
		}
		maps.Copy(known, fresh)
		done += len(batch)
	}
	vectors := make([]vector, len(keys))
	for i, key := range keys {
		vectors[i] = decodeVector(known[key])
	}
	return vectors, nil
}

// embed caches and returns the encoded vectors of some keys.
func (s *Searcher) embed(ctx context.Context, v *Vectors, keys []int64, places map[int64]match) (map[int64][]byte, error) {
	var texts []string
	var read []int64
	for _, key := range keys {
		p := s.passage(places[key])
		lines, err := s.Lines(s.store.documents[places[key].doc].path)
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
	vectors, err := embedAll(ctx, v.embedder, texts)
	if err != nil {
		return nil, err
	}
	fresh := map[int64][]byte{}
	for i, vector := range vectors {
		fresh[read[i]] = vector.encode()
	}
	return fresh, v.cache.Put(ctx, v.bucket, fresh)
}

// embeddedText is a passage as a model reads it: its name in words, then its
// lines without their margins.
func embeddedText(symbol string, lines []string) string {
	var parts []string
	for _, word := range token.Words(symbol) {
		parts = append(parts, token.Split(word)...)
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

// cosines compares the query with each passage.
func (s *Searcher) cosines(ctx context.Context, r *request, passages []match) ([]float64, error) {
	const queryBytes = 2000
	v, err := s.meaning.Open()
	if err != nil {
		return nil, err
	}
	if r.vector == nil {
		raw, err := v.embedder.EmbedQuery(ctx, text.Clip(r.Text, queryBytes))
		if err == nil {
			r.vector, err = unit(raw)
		}
		if err != nil {
			return nil, err
		}
	}
	vectors, err := s.vectorsOf(ctx, v, passages)
	cosines := make([]float64, len(vectors))
	for i, vector := range vectors {
		if len(vector) > 0 && len(vector) != len(r.vector) {
			return nil, errors.New("the model's vectors differ in size from those cached under its name")
		}
		cosines[i] = vector.dot(r.vector)
	}
	return cosines, err
}
