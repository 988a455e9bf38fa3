package gotypes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// standardLibrary is the name of that module.
const standardLibrary = "std"

// module is a go.mod in the source.
type module struct {
	dir, path string
	// goVersion is the least version of Go that it builds with, if it says.
	goVersion string
}

func readModules(source *model.Source) []*module {
	var modules []*module
	for _, name := range source.Paths {
		if path.Base(name) != "go.mod" || strings.Contains("/"+name, "/testdata/") {
			continue
		}
		parsed, err := modfile.ParseLax(name, source.Read(name), nil)
		if err != nil || parsed.Module == nil {
			continue
		}
		m := &module{dir: path.Dir(name), path: parsed.Module.Mod.Path}
		if parsed.Go != nil {
			m.goVersion = parsed.Go.Version
		}
		modules = append(modules, m)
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
	for _, dir := range c.projects.GoFolders("", importPath) {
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
