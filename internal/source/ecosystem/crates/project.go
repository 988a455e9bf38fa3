package crates

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// workspace is a project with all that decides its versions.
type workspace struct {
	*dep.Folder
	// root is the workspace's manifest, or own if the project is in none.
	own, root cargoFile
	config    config
	lockfile  string
	lock      cargoLock
	index     lockIndex
	patches   map[string][]patch
	overrides map[string]patch
}

func readWorkspace(f *dep.Folder, c config) *workspace {
	read := readerOf(f)
	w := &workspace{Folder: f, config: c}
	w.own, _ = readCargoFile(filepath.ToSlash(f.Dir), read)
	if w.root = w.own.workspace(read); !w.root.Exists() || w.root.excludes(w.own) {
		w.root = w.own
	}
	w.lockfile = filepath.Join(w.root.dir, "Cargo.lock")
	w.lock, _ = dep.Load(f, w.lockfile, dep.TOML[cargoLock])
	w.index, w.patches, w.overrides = w.lock.index(), w.readPatches(), w.readPathOverrides()
	return w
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

// declarationOf returns how the project, or else its workspace, declares a crate
// from a registry, once patches are applied. It is nil if none does.
func (w *workspace) declarationOf(name string) *declaration {
	find := func(manifests ...cargoFile) *declaration {
		for _, manifest := range manifests {
			for _, d := range manifest.declarations(w.root) {
				if normalize(d.Package) != normalize(name) {
					continue
				}
				if p, ok := w.patchFor(d, ""); ok && p.Published() {
					return &p.declaration
				}
				return &d
			}
		}
		return nil
	}
	if d := find(w.own); d != nil {
		return d
	}
	return find(append(w.root.members(w.Folder), w.root, cargoFile{w.root.At("workspace"), w.root.dir})...)
}

// dependencies gives the root of a workspace its members' too, under the names
// that it does not declare itself.
func dependencies(f *dep.Folder) []dep.Dependency {
	w := readWorkspace(f, readConfig(f, os.Getenv))
	all, declared := w.settle(w.own), map[string]bool{}
	for _, d := range all {
		declared[d.Name] = true
	}
	for _, member := range w.own.members(f) {
		for _, d := range w.settle(member) {
			isLocal := d.Dir != "" || slices.ContainsFunc(w.patches[d.Package], func(p patch) bool { return p.Dir != "" && d.Version == "" })
			if !isLocal && !declared[d.Name] {
				all = append(all, d)
			}
		}
	}
	if _, listed := w.index.usedBy(w.own.Text("package", "name")); listed {
		for _, p := range w.lock.Packages {
			d := w.overridden(w.lockedAs(declaration{Dependency: dep.Dependency{Name: p.Name, Package: p.Name, Indirect: true}}, p))
			if p.Source != "" || d.Dir != "" {
				all = append(all, d)
			}
		}
	}
	return all
}

// settle returns what one manifest declares, at the versions that cargo would use.
func (w *workspace) settle(manifest cargoFile) []dep.Dependency {
	direct, _ := w.index.usedBy(manifest.Text("package", "name"))
	var all []dep.Dependency
	for _, declared := range manifest.declarations(w.root) {
		declared.File = filepath.Join(filepath.FromSlash(manifest.dir), manifestName)
		d := declared.Dependency
		if p, ok := w.pick(declared, direct[d.Package]); ok {
			d = w.lockedAs(declared, p)
		} else if p, ok := w.patchFor(declared, ""); ok && (p.replaces == "" || p.replaces == d.Version) {
			d = p.apply(d)
		}
		all = append(all, w.overridden(d))
	}
	return all
}

// lockedAs returns a declaration at its locked version. A patch at that same
// version takes its place, even if the lockfile does not say so yet.
func (w *workspace) lockedAs(declared declaration, p locked) dep.Dependency {
	if replacements := w.index.follow(p.Replace); len(replacements) == 1 {
		p = replacements[0]
	}
	d := p.apply(declared.Dependency, w.lockfile)
	if patch, ok := w.patchFor(declared, p.Version); ok && patch.Dir != "" {
		d.Dir, d.Git = patch.Dir, dep.Git{}
	} else if ok && patch.Published() {
		d.Git = dep.Git{}
	}
	return d
}

func (w *workspace) overridden(d dep.Dependency) dep.Dependency {
	if p, ok := w.overrides[d.Package]; ok {
		return p.apply(d)
	}
	return d
}

// pick tells a member's versions of one crate apart by the declared range and source.
func (w *workspace) pick(d declaration, named []locked) (locked, bool) {
	fitting := slices.DeleteFunc(slices.Clone(named), func(p locked) bool {
		patch, patched := w.patchFor(d, p.Version)
		return scheme().Excludes(d.Range, p.Version) || !w.sameSource(d, p) && (!patched || !w.sameSource(patch.declaration, p))
	})
	switch {
	case len(fitting) == 1:
		return fitting[0], true
	case len(fitting) > 1:
		w.Warnf("%s has several versions of %s that fit %s; name the version", w.lockfile, d.Package, cmp.Or(d.Range, "it"))
	case slices.ContainsFunc(named, func(p locked) bool { return !scheme().Excludes(d.Range, p.Version) }):
		w.Warnf("%s is out of date: it locks %s from a source that the project no longer names", w.lockfile, d.Package)
	case len(named) > 0:
		w.Warnf("%s is out of date: it locks %s at %s, but %s asks for %s", w.lockfile, d.Package, named[0].Version, manifestName, d.Range)
	}
	return locked{}, false
}

// sameSource reports whether a locked package is from where d says.
func (w *workspace) sameSource(d declaration, p locked) bool {
	switch {
	case d.Dir != "":
		return p.Source == ""
	case d.Git.URL != "":
		at := p.apply(dep.Dependency{}, "").Git
		return strings.EqualFold(bareIndex(at.URL), bareIndex(d.Git.URL)) && (at.Ref == "" || at.Ref == d.Git.Ref) && (d.Git.Commit == "" || d.Git.Commit == at.Commit)
	case d.registry == "":
		return p.inRegistry() && !slices.Contains(w.config.names("registries"), w.config.nameOf(p.Source))
	}
	return p.inRegistry() && !isDefaultIndex(p.Source) && w.config.serves(d.registry, p.Source)
}
