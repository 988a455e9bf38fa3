package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// The cache folder may be one that holds the user's own files too, such as a
// project with an index/ of its own. Only names that searchdocs makes are listed,
// and so only they are ever deleted.
var (
	snapshotName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z0-9-]+-[0-9a-f]{20}$`) })
	indexName    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[0-9a-f]{12}|\.(db|sqlite)\b`) })
)

func (c *Cache) listSnapshots(ctx context.Context) ([]CacheItem, error) {
	entries, err := readDir(filepath.Join(c.dir, snapshotsDir))
	items := []CacheItem{}
	for _, entry := range entries {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if snapshotName().MatchString(entry.Name()) {
			items = append(items, c.describe(entry.Name()))
		}
	}
	return items, err
}

// describe gives a snapshot that has lost its record no time of use, so it is evicted first.
func (c *Cache) describe(id string) CacheItem {
	item := CacheItem{Kind: KindSnapshot, Key: id, Path: filepath.Join(c.entry(id), filesDir), id: id}
	path := filepath.Join(c.entry(id), recordFile)
	rec, readErr := readJSON[record](path)
	info, statErr := os.Stat(path)
	if readErr != nil || statErr != nil {
		found, _ := survey(c.entry(id)) // as much as can be read
		item.Files, item.Bytes = found.files, found.bytes
		return item
	}
	item.Key, item.About, item.Files, item.Bytes, item.Used = rec.Key, rec.About, rec.Files, rec.Bytes, info.ModTime().UTC()
	return item
}

// listIndexes makes one item of each index and SQLite's files beside it.
func (c *Cache) listIndexes() ([]CacheItem, error) {
	entries, err := readDir(c.IndexDir())
	var items []CacheItem
	position := map[string]int{}
	for _, entry := range entries {
		info, err := entry.Info()
		// A lock's file stays, or two processes could each hold a lock of that name.
		if err != nil || !indexName().MatchString(entry.Name()) || strings.HasSuffix(entry.Name(), ".lock") {
			continue
		}
		name := entry.Name()
		for _, suffix := range []string{"-wal", "-shm", "-journal"} {
			name = strings.TrimSuffix(name, suffix)
		}
		if _, seen := position[name]; !seen {
			position[name] = len(items)
			items = append(items, CacheItem{Kind: KindIndex, Key: name, Path: filepath.Join(c.IndexDir(), name)})
		}
		items[position[name]].addPart(filepath.Join(c.IndexDir(), entry.Name()), info)
	}
	return items, err
}

func (item *CacheItem) addPart(path string, info fs.FileInfo) {
	found := contents{files: 1, bytes: info.Size()}
	if info.IsDir() {
		found, _ = survey(path) // as much as can be read
	}
	item.parts = append(item.parts, path)
	item.Files += found.files
	item.Bytes += found.bytes
	if info.ModTime().After(item.Used) {
		item.Used = info.ModTime().UTC()
	}
}

// readDir takes a missing folder for an empty one.
func readDir(dir string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}
