package tree

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/base/limit"
)

// StagedFile is a file that git tracks.
type StagedFile struct {
	Path string
	// Blob is the raw hash of the content that is staged.
	Blob string
}

// stage remembers git's index until git replaces it.
type stage struct {
	mu    sync.Mutex
	info  fs.FileInfo
	files []StagedFile
}

// Staged returns the files of the source that git tracks, sorted by path, or
// none outside a repository. The list is shared and must not be changed. It
// reads git's index rather than run git, which a repository's configuration can
// make run anything.
func (t *Tree) Staged() []StagedFile {
	root, names := repositoryOf(t.real)
	if root == "" {
		return nil
	}
	file := filepath.Join(gitDirOf(root), "index")
	info, err := os.Stat(file)
	if err != nil {
		return nil
	}
	s := &t.stage
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.info == nil || !os.SameFile(s.info, info) || s.info.Size() != info.Size() || lastChange(s.info) != lastChange(info) {
		s.info, s.files = info, parseIndex(readOutside(file), strings.Join(append(names, ""), "/"))
	}
	return s.files
}

// tracks reports whether staged holds the file rel, or a file in that folder.
func tracks(staged []StagedFile, rel string) bool {
	byPath := func(file StagedFile, path string) int { return strings.Compare(file.Path, path) }
	if _, found := slices.BinarySearchFunc(staged, rel, byPath); found {
		return true
	}
	i, _ := slices.BinarySearchFunc(staged, rel+"/", byPath)
	return i < len(staged) && strings.HasPrefix(staged[i].Path, rel+"/")
}

// repositoryOf returns the root of the work tree that holds dir, or "", and the
// names that lead from there down to dir.
func repositoryOf(dir string) (root string, names []string) {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, names
		}
		if filepath.Dir(dir) == dir {
			return "", nil
		}
		dir, names = filepath.Dir(dir), slices.Insert(names, 0, filepath.Base(dir))
	}
}

// gitDirOf follows the .git file of a linked work tree or a submodule.
func gitDirOf(root string) string {
	own := filepath.Join(root, ".git")
	if link, isLink := strings.CutPrefix(string(readOutside(own)), "gitdir:"); isLink {
		return resolvePath(root, strings.TrimSpace(link))
	}
	return own
}

// readOutside reads one of git's files, which may lie above the source. Git too
// passes over one that it cannot read.
func readOutside(file string) []byte {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > limit.FileBytes {
		return nil
	}
	content, _ := os.ReadFile(file)
	return content
}

// parseIndex returns the entries under prefix of a SHA-1 index (see
// gitformat-index(5)), up to the first that is malformed. Every query of a new
// process needs them, so it skips all that a full decoder would build.
func parseIndex(data []byte, prefix string) (files []StagedFile) {
	const (
		headerBytes, hashAt, flagsAt, nameAt = 12, 40, 60, 62
		extended, lengthMask                 = 0x4000, 0xfff
	)
	if len(data) < headerBytes || string(data[:4]) != "DIRC" {
		return nil
	}
	compressed, count := binary.BigEndian.Uint32(data[4:]) == 4, binary.BigEndian.Uint32(data[8:])
	var name []byte
	for data = data[headerBytes:]; count > 0 && len(data) > nameAt+2; count-- {
		flags, at, kept := binary.BigEndian.Uint16(data[flagsAt:]), nameAt, 0
		if flags&extended != 0 {
			at += 2
		}
		if compressed { // a name shares its start with the one before
			dropped, width := offsetVarint(data[at:])
			at, kept = at+width, len(name)-dropped
		}
		rest, _, ended := bytes.Cut(data[at:], []byte{0})
		if !ended || kept < 0 || kept+len(rest) != int(flags&lengthMask) {
			break
		}
		name = append(name[:kept], rest...)
		if path, ok := bytes.CutPrefix(name, []byte(prefix)); ok {
			files = append(files, StagedFile{string(path), string(data[hashAt:flagsAt])})
		}
		if at += len(rest) + 1; !compressed {
			at = (at + 7) &^ 7
		}
		data = data[min(at, len(data)):]
	}
	return files
}

// offsetVarint reads git's own variable-length number, of the two bytes at most
// that a path's length needs. data is not empty.
func offsetVarint(data []byte) (value, width int) {
	if data[0] < 0x80 || len(data) == 1 {
		return int(data[0]), 1
	}
	return (int(data[0]&0x7f)+1)<<7 | int(data[1]), 2
}
