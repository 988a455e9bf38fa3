package pypi

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

func parseManifest(file string, read dep.ReadFunc) (dep.Manifest, error) {
	data, err := read(file)
	if err != nil {
		return dep.Manifest{}, err
	}
	m, err := parserOf(path.Base(file), "")(data)
	for i, d := range m.Dependencies {
		m.Dependencies[i].Version, _ = scheme().Exact(d.Range)
	}
	return m, err
}

// parserOf returns the reader of a manifest in dir, by its name.
func parserOf(name, dir string) func([]byte) (dep.Manifest, error) {
	return func(data []byte) (dep.Manifest, error) {
		switch strings.ToLower(name) {
		case "setup.cfg":
			return parseSetupCfg(string(data), dir), nil
		case "metadata":
			return parseWheelManifest(data)
		case "setup.py":
			return parseSetupPy(string(data), dir), nil
		}
		doc, err := dep.ParseValue(data)
		switch name {
		case "Pipfile":
			return parsePipfile(doc, dir), err
		case "hatch.toml":
			return dep.Manifest{Dependencies: parseHatch(doc, dir)}, err
		}
		return parsePyproject(doc, dir), err
	}
}

// parseWheelManifest reads a METADATA file with its requirements.
func parseWheelManifest(data []byte) (dep.Manifest, error) {
	r, err := parseMetadata(data)
	m := dep.Manifest{Name: r.Name, Version: r.Version, Repositories: r.Repositories}
	headers, _, _ := strings.Cut(strings.ReplaceAll(string(data), "\r", ""), "\n\n")
	for line := range strings.Lines(headers) {
		if requirement, ok := strings.CutPrefix(line, "Requires-Dist:"); ok {
			if d, ok := parseRequirement(strings.TrimSpace(requirement), ""); ok {
				m.Dependencies = append(m.Dependencies, d)
			}
		}
	}
	return m, err
}

// manifestIn returns the first manifest in dir that names a package.
func manifestIn(dir string) dep.Manifest {
	for _, name := range manifestFiles() {
		if m, _ := dep.Load(&dep.Folder{}, filepath.Join(dir, name), parserOf(name, dir)); m.Name != "" {
			return m
		}
	}
	return dep.Manifest{}
}

func parsePyproject(doc dep.Value, dir string) dep.Manifest {
	project, tool := doc.At("project"), doc.At("tool")
	poetry := tool.At("poetry")
	m := dep.Manifest{
		Name:    cmp.Or(project.Text("name"), poetry.Text("name"), tool.Text("flit", "metadata", "dist-name"), tool.Text("flit", "metadata", "module")),
		Version: cmp.Or(project.Text("version"), poetry.Text("version")),
		Members: tool.At("uv", "workspace", "members").Texts(),
	}
	if tool.At("poetry-dynamic-versioning", "enable").Is(true) {
		m.Version = "" // a placeholder
	}
	links := []link{{"repository", poetry.Text("repository")}, {"homepage", poetry.Text("homepage")}}
	for _, urls := range []dep.Value{project.At("urls"), poetry.At("urls")} {
		for label, url := range urls.Entries() {
			links = append(links, link{label, url.Text()})
		}
	}
	m.Repositories = repositories(links)

	add := func(list dep.Value, dev bool) {
		m.Dependencies = append(m.Dependencies, parseAll(list.Texts(), dir, dev)...)
	}
	add(project.At("dependencies"), false)
	for name, extra := range project.At("optional-dependencies").Entries() {
		m.Dependencies = append(m.Dependencies, onlyIn("extra "+name, parseAll(extra.Texts(), dir, false))...)
	}
	add(tool.At("uv", "dev-dependencies"), true)
	for _, groups := range []dep.Value{doc.At("dependency-groups"), tool.At("pdm", "dev-dependencies")} {
		for _, group := range groups.Entries() {
			add(group, true)
		}
	}
	m.Dependencies = append(m.Dependencies, parseHatch(tool.At("hatch"), dir)...)
	sources := map[string]dep.Value{}
	for _, table := range []dep.Value{tool.At("hatch", "sources"), tool.At("hatch", "envs", "default", "sources"), tool.At("uv", "sources")} {
		for name, source := range table.Entries() {
			sources[normalize(name)] = source
		}
	}
	for i, d := range m.Dependencies {
		m.Dependencies[i] = withSource(d, sources[normalize(d.Name)], dir)
	}
	m.Dependencies = append(m.Dependencies, parseTable(poetry.At("dependencies"), dir, false)...)
	m.Dependencies = append(m.Dependencies, parseTable(poetry.At("dev-dependencies"), dir, true)...)
	for _, group := range poetry.At("group").Entries() {
		m.Dependencies = append(m.Dependencies, parseTable(group.At("dependencies"), dir, true)...)
	}
	return m
}

