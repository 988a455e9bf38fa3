package gotypes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/project"
)

// standardLibrary is the name of that module.
const standardLibrary = "std"

// module is a go.mod in the source.
type module struct {
	dir, path string
	// goVersion is the least version of Go that it builds with, if it says.
	goVersion string
}

// findModules returns the projects that the source's go.mod files mark.
func findModules(source *model.Source) project.Set {
	var manifests []string
	for _, name := range source.Paths {
		if (name == "go.mod" || strings.HasSuffix(name, "/go.mod")) && !strings.Contains("/"+name, "/testdata/") {
			manifests = append(manifests, name)
		}
	}
	return slices.DeleteFunc(project.Detect(manifests, source.ReadFile), func(p project.Project) bool { return p.Name == "" })
}

func modulesOf(projects project.Set) (modules []*module) {
	for _, p := range projects {
		modules = append(modules, &module{dir: p.Dir, path: p.Name, goVersion: p.LanguageVersion})
	}
	slices.SortStableFunc(modules, func(a, b *module) int { return cmp.Compare(len(b.path), len(a.path)) })
	return modules
}

// within returns what follows prefix in an import path.
func within(importPath, prefix string) (string, bool) {
	rest, ok := strings.CutPrefix(importPath, prefix)
	return strings.TrimPrefix(rest, "/"), ok && (rest == "" || rest[0] == '/')
}

// ownDir returns the folder of the source that holds an import, or "".
func (c *Checker) ownDir(importPath string) string {
	for _, dir := range Folders(c.projects, "", importPath) {
		if c.dirs[dir] != nil {
			return dir
		}
	}
	// A module from before go.mod states no path, so its root goes by its name.
	if root := c.dirs["."]; len(c.modules) == 0 && root != nil && !isStandard(importPath) &&
		strings.TrimSuffix(c.file(root[0]).syntax.Name.Name, "_test") == PackageName(importPath) {
		return "."
	}
	return ""
}

func isStandard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return !strings.Contains(first, ".")
}
