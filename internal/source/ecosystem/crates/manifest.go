package crates

import (
	"cmp"
	"path"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// cargoFile is a Cargo.toml and the folder that it is in, with slashes.
type cargoFile struct {
	dep.Value
	dir string
}

func readCargoFile(dir string, read dep.ReadFunc) (cargoFile, error) {
	data, err := read(path.Join(dir, manifestName))
	if err != nil {
		return cargoFile{}, err
	}
	doc, err := dep.ParseValue(data)
	return cargoFile{doc, dir}, err
}

// parseManifest reads the workspace's file only if this one inherits from it.
func parseManifest(file string, read dep.ReadFunc) (dep.Manifest, error) {
	data, err := read(file)
	if err != nil {
		return dep.Manifest{}, err
	}
	doc, err := dep.ParseValue(data)
	if err != nil {
		return dep.Manifest{}, err
	}
	own, root := cargoFile{doc, path.Dir(file)}, cargoFile{}
	if strings.Contains(string(data), "workspace") {
		root = own.workspace(read)
	}
	return own.manifest(root), nil
}

func (c cargoFile) manifest(root cargoFile) dep.Manifest {
	field := func(key string) dep.Value {
		if c.At("package", key, "workspace").Is(true) {
			return root.At("workspace", "package", key)
		}
		return c.At("package", key)
	}
	m := dep.Manifest{
		Name: c.Text("package", "name"), Version: field("version").Text(), Private: field("publish").Is(false),
		Repositories: dep.NonEmpty(field("repository").Text(), field("homepage").Text()),
		Members:      c.At("workspace", "members").Texts(),
	}
	for _, d := range c.declarations(root) {
		m.Dependencies = append(m.Dependencies, d.Dependency)
	}
	return m
}

// declaration is a dependency, and the name or address of its registry, if it gives one.
type declaration struct {
	dep.Dependency
	registry string
}

// declarations covers every target. A workspace with no package of its own
// declares what it offers its members.
func (c cargoFile) declarations(root cargoFile) []declaration {
	scopes := []dep.Value{c.Value}
	for _, target := range c.At("target").Entries() {
		scopes = append(scopes, target)
	}
	if !c.At("package").Exists() {
		scopes = append(scopes, c.At("workspace"))
	}
	var all []declaration
	for _, scope := range scopes {
		for _, table := range []string{"dependencies", "dev-dependencies", "dev_dependencies", "build-dependencies", "build_dependencies"} {
			for name, spec := range scope.At(table).Entries() {
				dir := c.dir
				if spec.At("workspace").Is(true) {
					spec, dir = root.At("workspace", "dependencies", name), root.dir
				}
				d := declare(name, spec, dir)
				d.Dev = table != "dependencies"
				all = append(all, d)
			}
		}
	}
	return all
}

func declare(name string, spec dep.Value, dir string) declaration {
	d := dep.Dependency{Name: name, Package: cmp.Or(spec.Text("package"), name), Range: asRange(cmp.Or(spec.Text(), spec.Text("version")))}
	d.Version, _ = scheme().Exact(d.Range)
	if folder := spec.Text("path"); folder != "" {
		d.Dir = disk.Join(dir, folder)
	} else if url := spec.Text("git"); url != "" {
		d.Git = dep.GitAt(url, cmp.Or(spec.Text("rev"), spec.Text("tag"), spec.Text("branch")))
	}
	registry := cmp.Or(spec.Text("registry"), spec.Text("registry-index"))
	if registry == defaultRegistry {
		registry = ""
	}
	return declaration{d, registry}
}

// asRange writes out the caret that cargo implies: "1.2.3" is not exact there.
func asRange(requirement string) string {
	parts := strings.Split(requirement, ",")
	for i, part := range parts {
		if parts[i] = strings.TrimSpace(part); scheme().Valid(parts[i]) {
			parts[i] = "^" + parts[i]
		}
	}
	return strings.Join(parts, ", ")
}
