package setup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
)

// Action is what a [Change] does to its file.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	Keep   Action = "keep"
)

// Change is what one file is to hold.
type Change struct {
	File   string `json:"file"`
	Action Action `json:"action"`
	// Added is only the text that is new: the rest of such a file may hold keys.
	Added string `json:"added"`

	content []byte
}

// rewriter returns a file's new content and the text that it added, if any.
// old is nil if there is no such file.
type rewriter func(old []byte) (content []byte, added string, err error)

func planFile(file string, rewrite rewriter) (Change, error) {
	if info, err := os.Stat(file); err == nil && info.Size() > limit.FileBytes {
		return Change{}, limit.Exceeded(searchdocs.TypeInput, file, limit.FileBytes, "bytes", "Move it away and run init again.")
	}
	old, err := os.ReadFile(file)
	exists := !errors.Is(err, fs.ErrNotExist)
	change := Change{File: file, Action: Keep}
	if err == nil || !exists {
		change.content, change.Added, err = rewrite(old)
	}
	switch {
	case err != nil:
		return Change{}, limit.InvalidInput("cannot add to %s: %w", file, err).
			WithHint("Fix the file and run init again. Nothing was written.")
	case !exists:
		change.Action = Create
	case change.Added != "":
		change.Action = Update
	}
	return change, nil
}

// Apply writes the file, whole or not at all.
func (c Change) Apply() error {
	if c.Action == Keep {
		return nil
	}
	if err := replaceFile(c.File, c.content); err != nil {
		return searchdocs.Errorf(searchdocs.TypeInput, searchdocs.CodeDisk, "cannot write %s: %w", c.File, err).
			WithHint("Check the folder's permissions and free space.")
	}
	return nil
}

// replaceFile keeps a file's permissions, and a symlink to it.
func replaceFile(file string, content []byte) error {
	if target, err := filepath.EvalSymlinks(file); err == nil {
		file = target
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(file); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(file), ".search-docs-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(content)
	if err := errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), file)
}
