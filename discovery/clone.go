package discovery

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/git/gitpin"
	"github.com/searchdocs/searchdocs/internal/source/git/gitwire"
)

// fetchGit writes the pinned folders of a commit, unless the cache has them.
func (f *Finder) fetchGit(ctx context.Context, pin Pin, progress func(int64)) (*Source, error) {
	m := pin.Metadata
	if _, err := f.checkedURL(m.Repository, false); err != nil && pin.Untrusted { // even if it is cached
		return nil, err
	}
	whole := !pin.DocsOnly && (len(m.SearchPaths) == 0 || slices.Contains(m.SearchPaths, "."))
	parts := []string{m.Commit}
	if !whole {
		parts = slices.Concat(parts, slices.Sorted(slices.Values(m.SearchPaths)), []string{strconv.FormatBool(pin.DocsOnly)}, pin.Docs)
	}
	within := func(folders []string, file string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return gitpin.Within(file, folder) })
	}
	keep := func(file string) bool {
		return whole || !pin.DocsOnly && within(m.SearchPaths, file) || within(pin.Docs, file) && gitpin.IsProse(file)
	}
	return f.snapshot(ctx, pin, keyOf("git", parts...), func(ctx context.Context, dir string) (_ []string, err error) {
		if f.config.Offline {
			return nil, offline(m.Label())
		}
		remote := f.idle.take(m)
		if remote == nil {
			if remote, err = f.git.Open(m.Repository, access(!pin.Untrusted)); err != nil {
				return nil, err
			}
		}
		defer remote.Close()
		remote.Progress = progress
		return export(ctx, remote, m, dir, keep)
	})
}

func export(ctx context.Context, remote *gitwire.Remote, m searchdocs.Metadata, dir string, keep func(string) bool) (warnings []string, _ error) {
	tree, err := remote.Tree(ctx, m.Commit)
	if err != nil {
		return nil, err
	}
	if err := checkFolders(tree, m); err != nil {
		return nil, err
	}
	leftOut, err := tree.Export(ctx, dir, keep)
	if len(leftOut) > 0 {
		warnings = []string{fmt.Sprintf("%d of the files of %s were left out for their size or their names, such as %q", len(leftOut), m.Label(), text.Clip(leftOut[0], 200))}
	}
	return warnings, err
}

// checkFolders refuses a search path that the commit does not have.
func checkFolders(tree *gitwire.Tree, m searchdocs.Metadata) error {
	for _, folder := range m.SearchPaths {
		if folder == "." || gitpin.Holds(tree, folder) {
			continue
		}
		var folders []string
		for _, file := range tree.Files {
			for dir := path.Dir(file); dir != "." && (len(folders) == 0 || !gitpin.Within(folders[len(folders)-1], dir)); dir = path.Dir(dir) {
				folders = append(folders, dir)
			}
		}
		near := union(text.Nearest(folder, folders, 3), text.Nearest("/"+path.Base(folder), folders, 2))
		hint := "Leave out --path to have the package's folder found."
		if len(near) > 0 {
			hint = "Did you mean " + strings.Join(near, " or ") + "? " + hint
		}
		return searchdocs.Errorf(searchdocs.TypeGit, searchdocs.CodeFileNotFound, "%s has no folder %s", m.Label(), folder).
			WithHint("%s", hint).WithDetails(searchdocs.Details{Available: near})
	}
	return nil
}
