package pypi

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// fromPoetry reads sources by their priority. A primary one, as any is that has
// no priority, puts the public index out of use.
func (s *config) fromPoetry() (_ plan, assigned bool) {
	poetry := s.pyproject.At("tool", "poetry")
	var all, primary, supplemental []index
	for _, source := range poetry.At("source").List() {
		x := s.defaultIndex()
		if source.Text("url") != "" {
			x = index{location: source.Text("url"), ofProject: true, flat: strings.HasSuffix(source.Text("url"), ".html"), ignoresRefusal: true}
		}
		x.name = source.Text("name")
		x.user, x.password = s.login("POETRY_HTTP_BASIC_", x.name)
		all = append(all, x)
		switch priority := strings.ToLower(source.Text("priority")); {
		case priority == "explicit":
		case priority == "supplemental" || priority == "secondary" || source.At("secondary").Is(true):
			supplemental = append(supplemental, x)
		default:
			primary = append(primary, x)
		}
	}
	tables := []dep.Value{poetry.At("dependencies"), poetry.At("dev-dependencies")}
	for _, group := range poetry.At("group").Entries() {
		tables = append(tables, group.At("dependencies"))
	}
	for _, table := range tables {
		if names := textsAt(entryOf(table, s.name), "source"); len(names) > 0 {
			return s.assignedTo(names, all), true
		}
	}
	if len(primary) == 0 {
		primary = []index{s.defaultIndex()}
	}
	// Poetry would ask the public index before a supplemental one, and so give the name away.
	isOwn := func(x index) bool { return x.ofProject }
	public := slices.DeleteFunc(slices.Concat(primary, supplemental), isOwn)
	notOwn := func(x index) bool { return !isOwn(x) }
	return plan{}.publicLast(slices.DeleteFunc(primary, notOwn)...).publicLast(slices.DeleteFunc(supplemental, notOwn)...).then(public...), false
}

// fromPDM joins the sources of pyproject.toml with those of the same name in
// pdm.toml and the user's config.toml. The one called "pypi" is the default.
func (s *config) fromPDM() (_ plan, assigned bool) {
	type source struct {
		index
		table dep.Value
	}
	var sources []source
	add := func(name string, table dep.Value, ofProject, mayBeNew bool) {
		i := slices.IndexFunc(sources, func(other source) bool { return other.name == name })
		if i < 0 && !mayBeNew {
			return
		} else if i < 0 {
			i, sources = len(sources), append(sources, source{index{name: name, ignoresRefusal: true}, table})
		}
		x := &sources[i].index
		if x.location == "" {
			x.location, x.flat, x.ofProject = locate(s.dir, table.Text("url")), table.Text("type") == "find_links", ofProject && table.Text("url") != ""
		}
		x.user, x.password = cmp.Or(x.user, table.Text("username")), cmp.Or(x.password, table.Text("password"))
	}
	for _, table := range s.pyproject.At("tool", "pdm", "source").List() {
		add(table.Text("name"), table, true, true)
	}
	if address := s.Getenv("PDM_PYPI_URL"); address != "" && !slices.ContainsFunc(sources, func(other source) bool { return other.name == "pypi" }) {
		sources = append(sources, source{index: index{name: "pypi", location: address, user: s.Getenv("PDM_PYPI_USERNAME"), password: s.Getenv("PDM_PYPI_PASSWORD")}})
	}
	stored := []dep.Value{s.load(s.dir, "pdm.toml").At("pypi"), s.load(filepath.Dir(s.pdmConfig()), s.pdmConfig()).At("pypi")}
	useStored := !slices.ContainsFunc(stored, func(v dep.Value) bool { return v.At("ignore_stored_index").Is(true) })
	for i, file := range stored {
		add("pypi", file, i == 0, useStored)
		for name, table := range file.Entries() {
			if table.At("url").Exists() || table.At("username").Exists() {
				add(name, table, i == 0, useStored)
			}
		}
	}
	var included, extra, main []index
	for _, source := range sources {
		matches := func(key string) bool { return disk.Fits(s.name, source.table.At(key).Texts()...) }
		switch {
		case matches("include_packages") && source.location != "":
			included = append(included, source.index)
		case matches("exclude_packages"):
		case source.name == "pypi" && source.location == "":
			main = []index{s.defaultIndex()}
		case source.name == "pypi" && !source.ofProject:
			main = []index{source.index}
		case source.location != "":
			extra = append(extra, source.index)
		}
	}
	if len(included) > 0 {
		return plan{}.publicLast(included...), true
	}
	if !s.pyproject.At("tool", "pdm", "resolution", "respect-source-order").Is(true) {
		return plan{}.publicLast(extra...).then(main...), false
	}
	var ordered plan
	for _, x := range extra {
		ordered = ordered.then(x)
	}
	return ordered.then(main...), false
}

