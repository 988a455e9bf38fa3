package snapshot

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/searchdocs/searchdocs"
)

// A snapshot is checked on every open, so the check has to be cheap. Sealing
// sets all its folders to one modification time in the past; adding, deleting or
// renaming anything then shows in a folder's time, with no look at the files.
// The names and sizes of the files are compared only when a time has moved, or
// when they have not been compared for a minute, which also catches files that
// a power cut left short.
const (
	recordFile = "snapshot.json" // its modification time is the last use
	sealFile   = "seal.json"     // its modification time is the last full check
	checkEvery = time.Minute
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

// contents is what a snapshot's files are checked against.
type contents struct {
	Sealed  time.Time `json:"sealed"`
	Folders []string  `json:"folders"`
	Digest  string    `json:"digest"` // of every file's path and size

	files int
	bytes int64
}

// seal records the files in entry, the folder of a new snapshot.
func seal(entry string, rec record) error {
	root := filepath.Join(entry, filesDir)
	found, err := survey(root)
	if err != nil {
		return err
	}
	rec.Format, rec.Created, rec.Files, rec.Bytes = format, time.Now().UTC(), found.files, found.bytes
	found.Sealed = rec.Created.Add(-time.Minute).Truncate(time.Minute)
	for _, folder := range found.Folders {
		_ = os.Chtimes(filepath.Join(root, folder), time.Time{}, found.Sealed) // else every check is a full one
	}
	if err := writeJSON(filepath.Join(entry, sealFile), found); err != nil {
		return err
	}
	if err := writeJSON(filepath.Join(entry, recordFile), rec); err != nil {
		return err
	}
	touch(filepath.Join(entry, recordFile)) // by the same clock as later uses
	return nil
}

// intact reports whether the snapshot in entry holds the files it was sealed with.
func intact(entry string) bool {
	root, sealPath := filepath.Join(entry, filesDir), filepath.Join(entry, sealFile)
	want, err := readJSON[contents](sealPath)
	if err != nil {
		return false
	}
	if info, err := os.Stat(sealPath); err == nil && time.Since(info.ModTime()).Abs() < checkEvery && want.undisturbed(root) {
		return true
	}
	if have, err := survey(root); err != nil || have.Digest != want.Digest {
		return false
	}
	touch(sealPath)
	return true
}

func (c contents) undisturbed(root string) bool {
	for _, folder := range c.Folders {
		if info, err := os.Lstat(filepath.Join(root, folder)); err != nil || !info.ModTime().Equal(c.Sealed) {
			return false
		}
	}
	return len(c.Folders) > 0
}

func survey(root string) (contents, error) {
	var found contents
	digest := sha256.New()
	root = filepath.Clean(root)
	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := "." + filepath.ToSlash(path[len(root):])
		switch {
		case d.IsDir():
			found.Folders = append(found.Folders, name)
		case d.Name() != ".DS_Store" && d.Name() != "Thumbs.db": // left by looking at a folder
			info, err := d.Info()
			if err != nil {
				return err
			}
			found.files++
			found.bytes += info.Size()
			fmt.Fprintf(digest, "%s\x00%d\x00", name, info.Size())
		}
		return nil
	})
	found.Digest = hex.EncodeToString(digest.Sum(nil))
	return found, err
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
