package pypi

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// adjustments are the rules that change what a project declares, by normalized name.
type adjustments struct {
	// overrides replace the declared ranges, and constraints narrow them.
	overrides, constraints map[string][]dep.Dependency
	// sources are uv's for the whole workspace, whose folder is root.
	sources dep.Value
	root    string
	globs   []string
}

// readAdjustments reads uv's rules, which only a workspace's root can give, PDM's,
// and the files that pip's and uv's variables name.
func readAdjustments(f *dep.Folder) adjustments {
	a := adjustments{overrides: map[string][]dep.Dependency{}, constraints: map[string][]dep.Dependency{}, root: workspaceRoot(f.Dir)}
	add := func(to map[string][]dep.Dependency, file string, rules []dep.Dependency) {
		for _, d := range rules {
			if d.Indirect = true; d.File == "" {
				d.File = file
			}
			to[normalize(d.Name)] = append(to[normalize(d.Name)], d)
		}
	}
	pyprojectFile, uvFile := filepath.Join(a.root, "pyproject.toml"), filepath.Join(a.root, "uv.toml")
	pyproject, _ := dep.Load(f, pyprojectFile, dep.ParseValue)
	uv, _ := dep.Load(f, uvFile, dep.ParseValue)
	tool := pyproject.At("tool")
	a.sources, a.globs = tool.At("uv", "sources"), tool.At("uv", "workspace", "members").Texts()
	for _, file := range []string{uvFile, pyprojectFile} {
		add(a.overrides, file, parseAll(uv.At("override-dependencies").Texts(), a.root, false))
		add(a.constraints, file, parseAll(uv.At("constraint-dependencies").Texts(), a.root, false))
		uv = tool.At("uv")
	}
	for name, value := range tool.At("pdm", "resolution", "overrides").Entries() {
		spec := strings.TrimSpace(value.Text())
		if scheme().Valid(spec) {
			spec = "==" + spec
		} else if strings.Contains(spec, "://") {
			spec = " @ " + spec
		}
		add(a.overrides, pyprojectFile, parseAll([]string{name + spec}, a.root, false))
	}
	add(a.overrides, "", listedIn(f, os.Getenv("UV_OVERRIDE"), os.Getenv("PDM_OVERRIDE")))
	add(a.constraints, "", listedIn(f, os.Getenv("PIP_CONSTRAINT"), os.Getenv("UV_CONSTRAINT")))
	return a
}

// listedIn reads the requirements files that some variables name.
func listedIn(f *dep.Folder, variables ...string) []dep.Dependency {
	r := &requirements{Folder: f, seen: map[string]bool{}}
	for _, file := range strings.Fields(strings.Join(variables, " ")) {
		r.read(disk.Join(f.Dir, file), true)
	}
	return r.all
}

// apply returns a name's lines under the rules. An override takes the place of
// every line, but keeps the first one's spelling and part in the project.
func (a adjustments) apply(name string, lines []dep.Dependency) []dep.Dependency {
	if overrides := a.overrides[name]; len(overrides) > 0 {
		first := declaration(lines)
		lines = slices.Clone(overrides)
		for i := range lines {
			lines[i].Name, lines[i].Dev, lines[i].Indirect = first.Name, first.Dev, first.Indirect
		}
	}
	source := entryOf(a.sources, name)
	for i, d := range lines {
		if d.Published() && source.At("workspace").Is(true) {
			lines[i].Dir = a.member(name)
		} else if d.Published() {
			lines[i] = withSource(d, source, a.root)
		}
	}
	return append(lines, a.constraints[name]...)
}

// member returns the folder of the workspace's package of that name.
func (a adjustments) member(name string) string {
	for _, glob := range append([]string{"."}, a.globs...) {
		dirs, _ := doublestar.Glob(os.DirFS(a.root), path.Clean(glob), doublestar.WithNoFollow())
		for _, dir := range dirs {
			if dir = disk.Join(a.root, dir); normalize(manifestIn(dir).Name) == name {
				return dir
			}
		}
	}
	return ""
}
