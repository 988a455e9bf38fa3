package ecosystem

import (
	"path"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// ManifestOf returns the ecosystem whose packages a file of that name describes.
func ManifestOf(file string) (searchdocs.Ecosystem, bool) {
	if strings.HasSuffix(file, ".dist-info/METADATA") { // a wheel's, which makes no folder a project
		return searchdocs.PyPI, true
	}
	name := strings.ToLower(path.Base(file))
	for _, rules := range table() {
		for _, pattern := range rules.Manifests {
			// Whole trees pass through here, so no glob: a pattern has at most a leading star.
			if suffix, star := strings.CutPrefix(pattern, "*"); star && strings.HasSuffix(name, suffix) || strings.EqualFold(name, pattern) {
				return rules.Ecosystem, true
			}
		}
	}
	return "", false
}

// Describes returns the folder of the package that a manifest describes. That is
// the manifest's own, unless it counts as one only by the folder that it is in.
func Describes(manifest string) string {
	if _, ok := ManifestOf(path.Base(manifest)); !ok {
		return path.Dir(path.Dir(manifest))
	}
	return path.Dir(manifest)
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
