package crates

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// cargoLock is Cargo.lock, versions 1 to 4.
type cargoLock struct {
	Packages []locked `toml:"package"`
}

// locked is one package. Those on disk have no source.
type locked struct {
	Name     string `toml:"name"`
	Version  string `toml:"version"`
	Source   string `toml:"source"`
	Checksum string `toml:"checksum"`
	// Replace names the package that a replace table puts in this one's place.
	Replace string `toml:"replace"`
	// Edges are "name", "name version" or "name version (source)", as needed to
	// tell packages apart.
	Edges []string `toml:"dependencies"`
}

func (p locked) inRegistry() bool { return p.Source != "" && !strings.HasPrefix(p.Source, "git+") }

// lockIndex finds a lockfile's packages by name.
type lockIndex map[string][]locked

func (l cargoLock) index() lockIndex {
	index := lockIndex{}
	for _, p := range l.Packages {
		index[p.Name] = append(index[p.Name], p)
	}
	return index
}

// follow returns the packages that an edge may mean. One that names no source
// means the package on disk, if there is one.
func (index lockIndex) follow(edge string) []locked {
	parts := append(strings.Fields(edge), "", "", "")
	var found []locked
	for _, p := range index[parts[0]] {
		source, _, _ := strings.Cut(p.Source, "#")
		switch {
		case parts[1] != "" && parts[1] != p.Version:
		case parts[2] == "" && p.Source == "" && parts[1] != "":
			return []locked{p}
		case parts[2] == "" || parts[2] == "("+p.Source+")" || parts[2] == "("+source+")":
			found = append(found, p)
		}
	}
	return found
}

// usedBy returns the packages that a member depends on, and whether the
// lockfile has that member. No name means every member.
func (index lockIndex) usedBy(member string) (direct lockIndex, listed bool) {
	members := index[member]
	if member == "" {
		members = slices.Concat(slices.Collect(maps.Values(index))...)
	}
	direct = lockIndex{}
	for _, p := range members {
		if p.Source != "" {
			continue
		}
		listed = true
		for _, edge := range p.Edges {
			for _, used := range index.follow(edge) {
				if !slices.ContainsFunc(direct[used.Name], func(seen locked) bool { return seen.Version == used.Version && seen.Source == used.Source }) {
					direct[used.Name] = append(direct[used.Name], used)
				}
			}
		}
	}
	return direct, listed
}

// apply reads a git source, which is "git+URL?branch=NAME#COMMIT".
func (p locked) apply(d dep.Dependency, file string) dep.Dependency {
	d.Version, d.File = p.Version, file
	if source, ok := strings.CutPrefix(p.Source, "git+"); ok {
		location, commit, _ := strings.Cut(source, "#")
		location, query, _ := strings.Cut(location, "?")
		options, _ := url.ParseQuery(query)
		d.Git = dep.Git{URL: location, Ref: cmp.Or(options.Get("tag"), options.Get("branch")), Commit: dep.Commit(commit)}
	}
	return d
}
