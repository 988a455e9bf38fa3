package gotypes

import (
	"cmp"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	gomodule "golang.org/x/mod/module"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Roots are the folders outside a source where its imports may be read. Either
// may be empty.
type Roots struct {
	Library     string // GOROOT/src
	ModuleCache string
}

// FindRoots looks where the go command would, without running it.
func FindRoots() Roots {
	goroot := os.Getenv("GOROOT")
	if command, err := exec.LookPath("go"); goroot == "" && err == nil {
		if command, err = filepath.EvalSymlinks(command); err == nil {
			goroot = filepath.Dir(filepath.Dir(command))
		}
	}
	roots := Roots{ModuleCache: os.Getenv("GOMODCACHE")}
	if goroot != "" {
		roots.Library = filepath.Join(goroot, "src")
	}
	gopath := filepath.SplitList(os.Getenv("GOPATH"))
	if home, err := os.UserHomeDir(); err == nil {
		gopath = append(gopath, filepath.Join(home, "go"))
	}
	if roots.ModuleCache == "" && len(gopath) > 0 {
		roots.ModuleCache = filepath.Join(gopath[0], "pkg", "mod")
	}
	return roots
}

// module is a go.mod in the source.
type module struct {
	dir, path string
	requires  []gomodule.Version // longest path first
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
		for _, require := range parsed.Require {
			m.requires = append(m.requires, require.Mod)
		}
		slices.SortStableFunc(m.requires, func(a, b gomodule.Version) int { return len(b.Path) - len(a.Path) })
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

// outsideDir returns the folder under the roots that would hold an import, or "".
// Paths come from fetched code, so only well-formed ones are followed.
func (c *Checker) outsideDir(importPath string, roots Roots) string {
	if gomodule.CheckImportPath(importPath) != nil {
		return ""
	}
	if isStandard(importPath) {
		if roots.Library == "" {
			return ""
		}
		return filepath.Join(roots.Library, filepath.FromSlash(importPath))
	}
	for _, m := range c.modules {
		for _, require := range m.requires {
			rest, ok := within(importPath, require.Path)
			if !ok || roots.ModuleCache == "" {
				continue
			}
			name, nameErr := gomodule.EscapePath(require.Path)
			version, versionErr := gomodule.EscapeVersion(require.Version)
			if nameErr == nil && versionErr == nil {
				return filepath.Join(roots.ModuleCache, filepath.FromSlash(name+"@"+version), filepath.FromSlash(rest))
			}
		}
	}
	return ""
}
