// Package project finds the projects and workspaces of a source from its
// manifests, and keeps what import resolution needs from each. Manifests are
// only read; one that cannot be understood still marks a project, and says why.
package project

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Kind names the build system of a project.
type Kind string

// The kinds of project.
const (
	NPM        Kind = "npm"
	TypeScript Kind = "typescript"
	Go         Kind = "go"
	Python     Kind = "python"
	Cargo      Kind = "cargo"
	Maven      Kind = "maven"
	Gradle     Kind = "gradle"
	DotNet     Kind = "dotnet"
)

// Project is one manifest. Its paths are relative to the root of the source,
// which is ".".
type Project struct {
	Kind     Kind   `json:"kind"`
	Name     string `json:"name,omitempty"`
	Dir      string `json:"dir"`
	Manifest string `json:"manifest"`
	// Members are the folders, or patterns of folders, of a workspace.
	Members []string `json:"members,omitempty"`
	// Roots are the folders in which absolute imports start.
	Roots []string `json:"roots,omitempty"`
	// Entries are the files that the manifest names as ways in.
	Entries []string `json:"entries,omitempty"`
	// Usings are the namespaces that every file of a C# project sees.
	Usings []string `json:"usings,omitempty"`
	// Problem says why the manifest could not be read.
	Problem string `json:"problem,omitempty"`
}

// ReadFunc returns the decoded text of a file of the source.
type ReadFunc func(name string) ([]byte, error)

// A reader fills in p from the text of its manifest.
type reader func(p *Project, content []byte, read ReadFunc) error

// readerFor returns nil for a file that is no manifest.
func readerFor(name string) (Kind, reader) {
	switch base := path.Base(name); {
	case base == "package.json":
		return NPM, readPackageJSON
	case base == "pnpm-workspace.yaml":
		return NPM, readPnpmWorkspace
	case base == "tsconfig.json" || base == "jsconfig.json":
		return TypeScript, readTSConfig
	case base == "go.mod":
		return Go, readGoMod
	case base == "go.work":
		return Go, readGoWork
	case base == "pyproject.toml":
		return Python, readPyproject
	case base == "setup.py" || base == "setup.cfg":
		return Python, readSetup
	case base == "Cargo.toml":
		return Cargo, readCargo
	case base == "pom.xml":
		return Maven, readPOM
	case base == "build.gradle" || base == "build.gradle.kts":
		return Gradle, readGradle
	case strings.HasSuffix(base, ".csproj"):
		return DotNet, readCSProj
	}
	return "", nil
}

// Affects reports whether a change to the file can change what [Detect] finds.
// Any JSON file can, since a tsconfig may extend it.
func Affects(name string) bool {
	_, read := readerFor(name)
	return read != nil || path.Ext(name) == ".json"
}

// Set holds the projects of a source, in the order of their manifests' paths.
type Set []Project

// Detect reads the manifests among files.
func Detect(files []string, read ReadFunc) Set {
	set := Set{}
	for _, name := range files {
		kind, fill := readerFor(name)
		if fill == nil {
			continue
		}
		p := Project{Kind: kind, Dir: path.Dir(name), Manifest: name}
		content, err := read(name)
		if err == nil {
			err = fill(&p, content, read)
		}
		if err != nil {
			p.Problem = err.Error()
		}
		set = append(set, p)
	}
	slices.SortFunc(set, func(a, b Project) int { return cmp.Compare(a.Manifest, b.Manifest) })
	return set
}

// Owner returns the innermost project of the kind that holds file, or nil.
func (s Set) Owner(kind Kind, file string) *Project {
	var owner *Project
	for i := range s {
		p := &s[i]
		if p.Kind == kind && Within(p.Dir, file) && (owner == nil || owner.Dir == "." && p.Dir != "." || len(p.Dir) > len(owner.Dir)) {
			owner = p
		}
	}
	return owner
}

// Within reports whether name is dir or lies below it.
func Within(dir, name string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}

// join makes paths written in p's manifest relative to the source.
func (p *Project) join(names ...string) []string {
	var joined []string
	for _, name := range names {
		if name != "" {
			joined = append(joined, path.Join(p.Dir, strings.ReplaceAll(name, `\`, "/")))
		}
	}
	return joined
}
