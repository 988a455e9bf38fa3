package crates

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// patch is an entry of a patch or a replace table.
type patch struct {
	declaration
	// source is the registry or the repository whose crate it stands in for.
	source string
	// replaces is the one version that a replace table names.
	replaces string
}

// readPatches returns the patches by crate, in order of precedence. As in Cargo,
// those in a member's own manifest are ignored.
func (w *workspace) readPatches() map[string][]patch {
	all := map[string][]patch{}
	add := func(p patch, file string) {
		if p.File = file; p.Dir != "" {
			p.Version = w.versionIn(p.Dir)
		}
		all[p.Package] = append(all[p.Package], p)
	}
	manifest := configFile{cargoFile: w.root, file: filepath.Join(w.root.dir, manifestName)}
	for _, file := range append(w.config.files[:len(w.config.files):len(w.config.files)], manifest) {
		for source, patches := range file.At("patch").Entries() {
			for key, spec := range patches.Entries() {
				add(patch{declaration: declare(key, spec, file.dir), source: source}, file.file)
			}
		}
	}
	for id, spec := range w.root.At("replace").Entries() {
		id = id[strings.LastIndexByte(id, '#')+1:]
		if at := strings.IndexAny(id, ":@"); at > 0 {
			add(patch{declaration: declare(id[:at], spec, w.root.dir), replaces: id[at+1:]}, manifest.file)
		}
	}
	return all
}

func (w *workspace) versionIn(dir string) string {
	m, _ := parseManifest(path.Join(filepath.ToSlash(dir), manifestName), readerOf(w.Folder))
	return m.Version
}

// patchFor returns the patch that fits a declaration, or the version of it that is locked.
func (w *workspace) patchFor(d declaration, locked string) (patch, bool) {
	for _, p := range w.patches[d.Package] {
		v := cmp.Or(p.replaces, p.Version)
		fits := v == "" || scheme().Equal(v, locked) || locked == "" && !scheme().Excludes(d.Range, v)
		if d.Dir == "" && fits && w.covers(p, d) {
			return p, true
		}
	}
	return patch{}, false
}

// covers reports whether a patch is for the source that d comes from.
func (w *workspace) covers(p patch, d declaration) bool {
	source := cmp.Or(d.Git.URL, d.registry, defaultRegistry)
	return p.replaces != "" || strings.EqualFold(bareIndex(p.source), bareIndex(source)) ||
		strings.Contains(p.source, "://") && d.Git.URL == "" && w.config.nameOf(p.source) == source
}

func (p patch) apply(d dep.Dependency) dep.Dependency {
	d.Dir, d.Git, d.Version, d.File = p.Dir, p.Git, cmp.Or(p.Version, p.replaces), p.File
	if p.Published() {
		d.Range = p.Range
	}
	return d
}

// readPathOverrides finds the crates in the folders that the configuration's
// "paths" lists. Each stands in for any version of its name.
func (w *workspace) readPathOverrides() map[string]patch {
	all := map[string]patch{}
	for _, file := range w.config.files {
		for _, folder := range file.At("paths").Texts() {
			root := disk.Join(file.dir, folder)
			_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
				if err != nil || !entry.IsDir() {
					return err
				}
				const deepest = 4
				if name != "." && disk.Fits(entry.Name(), ".*", "target") || strings.Count(name, "/") > deepest {
					return fs.SkipDir
				}
				dir := disk.Join(root, name)
				m, _ := parseManifest(path.Join(filepath.ToSlash(dir), manifestName), readerOf(&dep.Folder{}))
				if _, taken := all[m.Name]; !taken && m.Name != "" {
					all[m.Name] = patch{declaration: declaration{Dependency: dep.Dependency{Dir: dir, Version: m.Version, File: file.file}}}
				}
				return nil
			})
		}
	}
	return all
}
