package crates

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/disk"
	"github.com/searchdocs/searchdocs/internal/ecosystem/dep"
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
	read := func(file string) ([]byte, error) {
		if file = filepath.FromSlash(file); !filepath.IsAbs(file) {
			return nil, nil // above a Windows drive
		}
		data, _ := dep.Load(f, file, func(data []byte) ([]byte, error) {
			_, err := dep.ParseValue(data)
			return data, err
		})
		return data, nil
	}
	own, _ = readCargoFile(filepath.ToSlash(f.Dir), read)
	return own, own.workspace(read)
}

func dependencies(f *dep.Folder) []dep.Dependency {
	own, root := readProject(f)
	file := filepath.Join(f.Dir, "Cargo.lock")
	if root.Exists() && (!disk.Exists(file) || !root.excludes(own)) {
		file = filepath.Join(root.dir, "Cargo.lock")
	}
	lock, _ := dep.Load(f, file, dep.TOML[cargoLock])
	direct, listed := lock.usedBy(own.Text("package", "name"))
	var all []dep.Dependency
	for _, declared := range own.declarations(root) {
		d := declared.Dependency
		d.File = filepath.Join(f.Dir, manifestName)
		if p, ok := pick(f, file, d, direct); ok {
			d = p.apply(d, file)
			if p.Source == "" && d.Dir == "" {
				d.Dir, d.Git = cmp.Or(root.patched(d.Package), own.patched(d.Package)), dep.Git{}
			}
		}
		all = append(all, d)
	}
	if len(all) == 0 && !own.At("package").Exists() { // a bare workspace stands for its members
		for _, p := range direct {
			if p.Source != "" {
				all = append(all, p.apply(dep.Dependency{Name: p.Name}, file))
			}
		}
	}
	for _, p := range lock.Packages {
		if listed && p.Source != "" {
			all = append(all, p.apply(dep.Dependency{Name: p.Name, Indirect: true}, file))
		}
	}
	return all
}

// excludes reports whether a workspace leaves a folder below it to itself.
func (c cargoFile) excludes(inner cargoFile) bool {
	return slices.ContainsFunc(c.At("workspace", "exclude").Texts(), func(folder string) bool {
		return !strings.HasPrefix(disk.Rel(disk.Join(c.dir, folder), inner.dir), "..")
	})
}

// patched returns the folder that a patch table puts in a package's place.
func (c cargoFile) patched(name string) string {
	for _, patches := range c.At("patch").Entries() {
		for key, spec := range patches.Entries() {
			if d := declare(key, spec, c.dir); d.Package == name && d.Dir != "" {
				return d.Dir
			}
		}
	}
	return ""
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
