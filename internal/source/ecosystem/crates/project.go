package crates

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// cargoLock is Cargo.lock, versions 1 to 4.
type cargoLock struct {
	Packages []locked `toml:"package"`
}

// locked is one package. Those on disk have no source.
type locked struct {
	Name    string `toml:"name"`
	Version string `toml:"version"`
	Source  string `toml:"source"`
	// Edges are "name", "name version" or "name version (source)", as needed to
	// tell packages apart.
	Edges []string `toml:"dependencies"`
}

// readProject returns the project's file and its workspace's.
func readProject(f *dep.Folder) (own, root cargoFile) {
	read := readerOf(f)
	own, _ = readCargoFile(filepath.ToSlash(f.Dir), read)
	return own, own.workspace(read)
}

// readerOf reads manifests from disk. One that is missing or damaged reads as empty.
func readerOf(f *dep.Folder) dep.ReadFunc {
	return func(file string) ([]byte, error) {
		if file = filepath.FromSlash(file); !filepath.IsAbs(file) {
			return nil, nil // above a Windows drive
		}
		data, _ := dep.Load(f, file, func(data []byte) ([]byte, error) {
			_, err := dep.ParseValue(data)
			return data, err
		})
		return data, nil
	}
}

// dependencies gives the root of a workspace its members' too, under the names
// that it does not declare itself.
func dependencies(f *dep.Folder) []dep.Dependency {
	own, root := readProject(f)
	file := filepath.Join(f.Dir, "Cargo.lock")
	if root.Exists() && (!disk.Exists(file) || !root.excludes(own)) {
		file = filepath.Join(root.dir, "Cargo.lock")
	}
	lock, _ := dep.Load(f, file, dep.TOML[cargoLock])
	all := lock.settle(f, file, own, root)
	declared := slices.Clone(all)
	for _, member := range own.members(f) {
		for _, d := range lock.settle(f, file, member, root) {
			isLocal := d.Dir != "" || own.patched(d.Package) != ""
			if !isLocal && !slices.ContainsFunc(declared, func(other dep.Dependency) bool { return other.Name == d.Name }) {
				all = append(all, d)
			}
		}
	}
	_, listed := lock.usedBy(own.Text("package", "name"))
	for _, p := range lock.Packages {
		if listed && p.Source != "" {
			all = append(all, p.apply(dep.Dependency{Name: p.Name, Indirect: true}, file))
		}
	}
	return all
}

// settle returns what one manifest declares, at the versions that the lockfile in file has.
func (l cargoLock) settle(f *dep.Folder, file string, own, root cargoFile) []dep.Dependency {
	direct, _ := l.usedBy(own.Text("package", "name"))
	var all []dep.Dependency
	for _, declared := range own.declarations(root) {
		d := declared.Dependency
		d.File = filepath.Join(filepath.FromSlash(own.dir), manifestName)
		if p, ok := pick(f, file, d, direct); ok {
			d = p.apply(d, file)
			if p.Source == "" && d.Dir == "" {
				d.Dir, d.Git = cmp.Or(root.patched(d.Package), own.patched(d.Package)), dep.Git{}
			}
		}
		all = append(all, d)
	}
	return all
}

// usedBy returns the packages that a member depends on, and whether the
// lockfile has that member. No name means every member.
func (l cargoLock) usedBy(member string) (direct []locked, listed bool) {
	edges := map[string]bool{}
	for _, p := range l.Packages {
		if p.Source == "" && (member == "" || p.Name == member) {
			listed = true
			for _, edge := range p.Edges {
				edges[edge] = true
			}
		}
	}
	for _, p := range l.Packages {
		id := p.Name + " " + p.Version
		source, _, _ := strings.Cut(p.Source, "#")
		if edges[p.Name] || edges[id] || edges[id+" ("+p.Source+")"] || edges[id+" ("+source+")"] {
			direct = append(direct, p)
		}
	}
	return direct, listed
}

// pick tells a member's versions of one crate apart by the declared range.
func pick(f *dep.Folder, file string, d dep.Dependency, direct []locked) (locked, bool) {
	named := slices.DeleteFunc(slices.Clone(direct), func(p locked) bool { return p.Name != d.Package })
	fitting := slices.DeleteFunc(slices.Clone(named), func(p locked) bool { return scheme().Excludes(d.Range, p.Version) })
	if len(fitting) > 1 {
		fitting = slices.DeleteFunc(fitting, func(p locked) bool {
			return (p.Source == "") != (d.Dir != "") || strings.HasPrefix(p.Source, "git+") != (d.Git.URL != "")
		})
	}
	switch {
	case len(fitting) == 1:
		return fitting[0], true
	case len(fitting) > 1:
		f.Warnf("%s has several versions of %s that fit %s; name the version", file, d.Package, cmp.Or(d.Range, "it"))
	case len(named) > 0:
		f.Warnf("%s is out of date: it locks %s at %s, but %s asks for %s", file, d.Package, named[0].Version, manifestName, d.Range)
	}
	return locked{}, false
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
