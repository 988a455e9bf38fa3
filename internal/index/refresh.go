package index

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"time"

	"github.com/searchdocs/searchdocs/internal/tree"
)

// tick is the coarsest step in which a file system keeps times. A file written
// within a tick of being read could be written again and keep its time, so its
// content is compared until the tick has passed.
const tick = 2 * time.Second

// Stats says what one refresh did.
type Stats struct {
	// Generation changes whenever the content of the index does.
	Generation int64 `json:"-"`
	// Added, Changed and Removed count files, skipped ones included.
	Added   int `json:"added"`
	Changed int `json:"changed"`
	Removed int `json:"removed"`
	// Parsed counts the files that were parsed, and Reused those whose content
	// had been parsed before, in this source or another.
	Parsed int `json:"parsed"`
	Reused int `json:"reused"`
	// Unlinked counts the unchanged files whose edges the changes put in doubt.
	Unlinked int `json:"unlinked"`
}

// Progress is told how many files have been read. Calls do not overlap.
type Progress func(done, total int)

// Refresh brings the files and symbols up to date. A package is read once; a
// working folder is listed on every call, and a file whose size or time differs
// is read again. progress may be nil.
func (ix *Index) Refresh(ctx context.Context, progress Progress) (Stats, error) {
	stats, err := ix.refresh(ctx, progress)
	if isDamage(err) {
		stats, err = ix.rebuild(ctx, progress)
	}
	return stats, ix.explain(err)
}

func (ix *Index) rebuild(ctx context.Context, progress Progress) (Stats, error) {
	if err := ix.db.discard(ctx); err != nil {
		return Stats{}, err
	}
	return ix.refresh(ctx, progress)
}

func (ix *Index) refresh(ctx context.Context, progress Progress) (Stats, error) {
	var known state
	err := ix.db.read(ctx, func(tx *sql.Tx) error {
		s := newSession(ctx, tx)
		known = s.state()
		return s.failure()
	})
	stats := Stats{Generation: known.generation}
	if err != nil || known.generation != 0 && !ix.tree.Working() {
		return stats, err
	}
	seen, err := ix.list(ctx)
	if err != nil || bytes.Equal(seen.digest, known.listing) {
		return stats, err
	}
	err = ix.db.write(ctx, func(tx *sql.Tx) error {
		u := newUpdate(ix, newSession(ctx, tx))
		if u.before.generation != known.generation { // another writer came first, and may have seen later
			if seen, err = ix.list(ctx); err != nil {
				return err
			}
		}
		stats, err = u.apply(seen, progress)
		return err
	})
	return stats, err
}

// listing is the files of the source at one moment.
type listing struct {
	files  []tree.File
	at     time.Time
	digest []byte
}

func (ix *Index) list(ctx context.Context) (listing, error) {
	at := time.Now()
	files, err := ix.tree.Walk(ctx, tree.WalkOptions{Stat: true})
	sum := sha256.New()
	var row []byte
	for _, f := range files {
		row = binary.AppendVarint(append(append(row[:0], f.Path...), 0), f.Size)
		sum.Write(binary.AppendVarint(row, f.ModTime))
	}
	return listing{files, at, sum.Sum(nil)}, err
}

// trusts reports whether a later write to f is sure to change its time.
func (l listing) trusts(f tree.File) bool {
	written := time.Unix(0, f.ModTime)
	return written.Before(l.at.Add(-tick)) || written.After(time.Now().Add(tick))
}
