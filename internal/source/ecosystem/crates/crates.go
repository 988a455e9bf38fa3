// Package crates reads Rust projects, and reaches their registry through cargo.
package crates

import (
	"path/filepath"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/version"
)

const manifestName = "Cargo.toml"

// Rules returns the rules of the crates ecosystem.
func Rules() dep.Rules {
	return dep.Rules{
		Ecosystem:     searchdocs.Crates,
		Languages:     []string{"rs", "rust"},
		Aliases:       []string{"crate", "cratesio", "cargo"},
		ValidName:     validName,
		Example:       "some_name",
		Normalize:     normalize,
		Manifests:     []string{manifestName},
		ParseManifest: parseManifest,
		Dependencies:  dependencies,
		Installed:     installed,
		HasSource:     dep.Extensions(".rs"),
		Probes:        []string{"cargo --version"},
		Obeys:         []string{".cargo/config.toml", ".cargo/config", "rust-toolchain.toml", "rust-toolchain"},
		Registries:    registries,
		Versions:      versions,
		Lookup:        lookup,
		Download:      download,
	}
}

func scheme() version.Scheme { return version.For(searchdocs.Crates) }

func validName(name string) bool { return dep.IsWord(name, "-") }

// normalize follows the registry, which lets no two names differ only so.
func normalize(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }

// registryDirs returns cargo's folders of one kind ("index", "cache" or "src"),
// of which it keeps one for each registry.
func registryDirs(home, kind string) []string {
	return disk.Match(filepath.Join(home, "registry", kind), "*")
}

// installed looks in vendor, and then among the sources that cargo unpacked.
// cargo writes a marker last in either, so a folder without it is incomplete.
func installed(f *dep.Folder, d dep.Dependency) (dep.Copy, bool) {
	name := strings.ReplaceAll(normalize(d.Package), "-", `[_\-]`)
	markers := map[string]string{}
	var parents []string
	for dir := range disk.Upwards(f.Dir) {
		vendor := filepath.Join(dir, "vendor")
		parents, markers[vendor] = append(parents, vendor), ".cargo-checksum.json"
	}
	for _, src := range registryDirs(disk.Home("CARGO_HOME", ".cargo"), "src") {
		parents, markers[src] = append(parents, src), ".cargo-ok"
	}
	for _, parent := range parents {
		for _, dir := range disk.Match(parent, name, name+"-"+d.Version, name+"-"+d.Version+"+*") {
			if r := releaseIn(dir); scheme().Equal(r.Version, d.Version) && disk.Exists(filepath.Join(dir, markers[parent])) {
				return dep.Copy{Dir: dir, Release: r}, true
			}
		}
	}
	return dep.Copy{}, false
}

// releaseIn reads an unpacked crate. The commit that cargo recorded counts only
// if the files were those of that commit.
func releaseIn(dir string) dep.Release {
	type vcsInfo struct {
		Git struct {
			SHA1  string `json:"sha1"`
			Dirty bool   `json:"dirty"`
		} `json:"git"`
		Folder string `json:"path_in_vcs"`
	}
	var quiet dep.Folder
	doc, _ := dep.Load(&quiet, filepath.Join(dir, manifestName), dep.ParseValue)
	info, _ := dep.Load(&quiet, filepath.Join(dir, ".cargo_vcs_info.json"), dep.JSON[vcsInfo])
	m := cargoFile{Value: doc}.manifest(cargoFile{})
	r := dep.Release{Ecosystem: searchdocs.Crates, Name: m.Name, Version: m.Version, Repositories: m.Repositories, Folder: info.Folder}
	if !info.Git.Dirty {
		r.Commit = dep.Commit(info.Git.SHA1)
	}
	return r
}
