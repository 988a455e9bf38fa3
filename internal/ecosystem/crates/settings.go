package crates

import (
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"github.com/searchdocs/searchdocs/internal/ecosystem/dep"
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
	merged := config{map[string]registry{}, map[string]source{}}
	for dir := range dep.Upwards(f.Dir) {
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
	data, _ := toml.Marshal(merged) // tables of strings always encode
	return string(data)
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
	if f.Dir != "" {
		own, root := readProject(f)
		for _, d := range own.declarations(root) {
			if normalize(d.Package) == normalize(name) && validName(d.registry) {
				return d.registry
			}
		}
	}
	return defaultRegistry
}

func registries(c *dep.Client, name string) []string {
	if registry := registryOf(c.Project, name); registry != defaultRegistry {
		return []string{registry, registrySettings(c.Project)}
	}
	return nil // cargo requires a mirror to hold the same crates
}
