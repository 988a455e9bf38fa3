// Package ecosystem knows how packages are named, declared, locked, installed
// and published, for npm, Go, PyPI, crates, Maven and NuGet.
//
// A [Project] is read from files alone. A [Registry] is reached through the
// user's own package manager, and nothing of a package is ever run. Versions
// and wishes are in the sub-package version. Each ecosystem is a sub-package
// that fills in [dep.Rules], and one row of the table below.
package ecosystem

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/ecosystem/crates"
	"github.com/searchdocs/searchdocs/internal/ecosystem/dep"
	"github.com/searchdocs/searchdocs/internal/ecosystem/golang"
	"github.com/searchdocs/searchdocs/internal/ecosystem/maven"
	"github.com/searchdocs/searchdocs/internal/ecosystem/npm"
	"github.com/searchdocs/searchdocs/internal/ecosystem/nuget"
	"github.com/searchdocs/searchdocs/internal/ecosystem/pypi"
	"github.com/searchdocs/searchdocs/internal/invalid"
	"github.com/searchdocs/searchdocs/internal/text"
)

// The shared vocabulary; see package dep for the fields.
type (
	// Dependency is one package that a project or a manifest asks for.
	Dependency = dep.Dependency
	// Manifest is what a package says of itself.
	Manifest = dep.Manifest
	// Copy is a package's files on this machine.
	Copy = dep.Copy
	// Listing is what a registry offers under one name.
	Listing = dep.Listing
	// Release is one published version.
	Release = dep.Release
)

func table() []dep.Rules {
	return []dep.Rules{
		npm.Rules(),
		golang.Rules(),
		pypi.Rules(),
		crates.Rules(),
		maven.Rules(),
		nuget.Rules(),
	}
}

// manifestTable spares [ManifestOf] building the table for every file.
var manifestTable = sync.OnceValue(table)

func rulesOf(ecosystem searchdocs.Ecosystem) (dep.Rules, error) {
	var known []string
	for _, rules := range table() {
		if rules.Ecosystem == ecosystem {
			return rules, nil
		}
		known = append(known, string(rules.Ecosystem))
	}
	return dep.Rules{}, invalid.Input("unknown ecosystem %q", ecosystem).
		WithHint("Use one of %s.", strings.Join(known, ", "))
}

// CheckName returns INVALID_INPUT unless name can be a package of the
// ecosystem. A name that passes is never a flag, a path or a URL.
func CheckName(ecosystem searchdocs.Ecosystem, name string) error {
	const longest = 300
	rules, err := rulesOf(ecosystem)
	if err == nil && (len(name) > longest || !rules.ValidName(name)) {
		return invalid.Input("%q is not a package name in %s", text.Clip(name, longest), ecosystem).
			WithHint("Names there look like %s.", rules.Example)
	}
	return err
}

// Possible lists the ecosystems in which name is valid.
func Possible(name string) []searchdocs.Ecosystem {
	return slices.DeleteFunc(searchdocs.Ecosystems(), func(e searchdocs.Ecosystem) bool { return CheckName(e, name) != nil })
}

// Normalize returns the spelling under which equal names compare equal, such as
// "typing-extensions" for PyPI's "Typing_Extensions". It is a key, and not
// always the name that the registry shows.
func Normalize(ecosystem searchdocs.Ecosystem, name string) string {
	rules, err := rulesOf(ecosystem)
	if err != nil {
		return name
	}
	return rules.Normalize(name)
}

// ManifestOf returns the ecosystem whose packages a file of that name describes.
func ManifestOf(file string) (searchdocs.Ecosystem, bool) {
	if strings.HasSuffix(file, ".dist-info/METADATA") { // a wheel's, which makes no folder a project
		return searchdocs.PyPI, true
	}
	name := strings.ToLower(path.Base(file))
	for _, rules := range manifestTable() {
		for _, pattern := range rules.Manifests {
			// Whole trees pass through here, so no glob: a pattern has at most a leading star.
			if suffix, star := strings.CutPrefix(pattern, "*"); star && strings.HasSuffix(name, suffix) || strings.EqualFold(name, pattern) {
				return rules.Ecosystem, true
			}
		}
	}
	return "", false
}

// ParseManifest reads the manifest at a slash-separated path of some tree.
// read is asked for that file, and then for any that it inherits from (a Cargo
// workspace, a parent POM); if it fails for those, what they would have given
// is unknown.
func ParseManifest(file string, read func(path string) ([]byte, error)) (Manifest, error) {
	ecosystem, ok := ManifestOf(file)
	if !ok {
		return Manifest{}, invalid.Input("%s is not a manifest", file).
			WithHint("Name a file such as package.json or go.mod.")
	}
	rules, _ := rulesOf(ecosystem)
	manifest, err := rules.ParseManifest(file, func(path string) ([]byte, error) {
		raw, err := read(path)
		if err != nil {
			return nil, err
		}
		return dep.Decode(raw)
	})
	if err != nil {
		return Manifest{}, invalid.Input("%s cannot be read: %w", file, err).
			WithHint("Repair the file.")
	}
	manifest.Ecosystem = ecosystem
	manifest.Dependencies = tidy(rules, manifest.Dependencies)
	return manifest, nil
}
