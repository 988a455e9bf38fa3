// Package tree lists and reads the files of one source, and nothing outside it.
//
// A source is either a package, which never changes and is taken whole, build
// output included, or a working folder, whose .gitignore files are honoured.
// Paths are relative to the source and use "/".
package tree

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
)

// Tree is an open source. It is safe for concurrent use.
type Tree struct {
	dir     string // absolute, as the caller spelled it
	real    string // dir with its symlinks resolved
	working bool
	root    *os.Root
	top     *os.File // the root again, as a descriptor
	stage   stage
}

// Open opens the source in dir: a working folder if working is set, else a package.
func Open(dir string, working bool) (*Tree, error) {
	t := &Tree{working: working}
	switch err := t.open(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, searchdocs.Errorf(searchdocs.TypeInput, searchdocs.CodeFileNotFound, "the folder %s does not exist", dir).
			WithHint("Check the folder's path.")
	case err != nil:
		return nil, limit.InvalidInput("cannot open the folder %s: %w", dir, cause(err)).
			WithHint("Name a folder that you may read.")
	}
	return t, nil
}

func (t *Tree) open(dir string) (err error) {
	if t.dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	if t.real, err = filepath.EvalSymlinks(t.dir); err != nil {
		return err
	}
	if t.root, err = os.OpenRoot(t.real); err != nil {
		return err
	}
	if t.top, err = t.root.Open("."); err != nil {
		t.root.Close()
	}
	return err
}

// Replaced reports whether the folder was deleted or swapped since it was opened.
func (t *Tree) Replaced() bool {
	opened, err := t.top.Stat()
	if err != nil {
		return true
	}
	now, err := os.Stat(t.dir)
	return err != nil || !os.SameFile(opened, now)
}

// Dir returns the source's folder as an absolute path.
func (t *Tree) Dir() string { return t.dir }

// Working reports whether the source is a working folder, which may change.
func (t *Tree) Working() bool { return t.working }

// Close releases the folder.
func (t *Tree) Close() error { return errors.Join(t.top.Close(), t.root.Close()) }

// Clean turns a path as a user or model wrote it into the form that [Tree.Walk]
// returns, with "." for the source itself. It takes backslashes, a leading "./"
// and absolute paths into the source, and refuses any path that leaves it.
func (t *Tree) Clean(name string) (string, error) {
	rel := name
	if filepath.IsAbs(name) {
		for _, base := range []string{t.dir, t.real} {
			if inside, err := filepath.Rel(base, name); err == nil && filepath.IsLocal(inside) {
				rel = inside
				break
			}
		}
	}
	rel = path.Clean(strings.ReplaceAll(rel, `\`, "/"))
	if rel == "/" {
		return ".", nil
	}
	if !filepath.IsLocal(filepath.FromSlash(rel)) || strings.ContainsRune(rel, 0) {
		return "", outside(name)
	}
	for part := range strings.SplitSeq(rel, "/") {
		if strings.EqualFold(part, ".git") { // may hold credentials
			return "", limit.InvalidInput("%q is git's own data, not source", name).
				WithHint("Name a path outside .git.")
		}
	}
	return rel, nil
}

func outside(name string) error {
	return limit.InvalidInput("the path %q is outside the source", name).
		WithHint("Give a path relative to the source's root, such as src/index.ts.")
}

// cause drops the operation and the machine's own path from a file error.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
