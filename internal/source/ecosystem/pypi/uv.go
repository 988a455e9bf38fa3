package pypi

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// workspaceRoot returns the folder of the uv workspace that lists dir, or else dir.
func workspaceRoot(dir string) string {
	if dir == "" {
		return ""
	}
	for above := range disk.Upwards(filepath.Dir(dir)) {
		doc, _ := dep.Load(&dep.Folder{}, filepath.Join(above, "pyproject.toml"), dep.ParseValue)
		lists := func(key string) bool {
			return slices.ContainsFunc(doc.At("tool", "uv", "workspace", key).Texts(), func(glob string) bool {
				fits, _ := doublestar.Match(path.Clean(glob), disk.Rel(above, dir))
				return fits
			})
		}
		if lists("members") && !lists("exclude") {
			return above
		}
	}
	return dir
}

// uvSettings is one table of uv's settings, from a file in dir.
type uvSettings struct {
	dep.Value
	dir       string
	ofProject bool
}

// uvFiles returns uv's settings, strongest first: the nearest uv.toml or
// [tool.uv] from the workspace's root upwards, then the user's and the system's.
func (s *config) uvFiles() (all []uvSettings) {
	if file := s.Getenv("UV_CONFIG_FILE"); file != "" {
		file = disk.Join(s.dir, file)
		return []uvSettings{{s.load(filepath.Dir(file), file), filepath.Dir(file), false}}
	}
	if slices.Contains([]string{"1", "true"}, s.Getenv("UV_NO_CONFIG")) {
		return nil
	}
	// A member's own indexes count too, and so do those of a project that has a uv.toml.
	if own := s.pyproject.At("tool", "uv"); s.dir != s.root && own.Exists() {
		all = append(all, uvSettings{own, s.dir, true})
	}
	for dir := range disk.Upwards(s.root) {
		if info, err := os.Stat(dir); err == nil && dir != s.root && info.Mode()&os.ModeSticky != 0 {
			continue // all users share it, so its files may be anyone's
		}
		found := slices.DeleteFunc([]uvSettings{{s.load(dir, "uv.toml"), dir, true}, {s.load(dir, "pyproject.toml").At("tool", "uv"), dir, true}},
			func(settings uvSettings) bool { return settings.IsEmpty() })
		if all = append(all, found...); len(found) > 0 {
			break
		}
	}
	for _, dir := range slices.Concat([]string{userConfigDir(s.Client)}, systemConfigDirs(s.Client), []string{"/etc"}) {
		dir = filepath.Join(dir, "uv")
		all = append(all, uvSettings{s.load(dir, "uv.toml"), dir, false})
	}
	return all
}

// uvIndexes sorts uv's indexes by their part, each list strongest first.
type uvIndexes struct{ extra, defaults, named []index }

// addVariables reads UV_INDEX and its like, whose entries may be "name=URL".
func (u *uvIndexes) addVariables(get func(string) string, dir string, ofProject bool) {
	for _, variable := range []string{"UV_INDEX", "UV_EXTRA_INDEX_URL", "UV_FIND_LINKS", "UV_DEFAULT_INDEX", "UV_INDEX_URL"} {
		flat := variable == "UV_FIND_LINKS"
		for _, entry := range strings.FieldsFunc(get(variable), func(r rune) bool { return r == ' ' || r == '\n' || flat && r == ',' }) {
			x := index{location: entry, flat: flat, ofProject: ofProject}
			if name, location, ok := strings.Cut(entry, "="); ok && dep.IsWord(name, ".-") {
				x.name, x.location = name, location
			}
			x.location = locate(dir, x.location)
			u.add(x, variable == "UV_DEFAULT_INDEX" || variable == "UV_INDEX_URL", false)
		}
	}
}

func (u *uvIndexes) addTable(table dep.Value, dir string, ofProject bool) {
	at := func(location string) index { return index{location: locate(dir, location), ofProject: ofProject} }
	for _, entry := range table.At("index").List() {
		x := at(entry.Text("url"))
		x.name, x.flat, x.ignoresRefusal = entry.Text("name"), entry.Text("format") == "flat", entry.At("ignore-error-codes").Exists()
		u.add(x, entry.At("default").Is(true), entry.At("explicit").Is(true))
	}
	for _, location := range table.At("extra-index-url").Texts() {
		u.add(at(location), false, false)
	}
	for _, location := range table.At("find-links").Texts() {
		x := at(location)
		x.flat = true
		u.add(x, false, false)
	}
	u.add(at(table.Text("index-url")), true, false)
}

// add lets the first index of a name hide the later ones.
func (u *uvIndexes) add(x index, isDefault, explicit bool) {
	if x.location == "" || x.name != "" && slices.ContainsFunc(u.named, func(other index) bool { return other.name == x.name }) {
		return
	}
	u.named = append(u.named, x)
	switch {
	case isDefault: // even an explicit one puts the public index out of use
		u.defaults = append(u.defaults, x)
	case !explicit:
		u.extra = append(u.extra, x)
	}
}

func (s *config) fromUV() (_ plan, assigned bool) { return s.uvPlan(uvIndexes{}) }

// uvPlan adds the environment's and the files' indexes to those given.
func (s *config) uvPlan(all uvIndexes) (_ plan, assigned bool) {
	all.addVariables(s.Getenv, s.dir, false)
	strategy, noIndex := s.Getenv("UV_INDEX_STRATEGY"), false
	isLocked := s.root != "" && disk.Exists(filepath.Join(s.root, "uv.lock"))
	for _, file := range s.uvFiles() {
		tables := []dep.Value{file.At("pip"), file.Value}
		if isLocked { // the table "pip" is for `uv pip` alone
			tables = tables[1:]
		}
		for _, table := range tables {
			all.addTable(table, file.dir, file.ofProject)
			strategy, noIndex = cmp.Or(strategy, table.Text("index-strategy")), noIndex || table.At("no-index").Is(true)
		}
	}
	for _, list := range [][]index{all.extra, all.defaults, all.named} {
		for i, x := range list {
			list[i].user, list[i].password = s.login("UV_INDEX_", x.name)
		}
	}
	source := entryOf(s.pyproject.At("tool", "uv", "sources"), s.name)
	if !source.Exists() {
		source = entryOf(s.load(s.root, "pyproject.toml").At("tool", "uv", "sources"), s.name)
	}
	if names := textsAt(source, "index"); len(names) > 0 {
		return s.assignedTo(names, all.named), true
	}
	found := plan{firstIndex: !strings.HasPrefix(strategy, "unsafe")}
	for _, x := range s.withoutIdleFolders(all.extra) {
		if x.flat || !noIndex {
			found = found.then(x)
		}
	}
	if noIndex && len(found.steps) > 0 {
		return found, false
	}
	return found.then(append(all.defaults, s.defaultIndex())[0]), false
}

// login reads the variables PREFIX_NAME_USERNAME and _PASSWORD of a named index.
func (s *config) login(prefix, name string) (user, password string) {
	if name == "" {
		return "", ""
	}
	prefix += strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(name))
	return s.Getenv(prefix + "_USERNAME"), s.Getenv(prefix + "_PASSWORD")
}

// textsAt returns a key's text in one table, or in each of a list of alternatives.
func textsAt(alternatives dep.Value, key string) (texts []string) {
	for _, table := range alternatives.List() {
		texts = append(texts, table.Text(key))
	}
	return dep.NonEmpty(texts...)
}
