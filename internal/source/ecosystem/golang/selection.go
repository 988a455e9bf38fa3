package golang

import (
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

func (b *build) require(from *modfile.File, file string) {
	for _, required := range from.Require {
		if !b.excluded[required.Mod] && semver.Compare(required.Mod.Version, b.highest[required.Mod.Path].version) > 0 {
			b.highest[required.Mod.Path] = requirement{required.Mod.Version, file}
		}
	}
}

// requireOfDependencies raises versions to what the members' dependencies require,
// as far as their go.mod files are on this machine. A tidy module lists the outcome
// itself, but a workspace does not, nor a module whose replacement has been edited.
func (b *build) requireOfDependencies() {
	seen := map[module.Version]bool{}
	var visit func(from *modfile.File)
	visit = func(from *modfile.File) {
		for _, required := range from.Require {
			if seen[required.Mod] || b.excluded[required.Mod] {
				continue
			}
			seen[required.Mod] = true
			file := b.modFileOf(required.Mod)
			parsed, ok := dep.Load(&dep.Folder{}, file, func(data []byte) (*modfile.File, error) { return modfile.ParseLax(file, data, nil) })
			if !ok {
				continue
			}
			// Since Go 1.17, a go.mod lists all that matters of its dependencies.
			if b.require(parsed, file); parsed.Go == nil || semver.Compare("v"+parsed.Go.Version, "v1.17") < 0 && semver.IsValid("v"+parsed.Go.Version) {
				visit(parsed)
			}
		}
	}
	for _, m := range b.members {
		visit(m.File)
	}
}

// modFileOf returns the go.mod of a dependency, or "" if it can add nothing.
func (b *build) modFileOf(m module.Version) string {
	if r, ok := b.replacementOf(m); ok && r.New.Version == "" {
		return filepath.Join(r.folder(), "go.mod")
	} else if ok {
		m = r.New
	}
	if stem, ok := downloadStem(b.cache, m); ok && (b.whole || len(b.members) > 1) {
		return stem + ".mod"
	}
	return ""
}

func (r replacement) folder() string { return disk.Join(r.dir, r.New.Path) }

func (r replacement) covers(m module.Version) bool { return r.Old.Version == "" || r.Old == m }

func (b *build) replacementOf(m module.Version) (replacement, bool) {
	for _, r := range b.replacements[m.Path] {
		if r.covers(m) {
			return r, true
		}
	}
	return replacement{}, false
}

// conflict returns another member's replacement that contradicts r. Only go.work can settle that.
func (b *build) conflict(r replacement, m module.Version) (replacement, bool) {
	if !slices.ContainsFunc(b.members, func(m member) bool { return m.file == r.file }) {
		return replacement{}, false
	}
	seen := map[string]bool{r.file: true}
	for _, other := range b.replacements[m.Path] {
		if !other.covers(m) || seen[other.file] {
			continue
		}
		seen[other.file] = true
		if other.New.Version != r.New.Version || r.New.Version != "" && other.New != r.New || r.New.Version == "" && other.folder() != r.folder() {
			return other, true
		}
	}
	return replacement{}, false
}
