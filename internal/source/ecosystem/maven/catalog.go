package maven

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// catalogs are a Gradle build's version catalogs, by the accessors that scripts
// use: "libs.kotlin.reflect", "libs.bundles.testing", "libs.versions.kotlin".
type catalogs struct {
	libraries map[string][]dep.Dependency
	versions  map[string]string
	all       []dep.Dependency
}

func readCatalogs(f *dep.Folder, root string) catalogs {
	c := catalogs{libraries: map[string][]dep.Dependency{}, versions: map[string]string{}}
	for _, file := range disk.Match(filepath.Join(root, "gradle"), "*.versions.toml") {
		doc, _ := dep.Load(f, file, dep.ParseValue)
		prefix, _, _ := strings.Cut(filepath.Base(file), ".")
		accessor := func(alias string) string {
			return prefix + "." + strings.NewReplacer("-", ".", "_", ".").Replace(alias)
		}
		for alias, v := range doc.At("versions").Entries() {
			c.versions[accessor("versions."+alias)] = richVersion(v)
		}
		for alias, library := range doc.At("libraries").Entries() {
			name, v := splitCoordinates(cmp.Or(library.Text(), library.Text("module"), library.Text("group")+":"+library.Text("name")))
			v = cmp.Or(v, richVersion(library.At("version")), c.versions[accessor("versions."+library.Text("version", "ref"))])
			if validName(name) {
				d := versioned(dep.Dependency{Name: name, File: file}, v)
				c.libraries[accessor(alias)], c.all = []dep.Dependency{d}, append(c.all, d)
			}
		}
		for alias, bundle := range doc.At("bundles").Entries() {
			var members []dep.Dependency
			for _, member := range bundle.Texts() {
				members = append(members, c.libraries[accessor(member)]...)
			}
			c.libraries[accessor("bundles."+alias)] = members
		}
	}
	return c
}

// richVersion returns the one version of "strictly", "require" and "prefer"
// that Gradle would settle on, or else the range.
func richVersion(v dep.Value) string {
	bound := cmp.Or(v.Text(), v.Text("strictly"), v.Text("require"))
	if strict, preferred, ok := strings.Cut(bound, "!!"); ok {
		return cmp.Or(preferred, strict)
	}
	if scheme().Valid(bound) {
		return bound
	}
	return cmp.Or(v.Text("prefer"), bound)
}

// splitCoordinates cuts "group:artifact:version:classifier@type".
func splitCoordinates(coordinates string) (name, v string) {
	coordinates, _, _ = strings.Cut(coordinates, "@")
	parts := append(strings.Split(coordinates, ":"), "", "")
	return parts[0] + ":" + parts[1], strings.TrimSuffix(parts[2], "!!")
}
