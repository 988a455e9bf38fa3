package snapshot

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/searchdocs/searchdocs/internal/base/disk"
)

// listing is what a folder holds, as far as can be told without reading its files.
type listing struct {
	root           string
	files, folders []listed
	bytes          int64
}

type listed struct {
	name    string // starts with "./"
	mode    fs.FileMode
	size    int64
	changed time.Time
}

// survey lists root in the order of its names. On failure it returns as much as it has read.
func survey(root string) (listing, error) {
	found := listing{root: root}
	info, err := os.Lstat(root)
	if err == nil {
		err = found.add(".", info)
	}
	return found, err
}

// add reads a folder with Readdir, which spares the system looking up each file's whole path.
func (l *listing) add(name string, info fs.FileInfo) error {
	entry := listed{name, info.Mode(), info.Size(), disk.Changed(info)}
	if !info.IsDir() {
		if info.Name() != ".DS_Store" && info.Name() != "Thumbs.db" { // left by looking at a folder
			l.files, l.bytes = append(l.files, entry), l.bytes+entry.size
		}
		return nil
	}
	l.folders = append(l.folders, entry)
	folder, err := os.Open(filepath.Join(l.root, name))
	if err != nil {
		return err
	}
	children, err := folder.Readdir(-1)
	folder.Close()
	slices.SortFunc(children, func(a, b fs.FileInfo) int { return strings.Compare(a.Name(), b.Name()) })
	for _, child := range children {
		if err == nil {
			err = l.add(name+"/"+child.Name(), child)
		}
	}
	return err
}

// sizes digests every file's path and size.
func (l listing) sizes() string {
	digest := sha256.New()
	for _, file := range l.files {
		fmt.Fprintf(digest, "%s\x00%d\x00", file.name, file.size)
	}
	return hex.EncodeToString(digest.Sum(nil))
}

// content digests the bytes of the files, and where any link leads.
func (l listing) content(ctx context.Context) (string, error) {
	digest, buffer := sha256.New(), make([]byte, 64<<10)
	for _, file := range l.files {
		if err := ctx.Err(); err != nil {
			return "", err
		}
		path := filepath.Join(l.root, file.name)
		if !file.mode.IsRegular() {
			target, _ := os.Readlink(path) // none, unless it is a link
			fmt.Fprint(digest, uint32(file.mode.Type()), target)
			continue
		}
		f, err := os.Open(path)
		if err != nil {
			return "", err
		}
		_, err = io.CopyBuffer(digest, io.LimitReader(f, file.size), buffer)
		if f.Close(); err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(digest.Sum(nil)), nil
}

// stamp digests every ctime, so any change to a file or folder changes it.
func (l listing) stamp() string {
	var times []byte
	for _, entries := range [][]listed{l.files, l.folders} {
		for _, entry := range entries {
			times = binary.BigEndian.AppendUint64(times, uint64(entry.changed.UnixNano()))
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256(times))
}

// settled reports whether a change made after the given time is sure to change
// the stamp. One within the same tick of the file system's clock might not.
func (l listing) settled(at time.Time) bool {
	last, tick := newest(l.files), 20*time.Millisecond
	if last.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	return !last.IsZero() && at.Sub(last) > tick
}

func newest(entries []listed) (last time.Time) {
	for _, entry := range entries {
		if entry.changed.After(last) {
			last = entry.changed
		}
	}
	return last
}

// protect makes the files read-only, where it can. Folders stay writable, so
// that anyone can delete a cache in the usual way.
func (l listing) protect() {
	for _, file := range l.files {
		if file.mode.IsRegular() && file.mode&0o222 != 0 {
			_ = os.Chmod(filepath.Join(l.root, file.name), file.mode&^0o222)
		}
	}
}