// parseHatch reads the dependencies of Hatch's environments, each of which is resolved alone.
func parseHatch(hatch dep.Value, dir string) (all []dep.Dependency) {
	for name, env := range hatch.At("envs").Entries() {
		if name == "default" {
			all = append(all, hatchDependencies(env, dir)...)
		} else {
			all = append(all, onlyIn("environment "+name, hatchDependencies(env, dir))...)
		}
	}
	return all
}

func hatchDependencies(env dep.Value, dir string) []dep.Dependency {
	return parseAll(append(env.At("dependencies").Texts(), env.At("extra-dependencies").Texts()...), dir, true)
}

// onlyIn adds to the conditions of dependencies.
func onlyIn(condition string, all []dep.Dependency) []dep.Dependency {
	for i, d := range all {
		all[i].Condition = strings.TrimSpace(condition + " " + d.Condition)
	}
	return all
}

// entryOf returns a table's entry for a normalized name, however the table spells it.
func entryOf(table dep.Value, name string) dep.Value {
	for key, entry := range table.Entries() {
		if normalize(key) == name {
			return entry
		}
	}
	return dep.Value{}
}

func parsePipfile(doc dep.Value, dir string) dep.Manifest {
	var m dep.Manifest
	for section, table := range doc.Entries() {
		if !disk.Fits(section, "source", "requires", "scripts", "pipenv") {
			m.Dependencies = append(m.Dependencies, parseTable(table, dir, section != "packages")...)
		}
	}
	return m
}

func parseAll(requirements []string, dir string, dev bool) []dep.Dependency {
	var all []dep.Dependency
	for _, requirement := range requirements {
		if d, ok := parseRequirement(requirement, dir); ok {
			d.Dev = dev
			all = append(all, d)
		}
	}
	return all
}

// parseTable reads poetry's and pipenv's tables, where a bare version is exact.
func parseTable(table dep.Value, dir string, dev bool) []dep.Dependency {
	var all []dep.Dependency
	for name, alternatives := range table.Entries() {
		for _, spec := range alternatives.List() {
			d := dep.Dependency{Name: name, Range: strings.TrimSpace(cmp.Or(spec.Text(), spec.Text("version"))), Dev: dev}
			d.Condition = strings.Join(dep.NonEmpty(spec.Text("python"), spec.Text("platform"), spec.Text("markers")), " ")
			if scheme().Valid(d.Range) {
				d.Range = "==" + d.Range
			}
			if name != "python" && validName(name) {
				all = append(all, withSource(d, spec, dir))
			}
		}
	}
	return all
}

// withSource applies the keys by which uv, poetry and pipenv point elsewhere.
// Of several, each under its marker, any may apply; the first that points elsewhere is taken.
func withSource(d dep.Dependency, specs dep.Value, dir string) dep.Dependency {
	for _, spec := range specs.List() {
		if pointed := withOneSource(d, spec, dir); !pointed.Published() {
			return pointed
		}
	}
	return d
}

func withOneSource(d dep.Dependency, spec dep.Value, dir string) dep.Dependency {
	if location := cmp.Or(spec.Text("path"), spec.Text("url"), spec.Text("file")); location != "" {
		at := located(d.Name, location, dir)
		d.Dir, d.Archive = at.Dir, at.Archive
	}
	if url := spec.Text("git"); url != "" {
		d.Git = dep.GitAt(url, cmp.Or(spec.Text("rev"), spec.Text("ref"), spec.Text("tag"), spec.Text("branch")))
		d.Git.Folder = spec.Text("subdirectory")
	}
	return d
}
