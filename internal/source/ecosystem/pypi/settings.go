package pypi

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// config reads the settings that choose the indexes of one package.
type config struct {
	*dep.Client
	name string // normalized
	// dir is the project's folder, and root that of its uv workspace. Both may be empty.
	dir, root string
	pyproject dep.Value
	// pip holds the user's options for pip, once they are read.
	pip *pipOptions
	// failure is the first setting that could not be followed.
	failure error
}

// planFor returns where the project's manager would look for name.
func planFor(c *dep.Client, name string) (plan, error) {
	s := &config{Client: c, name: normalize(name), dir: projectDir(c.Project.Dir)}
	s.root = workspaceRoot(s.dir)
	s.pyproject = s.load(s.dir, "pyproject.toml")
	chosen, assigned := s.configured()
	if !assigned {
		chosen = s.narrowedByLock(chosen)
	}
	for _, step := range chosen.steps {
		for i, x := range step {
			step[i].location = s.usable(x)
		}
	}
	if s.failure != nil {
		return plan{}, dep.UnknownRegistry(name, s.failure.Error())
	}
	return chosen, nil
}

// manager reads one tool's settings. assigned says that they name this package's index.
type manager struct {
	// lockfile and table are the signs that a project uses it.
	lockfile, table string
	read            func() (_ plan, assigned bool)
}

// configured takes the first manager that the project's own files configure,
// likeliest first. Failing that, it takes the user's settings for the likeliest.
func (s *config) configured() (_ plan, assigned bool) {
	managers := []manager{
		{"uv.lock", "uv", s.fromUV}, {"poetry.lock", "poetry", s.fromPoetry}, {"pdm.lock", "pdm", s.fromPDM},
		{"Pipfile", "pipenv", s.fromPipenv}, {"hatch.toml", "hatch", s.fromHatch}, {"requirements.txt", "pip", s.fromRequirements},
	}
	likelihood := func(m manager) int {
		switch {
		case s.root != "" && disk.Exists(filepath.Join(s.root, m.lockfile)):
			return 2
		case s.pyproject.At("tool", m.table).Exists():
			return 1
		}
		return 0
	}
	slices.SortStableFunc(managers, func(a, b manager) int { return likelihood(b) - likelihood(a) })
	for _, m := range managers {
		if found, assigned := m.read(); assigned || slices.ContainsFunc(found.indexes(), func(x index) bool { return x.ofProject }) {
			return found, assigned
		}
	}
	// A project with no manager of its own may be installed by `uv pip` or by pip.
	uv, _ := s.fromUV()
	likeliest, _ := managers[0].read()
	for _, found := range []plan{likeliest, s.fromPip(), uv} {
		if slices.ContainsFunc(found.indexes(), func(x index) bool { return x.location != "" && x != s.defaultIndex() }) {
			return found, false
		}
	}
	return s.fromPip(), false
}

// projectDir returns the nearest folder that holds a Python project, or else start.
func projectDir(start string) string {
	for dir := range disk.Upwards(start) {
		if len(disk.Match(dir, slices.Concat(manifestFiles(), markerFiles())...)) > 0 {
			return dir
		}
	}
	return start
}

// load reads a TOML file of settings.
func (s *config) load(dir, name string) dep.Value {
	if dir == "" {
		return dep.Value{}
	}
	var f dep.Folder
	doc, _ := dep.Load(&f, disk.Join(dir, name), dep.ParseValue)
	if f.Incomplete {
		s.failIfAboutIndexes(disk.Join(dir, name))
	}
	return doc
}

// aboutIndexes matches the words by which the managers' files choose an index.
var aboutIndexes = text.Pattern(`(?im)index|\bsources?\s*\]|find-links|\[pypi|^\s*-[if]\b`)

// failIfAboutIndexes leaves the package's index unknown if a damaged file may choose it.
func (s *config) failIfAboutIndexes(file string) {
	if data, err := dep.ReadFile(file); err != nil || aboutIndexes().Match(data) {
		s.fail(fmt.Errorf("%s cannot be read", file))
	}
}

func (s *config) fail(err error) { s.failure = cmp.Or(s.failure, err) }

// assignedTo returns the indexes of those names. One that is not defined is a failure.
func (s *config) assignedTo(names []string, among []index) plan {
	var step []index
	for _, name := range dep.NonEmpty(names...) {
		i := slices.IndexFunc(among, func(x index) bool { return strings.EqualFold(x.name, name) })
		switch {
		case i >= 0:
			step = append(step, among[i])
		case strings.EqualFold(name, "pypi"):
			step = append(step, s.defaultIndex())
		default:
			s.fail(fmt.Errorf("the project assigns it to the index %q, which it does not define", name))
		}
	}
	return plan{}.publicLast(step...)
}

// locate makes a path in a file of dir absolute, and leaves a URL as it is.
func locate(dir, location string) string {
	for _, root := range []string{"file:///${PROJECT_ROOT}/", "{root:uri}/"} {
		location = strings.TrimPrefix(location, root)
	}
	if location == "" || strings.Contains(location, "://") || strings.HasPrefix(location, "$") {
		return location
	}
	return disk.Join(dir, strings.TrimPrefix(location, "file:"))
}

// usable returns an index's location as pip takes it: with variables and the
// login filled in, and a path as a URL, since pip splits its variables at spaces.
func (s *config) usable(x index) string {
	location, err := s.ExpandEnv(x.location)
	if err != nil {
		s.fail(err)
	}
	if u, ok := dep.WebURL(location); ok {
		if x.password != "" || x.user != "" {
			u.User = url.UserPassword(cmp.Or(x.user, u.User.Username()), x.password)
			return u.String()
		}
		return location
	}
	if filepath.IsAbs(location) {
		return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(location), "/")}).String()
	}
	if location != "" && (!strings.HasPrefix(location, "file://") || strings.ContainsAny(location, " \t\r\n\x00")) {
		s.fail(errors.New(location + " is neither an HTTP address nor a folder"))
	}
	return location
}

func registries(c *dep.Client, name string) []string {
	found, err := planFor(c, name)
	if err != nil {
		return []string{"unknown", c.Project.Dir}
	}
	var settings []string
	for _, x := range found.indexes() {
		if x.location != "" {
			settings = append(settings, "PIP_INDEX_URL="+x.location)
		}
	}
	return settings
}

func private(c *dep.Client, name string) bool {
	found, err := planFor(c, name)
	return err != nil || slices.ContainsFunc(found.indexes(), func(x index) bool { return x.ofProject && x.location != "" && !mayBePublic(x.location) })
}
