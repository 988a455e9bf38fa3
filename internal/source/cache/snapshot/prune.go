package snapshot

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/cache/cachedir"
)

// evictionGrace spares what was used this recently from a prune that nobody
// asked for. A run holds no lock between its steps.
const evictionGrace = 5 * time.Minute

// ItemKind says what a [Item] is.
type ItemKind string

// The kinds of [Item].
const (
	KindSnapshot ItemKind = "snapshot"
	KindIndex    ItemKind = "index"
	// KindModel counts towards no cap, and goes only when the cache is cleared.
	KindModel ItemKind = "model"
)

// Item is one thing that a [Cache] can evict.
type Item struct {
	Kind ItemKind `json:"kind"`
	// Key is a snapshot's key, or the name that an index's files share.
	Key   string              `json:"key"`
	About searchdocs.Metadata `json:"metadata,omitzero"`
	Path  string              `json:"path"`
	Files int                 `json:"files"`
	Bytes int64               `json:"bytes"`
	Used  time.Time           `json:"lastUsed"`

	id    string   // of a snapshot
	parts []string // of an index or a model
	lock  string   // of those too
}

// Pruned says what a prune did.
type Pruned struct {
	Removed []Item `json:"removed"`
	// InUse counts what would have gone if it were not open.
	InUse      int   `json:"inUse"`
	FreedBytes int64 `json:"freedBytes"`
	KeptBytes  int64 `json:"keptBytes"`
}

// List returns the snapshots, indexes and models, most recently used first.
func (c *Cache) List(ctx context.Context) ([]Item, error) {
	snapshots, err := c.listSnapshots(ctx)
	if err != nil {
		return nil, c.explain(err)
	}
	indexes, err := c.listIndexes()
	if err != nil {
		return nil, c.explain(err)
	}
	nameIndexes(indexes, snapshots)
	models, err := c.listModels()
	if err != nil {
		return nil, c.explain(err)
	}
	items := append(append(snapshots, indexes...), models...) // never nil
	slices.SortFunc(items, func(a, b Item) int { return cmp.Or(b.Used.Compare(a.Used), cmp.Compare(a.Path, b.Path)) })
	return items, nil
}

// Prune evicts the least recently used items until the cache holds at most
// maxBytes, and removes what killed processes left. Open snapshots are spared.
// If maxBytes is negative, there is no cap.
func (c *Cache) Prune(ctx context.Context, maxBytes int64) (Pruned, error) {
	c.sweep("")
	return c.prune(ctx, maxBytes, time.Time{})
}

// Clear evicts everything but the snapshots that are open.
func (c *Cache) Clear(ctx context.Context) (Pruned, error) { return c.Prune(ctx, 0) }

// prune spares what was used after recent, unless that is zero.
func (c *Cache) prune(ctx context.Context, maxBytes int64, recent time.Time) (Pruned, error) {
	pruned := Pruned{Removed: []Item{}}
	items, err := c.List(ctx)
	if err != nil {
		return pruned, err
	}
	if maxBytes != 0 {
		items = slices.DeleteFunc(items, func(item Item) bool { return item.Kind == KindModel })
	}
	for _, item := range items {
		pruned.KeptBytes += item.Bytes
	}
	for _, item := range slices.Backward(items) {
		fits := maxBytes < 0 || maxBytes > 0 && pruned.KeptBytes <= maxBytes
		if fits || !recent.IsZero() && item.Used.After(recent) {
			break
		}
		removed, err := c.evict(item)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return pruned, c.explain(err)
		}
		if !removed {
			pruned.InUse++
			continue
		}
		pruned.Removed = append(pruned.Removed, item)
		pruned.FreedBytes += item.Bytes
		pruned.KeptBytes -= item.Bytes
	}
	return pruned, nil
}

// evict renames a snapshot before deleting it, so that no kill leaves part of one in place.
func (c *Cache) evict(item Item) (bool, error) {
	if item.Kind != KindSnapshot {
		return evictParts(item)
	}
	use, err := cachedir.TryAcquire(c.lockPath(item.id, "use"), cachedir.Exclusive)
	if use == nil {
		return false, err
	}
	// Not Cache.stage, since a full disk has no room for a new folder.
	doomed := filepath.Join(c.dir, stagingDir, item.id+".evicted")
	removeAll(doomed)
	if err = os.MkdirAll(filepath.Dir(doomed), 0o755); err == nil {
		err = os.Rename(c.entry(item.id), doomed)
	}
	if cachedir.IsFull(err) {
		err = os.RemoveAll(c.entry(item.id)) // its seal gives away a half-deleted snapshot
	}
	use.Remove()
	removeAll(doomed)
	if errors.Is(err, fs.ErrNotExist) {
		return true, nil // another prune was first
	}
	return err == nil, err
}

// evictIndex removes a snapshot's index, unless that is open.
func (c *Cache) evictIndex(id string) {
	indexes, _ := c.listIndexes() // as many as can be read
	if i := slices.IndexFunc(indexes, func(item Item) bool { return item.Key == id }); i >= 0 {
		_, _ = evictParts(indexes[i])
	}
}

// evictParts leaves the lock's file, which its other users do not expect to go.
func evictParts(item Item) (bool, error) {
	lock, err := cachedir.TryAcquire(item.lock, cachedir.Exclusive)
	if lock == nil {
		return false, err
	}
	defer lock.Release()
	for _, path := range slices.Backward(item.parts) { // a database's log before the database
		if err := os.RemoveAll(path); err != nil {
			return false, err
		}
	}
	return true, nil
}

// sweep removes abandoned staging folders: those whose snapshot nobody holds,
// and those of own, the snapshot whose build lock the caller has.
func (c *Cache) sweep(own string) {
	stages, _ := os.ReadDir(filepath.Join(c.dir, stagingDir)) // none is the usual case
	for _, stage := range stages {
		path := filepath.Join(c.dir, stagingDir, stage.Name())
		switch id, _, _ := strings.Cut(stage.Name(), "."); {
		case !snapshotName().MatchString(id): // not ours
		case id == own:
			removeAll(path)
		default:
			c.ifUnused(id, func() { removeAll(path) })
		}
	}
}

// ifUnused runs act while nobody reads or builds the snapshot, and removes its locks' files.
func (c *Cache) ifUnused(id string, act func()) {
	if use, _ := cachedir.TryAcquire(c.lockPath(id, "use"), cachedir.Exclusive); use != nil {
		act()
		_ = os.Remove(c.lockPath(id, "build")) // a killed builder's
		use.Remove()
	}
}

// removeAll also removes read-only folders, as the go command makes them. What
// it cannot remove is left for the next sweep.
func removeAll(root string) {
	if os.RemoveAll(root) == nil {
		return
	}
	_ = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(root)
}
