package nuget

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// dependencies reads the projects in the folder, or else those of its solution,
// or else the central versions.
func dependencies(f *dep.Folder) []dep.Dependency {
	projects := disk.Match(f.Dir, projectFiles()...)
	if len(projects) == 0 {
		projects = solutionProjects(f)
	}
	all := packagesConfig(f, f.Dir)
	for _, project := range projects {
		all = append(all, projectDependencies(f, project)...)
	}
	if central := filepath.Join(f.Dir, "Directory.Packages.props"); len(projects) == 0 && disk.Exists(central) {
		for _, r := range evaluateIn(f, central).references("PackageVersion", "GlobalPackageReference") {
			all = append(all, unambiguous(f, r.rows(r.declared...))...)
		}
	}
	return all
}

func evaluateIn(f *dep.Folder, project string) *evaluation {
	read := func(file string) ([]byte, error) {
		if file = filepath.FromSlash(file); filepath.IsAbs(file) {
			if data, ok := f.Read(file); ok {
				return data, nil
			}
		}
		return nil, os.ErrNotExist
	}
	e, _ := evaluate(filepath.ToSlash(project), read, f.Damaged) // f has the warning
	return e
}

// solutionProjects takes the quoted paths of a .sln or .slnx.
func solutionProjects(f *dep.Folder) []string {
	var projects []string
	for _, solution := range disk.Match(f.Dir, "*.sln", "*.slnx") {
		data, _ := f.Read(solution)
		for quoted := range strings.SplitSeq(string(data), `"`) {
			if file := disk.Join(f.Dir, quoted); disk.Fits(filepath.Base(file), projectFiles()...) {
				projects = append(projects, file)
			}
		}
	}
	return dep.NonEmpty(projects...)
}

func projectDependencies(f *dep.Folder, project string) []dep.Dependency {
	e, dir := evaluateIn(f, project), filepath.Dir(project)
	declared, locked := e.dependencies(), readLock(f, project)
	var all []dep.Dependency
	for _, d := range declared {
		all = append(all, lockedAs(f, d, locked)...)
	}
	all = unambiguous(f, all)
	// The lockfile also knows of references that could not be evaluated here.
	var rest []dep.Dependency
	for _, l := range locked {
		if !slices.ContainsFunc(declared, func(d dep.Dependency) bool { return strings.EqualFold(d.Name, l.Name) }) {
			if l.Indirect {
				all = append(all, l)
			} else {
				rest = append(rest, l)
			}
		}
	}
	return slices.Concat(unambiguous(f, rest), packagesConfig(f, dir), e.projects(), all)
}

// lockedAs returns d at each version that the lockfile has for it, unless the
// project has since asked for another.
func lockedAs(f *dep.Folder, d dep.Dependency, locked []dep.Dependency) []dep.Dependency {
	var rows []dep.Dependency
	var stale *dep.Dependency
	for _, l := range locked {
		if l.Indirect || !strings.EqualFold(l.Name, d.Name) {
			continue
		}
		requested, _, _ := strings.Cut(strings.Trim(l.Range, "[]"), ",")
		if scheme().Excludes(d.Range, l.Version) || d.Version != "" && !scheme().Equal(d.Version, l.Version) && !scheme().Equal(d.Version, requested) {
			stale = &l
			continue
		}
		row := d
		row.Version, row.File = l.Version, l.File
		rows = append(rows, row)
	}
	if rows != nil {
		return rows
	}
	if stale != nil {
		f.Warnf("%s is out of date: it locks %s at %s, but %s asks for %s", stale.File, d.Name, stale.Version, filepath.Base(d.File), d.Range)
	}
	return []dep.Dependency{d}
}

// unambiguous gives each name one row, with no version if conditions decide it.
func unambiguous(f *dep.Folder, rows []dep.Dependency) []dep.Dependency {
	var all []dep.Dependency
	for _, d := range rows {
		at := slices.IndexFunc(all, func(other dep.Dependency) bool { return strings.EqualFold(other.Name, d.Name) })
		if at < 0 {
			all = append(all, d)
		} else if !scheme().Equal(all[at].Version, d.Version) {
			f.Warnf("%s gives %s a version that depends on the target framework or the build; name the version", d.File, d.Name)
			all[at].Version, all[at].Range = "", ""
		}
	}
	return all
}

// readLock reads packages.lock.json, or else what the last restore left in obj.
func readLock(f *dep.Folder, project string) []dep.Dependency {
	dir, name := filepath.Dir(project), strings.TrimSuffix(filepath.Base(project), filepath.Ext(project))
	for _, source := range []struct {
		file  string
		parse func([]byte) ([]dep.Dependency, error)
	}{{"packages." + name + ".lock.json", parseLock}, {"packages.lock.json", parseLock}, {"obj/project.assets.json", parseAssets}} {
		file := disk.Join(dir, source.file)
		if all, ok := dep.Load(f, file, source.parse); ok {
			for i := range all {
				all[i].File = file
			}
			return all
		}
	}
	return nil
}

func parseLock(data []byte) ([]dep.Dependency, error) {
	type lock struct {
		// Dependencies are keyed by framework, then by name.
		Dependencies map[string]map[string]struct{ Type, Requested, Resolved string }
	}
	l, err := dep.JSON[lock](data)
	if err == nil && l.Dependencies == nil {
		err = errors.New("it has no dependencies")
	}
	var all []dep.Dependency
	for _, framework := range slices.Sorted(maps.Keys(l.Dependencies)) {
		for _, name := range slices.Sorted(maps.Keys(l.Dependencies[framework])) {
			if p := l.Dependencies[framework][name]; p.Resolved != "" {
				all = append(all, dep.Dependency{Name: name, Version: p.Resolved, Range: p.Requested, Indirect: p.Type != "Direct"})
			}
		}
	}
	return all, err
}

func parseAssets(data []byte) ([]dep.Dependency, error) {
	type assets struct {
		// Libraries are keyed by "name/version".
		Libraries map[string]struct{ Type string }
		Project   struct {
			Frameworks map[string]struct {
				Dependencies map[string]struct{ Version string }
			}
		}
	}
	a, err := dep.JSON[assets](data)
	requested := map[string]string{}
	for _, framework := range slices.Sorted(maps.Keys(a.Project.Frameworks)) {
		for name, d := range a.Project.Frameworks[framework].Dependencies {
			requested[strings.ToLower(name)] = d.Version
		}
	}
	var all []dep.Dependency
	for _, key := range slices.Sorted(maps.Keys(a.Libraries)) {
		if name, v, _ := strings.Cut(key, "/"); a.Libraries[key].Type == "package" {
			wish, direct := requested[strings.ToLower(name)]
			all = append(all, dep.Dependency{Name: name, Version: v, Range: wish, Indirect: !direct})
		}
	}
	return all, err
}

func packagesConfig(f *dep.Folder, dir string) []dep.Dependency {
	file := filepath.Join(dir, "packages.config")
	config, _ := dep.Load(f, file, dep.XML[dep.Node])
	var all []dep.Dependency
	for _, p := range config.All("package") {
		d := dep.Dependency{Name: p.Attr("id"), File: file, Dev: p.Attr("developmentDependency") == "true"}
		all = append(all, versioned(d, p.Attr("version")))
	}
	return all
}
