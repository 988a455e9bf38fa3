package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/cache/cachedir"
)

// snapshotName matches what snapshotID makes. The cache folder may hold the
// user's own files too, so only names that searchdocs makes are listed, and only
// what is listed is ever deleted.
var snapshotName = text.Pattern(`^[a-z0-9-]+-[0-9a-f]{20}$`)

func (c *Cache) listSnapshots(ctx context.Context) ([]Item, error) {
	entries, err := readDir(filepath.Join(c.dir, snapshotsDir))
	items := []Item{}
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

// nameIndexes describes each index as the snapshot that it was made from.
func nameIndexes(indexes, snapshots []Item) {
	about := make(map[string]searchdocs.Metadata, len(snapshots))
	for _, snapshot := range snapshots {
		about[snapshot.id] = snapshot.About
	}
	for i := range indexes {
		indexes[i].About = about[indexes[i].Key]
	}
}

// describe gives a snapshot that has lost its record no time of use, so it is evicted first.
func (c *Cache) describe(id string) Item {
	item := Item{Kind: KindSnapshot, Key: id, Path: filepath.Join(c.entry(id), filesDir), id: id}
	path := filepath.Join(c.entry(id), recordFile)
	rec, readErr := readJSON[record](path)
	info, statErr := os.Stat(path)
	if readErr != nil || statErr != nil {
		found, _ := survey(c.entry(id)) // as much as can be read
		item.Files, item.Bytes = len(found.files), found.bytes
		return item
	}
	item.Key, item.About, item.Files, item.Bytes, item.Used = rec.Key, rec.About, rec.Files, rec.Bytes, info.ModTime().UTC()
	return item
}

// listIndexes makes one item of the files that share a name with a lock.
func (c *Cache) listIndexes() ([]Item, error) {
	dir := filepath.Join(c.dir, cachedir.Indexes)
	entries, err := readDir(dir)
	groups := map[string][]fs.FileInfo{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && !info.IsDir() {
			key, _, _ := strings.Cut(entry.Name(), ".")
			groups[key] = append(groups[key], info)
		}
	}
	var items []Item
	for key, files := range groups {
		item := Item{Kind: KindIndex, Key: key}
		for _, file := range files {
			item.add(dir, file)
		}
		if item.lock != "" && item.Files > 0 {
			items = append(items, item)
		}
	}
	return items, err
}

func (item *Item) add(dir string, file fs.FileInfo) {
	if file.ModTime().After(item.Used) {
		item.Used = file.ModTime().UTC()
	}
	path := filepath.Join(dir, file.Name())
	if file.Name() == item.Key+cachedir.IndexLock {
		item.lock = path
		return
	}
	item.parts = append(item.parts, path)
	item.Path = item.parts[0]
	item.Files++
	item.Bytes += file.Size()
}

// listModels takes a folder for a model only if it has a lock beside it.
func (c *Cache) listModels() (items []Item, _ error) {
	dir := filepath.Join(c.dir, cachedir.Models)
	entries, err := readDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		info, infoErr := entry.Info()
		if _, lockErr := os.Stat(path + cachedir.ModelLock); lockErr != nil || infoErr != nil || !info.IsDir() {
			continue
		}
		found, _ := survey(path) // as much as can be read
		items = append(items, Item{
			Kind: KindModel, Key: strings.Replace(entry.Name(), "+", "/", 1), Path: path, Files: len(found.files), Bytes: found.bytes,
			Used: info.ModTime().UTC(), parts: []string{path}, lock: path + cachedir.ModelLock,
		})
	}
	return items, err
}

// readDir takes a missing folder for an empty one.
func readDir(dir string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}
