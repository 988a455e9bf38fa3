package snapshot

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/searchdocs/searchdocs"
)

// A snapshot is checked on every open against its seal, a digest of its files.
// To keep that cheap, the files are read only if the ctime of one has moved since
// they last matched. Every edit moves that time, even one that keeps the size and
// restores the modification time.
const (
	recordFile = "snapshot.json" // its modification time is the last use
	sealFile   = "seal.json"
)

// format changes when older code could misread a snapshot. One of another format
// is fetched again, and one that states none is of the first.
const format = 1

// record describes a snapshot.
type record struct {
	Format  int                 `json:"format"`
	Key     string              `json:"key"`
	About   searchdocs.Metadata `json:"about"`
	Created time.Time           `json:"created"`
	Files   int                 `json:"files"`
	Bytes   int64               `json:"bytes"`
}

// seal is what a snapshot's files are checked against.
type seal struct {
	Sizes string `json:"digest"`
	// Content is empty in a snapshot that an earlier release made.
	Content string `json:"content,omitempty"`
	// Stamp is that of the files when they last matched Content.
	Stamp string `json:"stamp,omitempty"`
}

// sealNew protects and records the files in entry, the folder of a new snapshot.
func sealNew(ctx context.Context, entry string, rec record) error {
	root := filepath.Join(entry, filesDir)
	found, err := survey(root)
	if err != nil {
		return err
	}
	found.protect()
	if found, err = survey(root); err != nil { // protecting moved the ctimes
		return err
	}
	sealed := seal{Sizes: found.sizes()}
	if sealed.Content, err = found.content(ctx); err != nil {
		return err
	}
	if found.settled(time.Now()) { // nobody else knows the folder yet
		sealed.Stamp = found.stamp()
	}
	rec.Format, rec.Created, rec.Files, rec.Bytes = format, time.Now().UTC(), len(found.files), found.bytes
	if err := writeJSON(filepath.Join(entry, sealFile), sealed); err != nil {
		return err
	}
	if err := writeJSON(filepath.Join(entry, recordFile), rec); err != nil {
		return err
	}
	touch(filepath.Join(entry, recordFile)) // by the same clock as later uses
	return nil
}

type checkedKey struct{}

// CheckOnce returns a context for one short operation that opens a snapshot
// several times. Under it, a snapshot that was found intact is not checked again.
func CheckOnce(ctx context.Context) context.Context {
	if ctx.Value(checkedKey{}) != nil {
		return ctx
	}
	return context.WithValue(ctx, checkedKey{}, new(sync.Map))
}

func (c *Cache) intactOnce(ctx context.Context, entry string, created time.Time) bool {
	checked, once := ctx.Value(checkedKey{}).(*sync.Map)
	if !once {
		return c.intact(entry, created)
	}
	if _, ok := checked.Load(entry); !ok && !c.intact(entry, created) {
		return false
	}
	checked.Store(entry, true)
	return true
}

// intact reports whether the snapshot in entry holds the files it was sealed with.
func (c *Cache) intact(entry string, created time.Time) bool {
	sealPath, started := filepath.Join(entry, sealFile), time.Now()
	want, err := readJSON[seal](sealPath)
	if err != nil {
		return false
	}
	have, err := survey(filepath.Join(entry, filesDir))
	if err != nil || have.sizes() != want.Sizes {
		return false
	}
	checked := seal{want.Sizes, want.Content, have.stamp()}
	if remembered, _ := c.checked.Load(entry); checked == want || remembered == checked {
		return true
	}
	if want.Content == "" && editedSince(have, created) {
		return false
	}
	checked.Content, err = have.content(context.Background())
	if err != nil || want.Content != "" && checked.Content != want.Content {
		return false
	}
	if !have.settled(started) {
		checked.Stamp = ""
	}
	if checked == want || replaceJSON(sealPath, checked) == nil {
		have.protect() // after the digest is saved, since it moves the ctimes
	} else {
		c.checked.Store(entry, seal{want.Sizes, want.Content, checked.Stamp})
	}
	return true
}

// editedSince judges a snapshot whose seal has no digest of the content, by
// whether a file changed after it was made or, in a copy, after it was copied.
func editedSince(have listing, created time.Time) bool {
	if isCopy := !slices.ContainsFunc(have.files, func(file listed) bool { return file.changed.Before(created) }); isCopy {
		const longestCopy = 5 * time.Second // from making a file, which changes its folder, to finishing it
		created = newest(have.folders).Add(longestCopy)
	}
	return newest(have.files).After(created)
}

// touch does nothing in a read-only cache, which is still fit to read.
func touch(path string) { _ = os.Chtimes(path, time.Time{}, time.Now()) }

func readJSON[T any](path string) (T, error) {
	var value T
	raw, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(raw, &value)
	}
	return value, err
}

func writeJSON[T any](path string, value T) error {
	raw, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, raw, 0o644)
}

// replaceJSON is writeJSON for a file that others may be reading.
func replaceJSON[T any](path string, value T) error {
	draft := path + "." + rand.Text()
	defer os.Remove(draft)
	if err := writeJSON(draft, value); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
