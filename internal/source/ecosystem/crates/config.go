package crates

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// config is cargo's configuration files, in order of precedence.
type config struct {
	files  []configFile
	getenv func(string) string
	// damaged is a file that is there but cannot be read.
	damaged string
}

// configFile is one of them. Its dir is the folder that its paths are relative to.
type configFile struct {
	cargoFile
	file string
	// ofUser marks a file that cargo reads wherever it runs.
	ofUser bool
}

func cargoHome(getenv func(string) string) string {
	return cmp.Or(getenv("CARGO_HOME"), disk.Home("", ".cargo"))
}

func readConfig(f *dep.Folder, getenv func(string) string) config {
	c, home := config{getenv: getenv}, cargoHome(getenv)
	var dirs []string
	for dir := range disk.Upwards(f.Dir) {
		dirs = append(dirs, filepath.Join(dir, ".cargo"))
	}
	for _, dir := range dep.NonEmpty(append(dirs, home)...) {
		file := filepath.Join(dir, "config")
		if !disk.Exists(file) { // the older name wins
			file += ".toml"
		}
		c.add(f, file, dir == home)
	}
	return c
}

// add reads a file and then those that it includes, of which the last wins.
func (c *config) add(f *dep.Folder, file string, ofUser bool) {
	if !disk.Exists(file) || slices.ContainsFunc(c.files, func(known configFile) bool { return known.file == file }) {
		return
	}
	doc, ok := dep.Load(f, file, dep.ParseValue)
	if !ok {
		c.damaged = file
	}
	c.files = append(c.files, configFile{cargoFile{doc, filepath.Dir(filepath.Dir(file))}, file, ofUser})
	for _, included := range slices.Backward(doc.At("include").List()) {
		c.add(f, disk.Join(filepath.Dir(file), cmp.Or(included.Text(), included.Text("path"))), ofUser)
	}
}

// lookup returns a setting and the file that decides it.
func (c config) lookup(keys ...string) (string, configFile) {
	for _, file := range c.files {
		if value := file.Text(keys...); value != "" {
			return value, file
		}
	}
	return "", configFile{}
}

// setting lets the environment override the files, as it may for registries.
func (c config) setting(keys ...string) string {
	value, _ := c.lookup(keys...)
	return cmp.Or(c.getenv("CARGO_"+strings.ToUpper(strings.ReplaceAll(strings.Join(keys, "_"), "-", "_"))), value)
}

// names returns the names that any file has in a table.
func (c config) names(table string) []string {
	names := map[string]bool{}
	for _, file := range c.files {
		for name := range file.At(table).Entries() {
			names[name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// replaced follows source replacement to the last source.
func (c config) replaced(name string) string {
	for range len(c.names("source")) {
		next, _ := c.lookup("source", name, "replace-with")
		name = cmp.Or(next, name)
	}
	return name
}

// indexOf returns the address of a source or a registry, or "" for a folder.
func (c config) indexOf(name string) string {
	index, _ := c.lookup("source", name, "registry")
	return cmp.Or(index, c.setting("registries", name, "index"))
}

// vendorDirs returns the folders that stand in for registries.
func (c config) vendorDirs() []string {
	var dirs []string
	for _, name := range c.names("source") {
		if dir, file := c.lookup("source", name, "directory"); dir != "" {
			dirs = append(dirs, disk.Join(file.dir, dir))
		}
	}
	return dirs
}

// forScratch returns a config.toml that says where the project's registries and
// mirrors are. The rest stays behind: credential providers, compilers and wrappers
// are programs to run. A vendor folder is no mirror: it holds only the versions in use.
func (r registry) forScratch() string {
	tables := map[string]map[string]map[string]string{"registries": {}, "source": {}}
	copyKeys := func(table, name string, keys ...string) {
		for _, key := range keys {
			if value, file := r.lookup(table, name, key); value != "" && !file.ofUser {
				if tables[table][name] == nil {
					tables[table][name] = map[string]string{}
				}
				tables[table][name][key] = value
			}
		}
	}
	if r.name == unnamedRegistry {
		tables["registries"][r.name] = map[string]string{"index": r.index}
	}
	for _, name := range r.names("registries") {
		copyKeys("registries", name, "index", "token")
	}
	for _, name := range r.names("source") {
		if r.indexOf(r.replaced(name)) != "" {
			copyKeys("source", name, "registry", "replace-with")
		}
	}
	data, _ := toml.Marshal(tables) // tables of strings always encode
	return string(data)
}
