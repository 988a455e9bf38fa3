package nuget

import (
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
	projects := projectsIn(f)
	all := packagesConfig(f, f.Dir)
	for _, project := range projects {
		all = append(all, projectDependencies(f, project)...)
	}
	if central := filepath.Join(f.Dir, "Directory.Packages.props"); len(projects) == 0 && disk.Exists(central) {
		for _, r := range evaluateIn(f, central, os.Getenv).references("PackageVersion", "GlobalPackageReference") {
			all = append(all, unambiguous(f, r.rows(r.versions...))...)
		}
	}
	return all
}

func projectsIn(f *dep.Folder) []string {
	if projects := disk.Match(f.Dir, projectFiles()...); len(projects) > 0 {
		return projects
	}
	return solutionProjects(f)
}

func evaluateIn(f *dep.Folder, project string, getenv func(string) string) *evaluation {
	read := func(file string) ([]byte, error) {
		if file = filepath.FromSlash(file); filepath.IsAbs(file) {
			if data, ok := f.Read(file); ok {
				return data, nil
			}
		}
		return nil, os.ErrNotExist
	}
	e, _ := evaluate(filepath.ToSlash(project), &evaluation{read: read, damaged: f.Damaged, getenv: getenv}) // f has the warning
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
	e, dir := evaluateIn(f, project, os.Getenv), filepath.Dir(project)
	locked, byName := readLock(f, e, project), map[string][]dep.Dependency{}
	for _, l := range locked {
		byName[strings.ToLower(l.Name)] = append(byName[strings.ToLower(l.Name)], l)
	}
	var all []dep.Dependency
	declared := map[string]bool{}
	for _, d := range e.dependencies() {
		declared[strings.ToLower(d.Name)] = true
		all = append(all, lockedAs(f, d, byName[strings.ToLower(d.Name)])...)
	}
	all = unambiguous(f, all)
	// The lockfile also knows of references that could not be evaluated here.
	var rest []dep.Dependency
	for _, l := range locked {
		switch {
		case declared[strings.ToLower(l.Name)]:
		case l.Indirect:
			all = append(all, l)
		default:
			rest = append(rest, l)
		}
	}
	if len(locked) == 0 && strings.EqualFold(e.property("CentralPackageTransitivePinningEnabled"), "true") {
		for _, r := range e.references("PackageVersion") {
			if pinned := unambiguous(&dep.Folder{}, r.rows(r.versions...))[0]; !declared[strings.ToLower(r.name)] {
				pinned.Indirect = true
				all = append(all, pinned)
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
		if l.Indirect {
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
	places := map[string]int{}
	for _, d := range rows {
		at, seen := places[strings.ToLower(d.Name)]
		if !seen {
			at, places[strings.ToLower(d.Name)], all = len(all), len(all), append(all, d)
		}
		differs := all[at].Version != d.Version && !scheme().Equal(all[at].Version, d.Version) || d.Version == "" && all[at].Range != d.Range
		if differs || d.Version == "" && d.Range == "" {
			f.Warnf("%s gives %s a version that depends on the target framework or the build; restore the project, or name the version", d.File, d.Name)
			all[at].Version, all[at].Range = "", ""
		}
	}
	return all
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
