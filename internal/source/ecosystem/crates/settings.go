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

const defaultRegistry = "crates-io"

// config is the part of cargo's configuration that says where registries are.
// The rest of a project's stays behind: credential providers, compilers and
// wrappers are programs to run.
type config struct {
	Registries map[string]registry `toml:"registries,omitempty"`
	Sources    map[string]source   `toml:"source,omitempty"`
}

type registry struct {
	Index string `toml:"index,omitempty"`
}

type source struct {
	Registry    string `toml:"registry,omitempty"`
	ReplaceWith string `toml:"replace-with,omitempty"`
}

// registrySettings returns a config.toml with the project's registries and
// mirrors. A vendor folder is no mirror: it holds only the versions in use.
func registrySettings(f *dep.Folder) string {
	data, _ := toml.Marshal(readConfig(f)) // tables of strings always encode
	return string(data)
}

func readConfig(f *dep.Folder) config {
	merged := config{map[string]registry{}, map[string]source{}}
	for dir := range disk.Upwards(f.Dir) {
		for _, name := range []string{"config", "config.toml"} {
			c, _ := dep.Load(f, filepath.Join(dir, ".cargo", name), dep.TOML[config])
			addMissing(merged.Registries, c.Registries)
			addMissing(merged.Sources, c.Sources)
		}
	}
	for name, s := range merged.Sources {
		if s.Registry == "" && merged.Sources[s.ReplaceWith].Registry == "" && merged.Registries[s.ReplaceWith].Index == "" {
			delete(merged.Sources, name)
		}
	}
	return merged
}

func addMissing[T any](to, from map[string]T) {
	for key, value := range from {
		if _, ok := to[key]; !ok {
			to[key] = value
		}
	}
}

// registryOf returns the registry that the project takes a crate from.
func registryOf(f *dep.Folder, name string) string {
	if f.Dir == "" {
		return defaultRegistry
	}
	own, root := readProject(f)
	for _, d := range own.declarations(root) {
		if normalize(d.Package) == normalize(name) {
			if validName(d.registry) {
				return d.registry
			}
			return defaultRegistry
		}
	}
	return cmp.Or(lockedRegistry(f, name), defaultRegistry)
}

// lockedRegistry names the registry of an indirect dependency, of which only
// the lockfile knows, and only by its address.
func lockedRegistry(f *dep.Folder, name string) string {
	known := readConfig(f).Registries
	file, ok := f.Above("Cargo.lock")
	if !ok || len(known) == 0 {
		return ""
	}
	lock, _ := dep.Load(f, file, dep.TOML[cargoLock])
	for _, registry := range slices.Sorted(maps.Keys(known)) {
		index := strings.TrimSuffix(known[registry].Index, "/")
		if index != "" && validName(registry) && slices.ContainsFunc(lock.Packages, func(p locked) bool {
			return normalize(p.Name) == normalize(name) && strings.TrimSuffix(strings.TrimPrefix(p.Source, "registry+"), "/") == index
		}) {
			return registry
		}
	}
	return ""
}

func registries(c *dep.Client, name string) []string {
	if registry := registryOf(c.Project, name); registry != defaultRegistry {
		return []string{registry, registrySettings(c.Project)}
	}
	return nil // cargo requires a mirror to hold the same crates
}
