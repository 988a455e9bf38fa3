package npm

import (
	"errors"
	"maps"
	"slices"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// bunLock is bun.lock. A package is a list that starts with "name@address",
// keyed by its name if hoisted and by "dependent/name" if not.
type bunLock struct {
	Workspaces map[string]struct {
		Name string `json:"name"`
		sections
	} `json:"workspaces"`
	Packages  map[string][1]string `json:"packages"`
	Overrides map[string]string    `json:"overrides"`
}

func parseBunLock(data []byte) (lockfile, error) {
	l, err := dep.JSON[bunLock](data)
	if err == nil && l.Workspaces == nil {
		err = errors.New("it has no workspaces")
	}
	return l, err
}

func (l bunLock) find(q query) (entry, bool) {
	member, keys := "", []string{q.name}
	if q.member != "." {
		member, keys = q.member, []string{l.Workspaces[q.member].Name + "/" + q.name, q.name}
	}
	importer, listed := l.Workspaces[member]
	for _, key := range keys {
		if p, ok := l.Packages[key]; ok && listed {
			name, address := splitName(p[0])
			e := resolved(name, address, q.root.dir)
			e.current = importer.specifier(q.name) == q.specifier || l.Overrides[q.name] != ""
			return e, true
		}
	}
	return entry{}, false
}

func (l bunLock) packages() []dep.Dependency {
	var all []dep.Dependency
	for _, key := range slices.Sorted(maps.Keys(l.Packages)) {
		name, address := splitName(l.Packages[key][0])
		all = append(all, resolved(name, address, "").Dependency)
	}
	return all
}
