package crates

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// workspace returns the nearest file with a workspace table, which may be c.
func (c cargoFile) workspace(read dep.ReadFunc) cargoFile {
	if c.At("workspace").Exists() {
		return c
	}
	for dir, last := path.Join(c.dir, cmp.Or(c.Text("package", "workspace"), "..")), c.dir; dir != last && !strings.HasPrefix(dir, ".."); dir, last = path.Dir(dir), dir {
		if outer, _ := readCargoFile(dir, read); outer.At("workspace").Exists() {
			return outer
		}
	}
	return cargoFile{}
}

// members returns the other packages of the workspace that c heads: those that
// it lists, and those inside it that any of them depends on by path.
func (c cargoFile) members(f *dep.Folder) []cargoFile {
	if !c.At("workspace").Exists() {
		return nil
	}
	dirs := text.AppendDistinct([]string{filepath.FromSlash(c.dir)}, c.listed()...)
	var all []cargoFile
	for i := 0; i < len(dirs); i++ {
		member, _ := readCargoFile(filepath.ToSlash(dirs[i]), readerOf(f))
		if c.excludes(member) {
			continue
		}
		for _, d := range member.declarations(c) {
			if d.Dir != "" && filepath.IsLocal(disk.Rel(c.dir, d.Dir)) {
				dirs = text.AppendDistinct(dirs, d.Dir)
			}
		}
		if i > 0 {
			all = append(all, member)
		}
	}
	return all
}

// listed returns the folders that the workspace's members name, or match as globs.
func (c cargoFile) listed() (dirs []string) {
	for _, pattern := range c.At("workspace", "members").Texts() {
		base, glob := doublestar.SplitPattern(path.Join(pattern, manifestName))
		files, _ := doublestar.Glob(os.DirFS(disk.Join(c.dir, base)), glob, doublestar.WithNoFollow())
		for _, file := range files {
			dirs = append(dirs, disk.Join(c.dir, path.Join(base, path.Dir(file))))
		}
	}
	return dirs
}

// excludes reports whether a workspace leaves a folder below it to itself. As in
// Cargo, a member that is listed without a glob stays one.
func (c cargoFile) excludes(inner cargoFile) bool {
	holds := func(folder string) bool {
		return !strings.HasPrefix(disk.Rel(disk.Join(c.dir, folder), inner.dir), "..")
	}
	return slices.ContainsFunc(c.At("workspace", "exclude").Texts(), holds) &&
		!slices.ContainsFunc(c.At("workspace", "members").Texts(), holds)
}
