package ecosystem

import (
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// ManifestOf returns the ecosystem whose packages a file of that name describes.
func ManifestOf(file string) (searchdocs.Ecosystem, bool) {
	name := strings.ToLower(path.Base(file))
	for i := range table() {
		rules := &table()[i]
		if _, ok := packedIn(rules.PackedManifest, file); ok {
			return rules.Ecosystem, true
		}
		for _, pattern := range rules.Manifests {
			// Whole trees pass through here, so no glob: a pattern has at most a leading star.
			if suffix, star := strings.CutPrefix(pattern, "*"); star && strings.HasSuffix(name, suffix) || strings.EqualFold(name, pattern) {
				return rules.Ecosystem, true
			}
		}
	}
	return "", false
}

// BuildFileOf returns how to read a file that marks a project within a source.
func BuildFileOf(file string) (searchdocs.Ecosystem, dep.BuildFile, bool) {
	name := path.Base(file)
	fits := func(pattern string) bool {
		suffix, star := strings.CutPrefix(pattern, "*")
		return name == pattern || star && strings.HasSuffix(name, suffix)
	}
	for i := range table() {
		for _, build := range table()[i].BuildFiles {
			if slices.ContainsFunc(build.Names, fits) {
				return table()[i].Ecosystem, build, true
			}
		}
	}
	return "", dep.BuildFile{}, false
}

// Describes returns the folder of the package that a manifest describes.
func Describes(manifest string) string {
	for _, pattern := range PackedManifests() {
		if folder, ok := packedIn(pattern, manifest); ok {
			return folder
		}
	}
	return path.Dir(manifest)
}

// PackedManifests returns patterns for where published packages keep their
// manifests below the top, as a wheel and a source jar do.
func PackedManifests() (patterns []string) {
	for _, rules := range table() {
		patterns = append(patterns, rules.PackedManifest)
	}
	return dep.NonEmpty(patterns...)
}

// packedIn returns the folder below which the rest of a file's path fits pattern.
func packedIn(pattern, file string) (string, bool) {
	if pattern == "" || !strings.HasSuffix(file, path.Base(pattern)) {
		return "", false
	}
	folder := path.Dir(file)
	for range strings.Count(pattern, "/") {
		folder = path.Dir(folder)
	}
	ok, _ := path.Match(pattern, strings.TrimPrefix(file, folder+"/"))
	return folder, ok
}

// ParseManifest reads the manifest at a slash-separated path of some tree.
// read is asked for that file, and then for any that it inherits from (a Cargo
// workspace, a parent POM); if it fails for those, what they would have given
// is unknown.
func ParseManifest(file string, read func(path string) ([]byte, error)) (Manifest, error) {
	ecosystem, ok := ManifestOf(file)
	if !ok {
		return Manifest{}, limit.InvalidInput("%s is not a manifest", file).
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
		return Manifest{}, limit.InvalidInput("%s cannot be read: %w", file, err).
			WithHint("Repair the file.")
	}
	manifest.Ecosystem = ecosystem
	manifest.Dependencies = tidy(rules, manifest.Dependencies)
	return manifest, nil
}
