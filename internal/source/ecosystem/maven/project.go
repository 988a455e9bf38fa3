package maven

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/base/text"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

func parseManifest(file string, read dep.ReadFunc) (dep.Manifest, error) {
	inTree := func(name string) ([]byte, error) {
		if name == "" || strings.HasPrefix(name, "../") {
			return nil, os.ErrNotExist
		}
		return read(name)
	}
	m, err := newLoader(inTree, "").model(file)
	if err != nil {
		return dep.Manifest{}, err
	}
	manifest := dep.Manifest{Name: m.name(), Repositories: m.repositories(), Members: m.poms[0].listedModules()}
	manifest.Dependencies = m.dependencies(&unknowns{})
	if v := m.expand("${project.version}"); scheme().Valid(v) {
		manifest.Version = v
	}
	if m.poms[0].discoversModules() {
		manifest.Members = []string{"*"}
	}
	return manifest, nil
}

// loaderFor returns a loader for the build in f.Dir, as this machine would run it.
func loaderFor(f *dep.Folder, getenv func(string) string) *loader {
	read := func(file string) ([]byte, error) {
		if data, ok := f.Read(filepath.FromSlash(file)); ok {
			return data, nil
		}
		return nil, os.ErrNotExist
	}
	in := readInvocation(f, getenv)
	l := newLoader(read, "")
	l.invocation, l.damaged = in, f.Damaged
	own, users := in.localRepository(), findLocalRepository(getenv)
	l.published = func(name, v string) string {
		files := append([]string{own.file(name, v, ".pom"), users.file(name, v, ".pom")}, cachedByGradle(name, v, ".pom")...)
		return filepath.ToSlash(files[max(0, slices.IndexFunc(files, disk.Exists))])
	}
	return l
}

// readProject returns the model of the POM in f.Dir, within its build.
func readProject(f *dep.Folder, getenv func(string) string) (model, error) {
	l, file := loaderFor(f, getenv), path.Join(filepath.ToSlash(f.Dir), manifestName)
	m, err := l.model(file)
	if err != nil {
		return m, err
	}
	seen := map[string]bool{}
	for _, p := range m.poms {
		if !p.downloaded() {
			l.addModules(p, seen)
		}
	}
	// The POM that lists this one as a module need not be its parent.
	for inner, dir := file, path.Dir(file); dir != path.Dir(dir); dir = path.Dir(dir) {
		outer, err := l.pom(path.Join(path.Dir(dir), manifestName))
		if err == nil && slices.ContainsFunc(outer.listedModules(), func(module string) bool { return outer.beside(module) == inner }) {
			l.addModules(outer, seen)
			inner = outer.file
		}
	}
	clear(l.models) // a parent may be among the modules
	return l.model(file)
}

// unknowns gathers the names that have no version, by the reason.
type unknowns struct{ names map[string][]string }

func (u *unknowns) add(name string, reason error) {
	if reason == nil {
		return
	}
	if u.names == nil {
		u.names = map[string][]string{}
	}
	u.names[reason.Error()] = append(u.names[reason.Error()], name)
}

func (u *unknowns) report(f *dep.Folder, file string) {
	for _, reason := range slices.Sorted(maps.Keys(u.names)) {
		f.Warnf("%s leaves the version of %s unknown: %s", file, text.Clip(strings.Join(u.names[reason], ", "), 300), text.Inert(reason))
	}
}

func pomDependencies(f *dep.Folder) []dep.Dependency {
	m, err := readProject(f, os.Getenv)
	if err != nil {
		return nil
	}
	var unknown unknowns
	all := m.dependencies(&unknown)
	for i, d := range all {
		// A module of the same build is local, unless an earlier release is asked for.
		if v, ok := m.module(d.Name); ok && v == d.Version {
			all[i].Dir = filepath.FromSlash(path.Dir(m.modules[d.Name]))
		} else {
			all[i] = m.relocated(d)
		}
	}
	unknown.report(f, filepath.Join(f.Dir, manifestName))
	return append(all, m.managedOnly(all)...)
}

// relocated follows the notices that downloaded POMs leave in place of an artifact.
func (l *loader) relocated(d dep.Dependency) dep.Dependency {
	for range longestChain {
		name := cmp.Or(d.Package, d.Name)
		file := l.published(name, d.Version)
		if p, err := l.pom(file); err != nil || len(p.All("distributionManagement", "relocation")) == 0 {
			break
		}
		m, _ := l.model(file)
		to, at, moved := m.relocation(name, d.Version)
		if !moved {
			break
		}
		d.Package, d.File = to, filepath.FromSlash(file)
		d = versioned(d, at)
	}
	return d
}
