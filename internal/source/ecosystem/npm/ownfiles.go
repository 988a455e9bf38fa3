package npm

import (
	"io/fs"
	"slices"
)

// ownFiles hides installed packages and git's folder from a glob such as
// "packages/**", which would otherwise walk them all.
type ownFiles struct{ fs.FS }

func (o ownFiles) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(o.FS, name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "node_modules" || e.Name() == ".git" }), err
}