func (s *config) pdmConfig() string {
	dir := filepath.Join(userConfigDir(s.Client), "pdm")
	switch runtime.GOOS {
	case "darwin":
		dir = disk.Home("", "Library", "Application Support", "pdm")
	case "windows":
		dir = filepath.Join(disk.Home("LOCALAPPDATA", "AppData", "Local"), "pdm", "pdm")
	}
	return cmp.Or(s.Getenv("PDM_CONFIG_FILE"), filepath.Join(dir, "config.toml"))
}

// shellVariable matches $NAME, which Pipenv fills in as it does ${NAME}.
var shellVariable = text.Pattern(`\$(\w+)`)

// pipenvIndex is one source of a Pipfile or its lock.
func (s *config) pipenvIndex(name, address string) index {
	if mirror := s.Getenv("PIPENV_PYPI_MIRROR"); mirror != "" && mayBePublic(address) {
		return index{name: name, location: mirror}
	}
	return index{name: name, location: shellVariable().ReplaceAllString(address, "$${$1}"), ofProject: true}
}

// fromPipenv uses the source that the Pipfile or its lock names for the package, or else the first.
func (s *config) fromPipenv() (_ plan, assigned bool) {
	pipfile := s.load(s.dir, "Pipfile")
	var all []index
	for _, source := range pipfile.At("source").List() {
		all = append(all, s.pipenvIndex(source.Text("name"), source.Text("url")))
	}
	var names []string
	for _, table := range pipfile.Entries() {
		names = append(names, entryOf(table, s.name).Text("index"))
	}
	lockedName, lockedSources := s.pipfileLockIndex()
	all = append(all, lockedSources...)
	if name := cmp.Or(append(names, lockedName)...); strings.Contains(name, "://") {
		return plan{}.then(s.pipenvIndex("", name)), true
	} else if name != "" {
		return s.assignedTo([]string{name}, all), true
	}
	if pipfile.At("pipenv", "install_search_all_sources").Is(true) {
		return plan{}.publicLast(all...), false
	}
	return plan{}.then(all[:min(1, len(all))]...), false
}

// hatchVariable matches {env:NAME} and {env:NAME:fallback}.
var hatchVariable = text.Pattern(`\{env:(\w+)(?::([^{}]*))?\}`)

// fromHatch reads the variables that environments set for pip or uv. That of an
// environment which lists the package wins, then the default one's, then any.
func (s *config) fromHatch() (_ plan, assigned bool) {
	var envs []dep.Value
	var sources []dep.Value
	for _, hatch := range []dep.Value{s.load(s.dir, "hatch.toml"), s.pyproject.At("tool", "hatch")} {
		for _, env := range hatch.At("envs").Entries() {
			if slices.ContainsFunc(hatchDependencies(env, s.dir), func(d dep.Dependency) bool { return normalize(d.Name) == s.name }) {
				envs = append(envs, env)
			}
		}
		envs, sources = append(envs, hatch.At("envs", "default")), append(sources, hatch)
		for _, env := range hatch.At("envs").Entries() {
			envs = append(envs, env)
		}
	}
	expand := func(value string) string {
		return strings.ReplaceAll(hatchVariable().ReplaceAllString(value, "$${$1:-$2}"), ":-}", "}")
	}
	for _, table := range slices.Concat(envs, sources) {
		if address := entryOf(table.At("sources"), s.name).Text("index"); address != "" {
			return plan{}.then(index{location: expand(address), ofProject: true}), true
		}
	}
	get := func(variable string) string {
		for _, env := range envs {
			if value := env.Text("env-vars", variable); value != "" {
				return expand(value)
			}
		}
		return ""
	}
	var uv uvIndexes
	if uv.addVariables(get, s.dir, true); len(uv.named) > 0 {
		return s.uvPlan(uv)
	}
	var pip pipOptions
	pip.set("index-url", get("PIP_INDEX_URL"), s.dir, get("PIP_INDEX_URL") != "")
	pip.set("extra-index-url", get("PIP_EXTRA_INDEX_URL"), s.dir, true)
	pip.set("find-links", get("PIP_FIND_LINKS"), s.dir, true)
	return pip.over(s.userOptions()).plan(), false
}
