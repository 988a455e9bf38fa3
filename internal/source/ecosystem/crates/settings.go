package crates

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

const (
	defaultRegistry = "crates-io"
	// unnamedRegistry is the name given to one that is known only by its address.
	unnamedRegistry = "search-docs-unnamed"
)

// registry is where a project takes one crate from.
type registry struct {
	config
	// index is empty for the default registry, and for one that nothing defines.
	name, index string
	// checksums are those that the lockfile has for the crate, by version.
	checksums map[string]string
}

// registryOf asks the manifests, then the lockfile, which alone knows of indirect
// dependencies. A crate that the project does not use is in cargo's default registry.
func registryOf(f *dep.Folder, getenv func(string) string, name string) registry {
	r := registry{config: readConfig(f, getenv), checksums: map[string]string{}}
	var declared *declaration
	var source string
	if f.Dir != "" {
		w := readWorkspace(f, r.config)
		declared = w.declarationOf(name)
		for _, p := range w.lock.Packages {
			if normalize(p.Name) == normalize(name) && p.inRegistry() && (declared == nil || r.serves(declared.registry, p.Source)) {
				r.checksums[p.Version] = p.Checksum
				if source == "" || isDefaultIndex(source) {
					source = p.Source
				}
			}
		}
	}
	switch {
	case declared != nil && !strings.Contains(declared.registry, "://"):
		r.name = cmp.Or(declared.registry, defaultRegistry)
	case declared != nil || source != "":
		if declared != nil {
			source = declared.registry
		}
		r.name, r.index = r.nameOf(source), strings.TrimPrefix(source, "registry+")
	default:
		r.name = cmp.Or(r.setting("registry", "default"), defaultRegistry)
	}
	if r.name != unnamedRegistry {
		r.index = r.setting("registries", r.name, "index")
	}
	return r
}

// isDefaultIndex recognises the git index that lockfiles name for the default
// registry, whatever protocol or mirror was used.
func isDefaultIndex(index string) bool {
	return strings.HasSuffix(bareIndex(index), "/rust-lang/crates.io-index")
}

func bareIndex(index string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(index, "registry+"), "/"), ".git")
}

// serves reports whether a registry, by its name or address, may be a lockfile's source.
func (c config) serves(registry, source string) bool {
	index := registry
	if !strings.Contains(registry, "://") {
		index = c.setting("registries", registry, "index")
	}
	return index == "" || bareIndex(index) == bareIndex(source)
}

// nameOf returns the name under which cargo knows an index, and so its token.
func (c config) nameOf(index string) string {
	if isDefaultIndex(index) {
		return defaultRegistry
	}
	for _, name := range c.names("registries") {
		if bareIndex(c.setting("registries", name, "index")) == bareIndex(index) {
			return name
		}
	}
	return unnamedRegistry
}

// check refuses a registry that cannot be told, rather than ask another.
func (r registry) check(crate string) error {
	switch {
	case r.damaged != "":
		return dep.UnknownRegistry(crate, r.damaged+" cannot be read")
	case !validName(r.name) || r.name != defaultRegistry && r.index == "":
		return dep.UnknownRegistry(crate, "no cargo configuration gives the index of the registry "+r.name)
	}
	last := r.replaced(defaultRegistry)
	if r.name == defaultRegistry && last != defaultRegistry && r.indexOf(last) == "" && !slices.Contains(r.names("source"), last) {
		return dep.UnknownRegistry(crate, "no cargo configuration defines the source "+last)
	}
	return nil
}

// mayOwn reports whether one of cargo's cache folders, which are named for the
// host of an index and a hash, may be this registry's.
func (r registry) mayOwn(folder string) bool {
	isOf := func(index string) bool {
		address, err := url.Parse(index)
		return err == nil && index != "" && folder[:max(0, strings.LastIndexByte(folder, '-'))] == address.Hostname()
	}
	if !strings.Contains(folder, "-") {
		return true // a layout that is not known
	}
	mirror := r.indexOf(r.replaced(r.name))
	for _, name := range r.names("source") {
		if index, _ := r.lookup("source", name, "registry"); r.index != "" && bareIndex(index) == bareIndex(r.index) {
			mirror = r.indexOf(r.replaced(name))
		}
	}
	if r.index != "" || isOf(mirror) {
		return isOf(r.index) || isOf(mirror)
	}
	return !slices.ContainsFunc(r.names("registries"), func(name string) bool { return isOf(r.setting("registries", name, "index")) })
}

// projectMirror returns the index that the project's own files put in place of the default one.
func (r registry) projectMirror() string {
	if _, file := r.lookup("source", defaultRegistry, "replace-with"); file.ofUser || r.name != defaultRegistry {
		return ""
	}
	return r.indexOf(r.replaced(defaultRegistry))
}

func registries(c *dep.Client, name string) []string {
	r := registryOf(c.Project, c.Getenv, name)
	if r.name != defaultRegistry {
		return []string{r.name, r.index}
	}
	return []string{r.projectMirror()}
}

func private(c *dep.Client, name string) bool {
	r := registryOf(c.Project, c.Getenv, name)
	return r.name != defaultRegistry || r.damaged != "" || r.projectMirror() != ""
}
