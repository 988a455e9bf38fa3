// Package maven reads Maven and Gradle projects, and reaches their repositories
// through mvn. A package is named "group:artifact".
package maven

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/archive"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/version"
)

const manifestName = "pom.xml"

// Rules returns the rules of the Maven ecosystem.
func Rules() dep.Rules {
	return dep.Rules{
		Ecosystem:     searchdocs.Maven,
		Languages:     []string{"java", "jvm"},
		Aliases:       []string{"gradle", "kotlin"},
		ValidName:     validName,
		Example:       "com.example:artifact",
		Normalize:     strings.ToLower,
		Manifests:     []string{manifestName},
		Markers:       []string{"*.gradle", "*.gradle.kts", "gradle.lockfile"},
		ParseManifest: parseManifest,
		Dependencies:  dependencies,
		Installed:     installed,
		HasSource:     dep.Extensions(".java", ".kt", ".scala", ".groovy", ".clj"),
		Probes:        []string{"mvn --version"},
		Obeys:         []string{".mvn"},
		Registries:    registries,
		Versions:      versions,
		Lookup:        lookup,
		Describe:      describe,
		Download:      download,
	}
}

func scheme() version.Scheme { return version.For(searchdocs.Maven) }

func validName(name string) bool {
	group, artifact, _ := strings.Cut(name, ":")
	return dep.IsWord(group, ".-") && dep.IsWord(artifact, ".-") && !strings.Contains(name, "..")
}

func dependencies(f *dep.Folder) []dep.Dependency {
	if disk.Exists(filepath.Join(f.Dir, manifestName)) {
		return pomDependencies(f)
	}
	return gradleDependencies(f)
}

// versioned sets d's range and, if that names one version, its version. A bare
// version does; Gradle's "1.+" does not.
func versioned(d dep.Dependency, declared string) dep.Dependency {
	switch d.Range = declared; {
	case strings.HasSuffix(declared, "+"):
	case scheme().Valid(declared):
		d.Version, d.Range = declared, scheme().Pin(declared)
	default:
		d.Version, _ = scheme().Exact(declared)
	}
	return d
}

// localRepository is the folder where mvn keeps what it has downloaded.
type localRepository string

func findLocalRepository(getenv func(string) string) localRepository {
	for option := range strings.FieldsSeq(getenv("MAVEN_ARGS") + " " + getenv("MAVEN_OPTS")) {
		if dir, ok := strings.CutPrefix(option, "-Dmaven.repo.local="); ok && filepath.IsAbs(dir) {
			return localRepository(dir)
		}
	}
	home := disk.Home("")
	settings, _ := dep.Load(&dep.Folder{}, filepath.Join(home, ".m2", "settings.xml"), dep.XML[dep.Node])
	dir, _ := dep.Expand(settings.Text("localRepository"), "${", "}", func(name string) (string, bool) {
		variable, ok := strings.CutPrefix(name, "env.")
		if ok {
			return getenv(variable), true
		}
		return home, name == "user.home"
	})
	return localRepository(cmp.Or(dir, filepath.Join(home, ".m2", "repository")))
}

// dir returns the folder of all of a package's versions.
func (l localRepository) dir(name string) string {
	group, artifact, _ := strings.Cut(name, ":")
	return filepath.Join(string(l), filepath.FromSlash(strings.ReplaceAll(group, ".", "/")), artifact)
}

// file returns where one of a release's files is kept, by how its name ends.
func (l localRepository) file(name, v, ending string) string {
	if l == "" || !validName(name) || !scheme().Valid(v) && !dep.IsWord(v, ".-") {
		return ""
	}
	_, artifact, _ := strings.Cut(name, ":")
	return filepath.Join(l.dir(name), v, artifact+"-"+v+ending)
}

// release reads what a downloaded POM and its parents say of the source.
func (l localRepository) release(name, v string) dep.Release {
	r := dep.Release{Ecosystem: searchdocs.Maven, Name: name, Version: v, Described: true}
	loader := &loader{read: readSlashed, repository: l}
	if m, err := loader.model(filepath.ToSlash(l.file(name, v, ".pom"))); err == nil {
		r.Repositories = m.repositories()
		// A parent's tag is that of the parent's own release, and HEAD is the default.
		if tag := m.expand(m.poms[0].Text("scm", "tag")); tag != "HEAD" {
			r.Tag = tag
		}
	}
	return r
}

func readSlashed(file string) ([]byte, error) { return dep.ReadFile(filepath.FromSlash(file)) }

// installed finds a source jar that Maven or Gradle downloaded.
func installed(_ *dep.Folder, d dep.Dependency) (dep.Copy, bool) {
	repository := findLocalRepository(os.Getenv)
	jars := []string{repository.file(d.Package, d.Version, "-sources.jar")}
	group, artifact, _ := strings.Cut(d.Package, ":")
	gradle := filepath.Join(disk.Home("GRADLE_USER_HOME", ".gradle"), "caches", "modules-2", "files-2.1", group, artifact, d.Version)
	for _, byHash := range disk.Match(gradle, "*") {
		jars = append(jars, filepath.Join(byHash, filepath.Base(jars[0])))
	}
	for _, jar := range jars {
		if len(archive.Names(jar)) > 0 {
			return dep.Copy{Archive: jar, Release: repository.release(d.Package, d.Version)}, true
		}
	}
	return dep.Copy{}, false
}
