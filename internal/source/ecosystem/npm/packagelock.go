package npm

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// packageLock is package-lock.json. Versions 2 and 3 key every package by its
// folder; version 1 is a tree.
type packageLock struct {
	Packages map[string]struct {
		Name     string `json:"name"`
		Version  string `json:"version"`
		Resolved string `json:"resolved"`
		Link     bool   `json:"link"`
		sections
	} `json:"packages"`
	lockTree
	LockfileVersion int `json:"lockfileVersion"`
}

type lockTree struct {
	Version      string              `json:"version"`
	Dependencies map[string]lockTree `json:"dependencies"`
}

func parsePackageLock(data []byte) (lockfile, error) {
	l, err := dep.JSON[packageLock](data)
	if err == nil && l.LockfileVersion == 0 && l.Packages == nil && l.Dependencies == nil {
		err = errors.New("it has no lockfileVersion and no packages")
	}
	return l, err
}

func (l packageLock) find(q query) (entry, bool) {
	if l.Packages == nil {
		node, ok := l.Dependencies[q.name]
		return resolved(q.name, node.Version, q.root.dir), ok && q.member == "."
	}
	member := q.member
	if member == "." {
		member = ""
	}
	importer, ok := l.Packages[member]
	// As Node does: the member's own node_modules, then each one above it.
	for dir := q.member; ok; dir = path.Dir(dir) {
		if e, found := l.at(path.Join(dir, "node_modules", q.name), q.root.dir); found {
			e.current = importer.specifier(q.name) == q.specifier
			return e, true
		}
		ok = dir != "."
	}
	return entry{}, false
}

func (l packageLock) at(folder, root string) (entry, bool) {
	const modules = "node_modules/"
	p, ok := l.Packages[folder]
	i := strings.LastIndex(folder, modules)
	if !ok || i < 0 {
		return entry{}, false
	}
	e := entry{address: p.Resolved}
	e.Package, e.Version = cmp.Or(p.Name, folder[i+len(modules):]), p.Version
	switch {
	case p.Link:
		e.Dir = disk.Join(root, p.Resolved)
	case strings.HasPrefix(p.Resolved, "file:"):
		e.Dir, e.Archive = local(root, strings.TrimPrefix(p.Resolved, "file:"))
	case isGit(p.Resolved):
		e.Git = parseGit(p.Resolved)
	}
	return e, true
}

func (l packageLock) packages() []dep.Dependency {
	if l.Packages == nil {
		return l.flatten(nil)
	}
	var all []dep.Dependency
	for _, folder := range slices.Sorted(maps.Keys(l.Packages)) {
		if e, ok := l.at(folder, ""); ok {
			all = append(all, e.Dependency)
		}
	}
	return all
}

func (t lockTree) flatten(all []dep.Dependency) []dep.Dependency {
	for _, name := range slices.Sorted(maps.Keys(t.Dependencies)) {
		node := t.Dependencies[name]
		all = node.flatten(append(all, resolved(name, node.Version, "").Dependency))
	}
	return all
}
