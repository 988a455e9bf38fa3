package pypi

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// stubsSuffix ends the folder of a package's stubs that are published apart (PEP 561).
const stubsSuffix = "-stubs"

// contents is what one installed distribution puts on the import path.
type contents struct {
	distribution
	// owned is as [ownedPaths] gives it.
	owned []string
	// tops are its top-level names.
	tops []string
	// checkout is the folder of an editable install, and roots the folders in it
	// that are on the import path.
	checkout string
	roots    []string
}

func readContents(d distribution) *contents {
	c, site := &contents{distribution: d}, filepath.Dir(d.info)
	if record, err := dep.ReadFile(filepath.Join(d.info, "RECORD")); err == nil {
		c.owned = ownedPaths(record)
	} else { // a system's packager may leave the record out
		names, _ := dep.ReadFile(filepath.Join(d.info, "top_level.txt"))
		for name := range strings.FieldsSeq(string(names)) {
			for _, entry := range disk.Match(site, name, name+".*") {
				c.owned = append(c.owned, filepath.Base(entry))
			}
		}
	}
	names := slices.Clone(c.owned)
	if checkout, err := filepath.EvalSymlinks(d.dependency().Dir); err == nil && filepath.IsAbs(checkout) {
		for _, root := range editableRoots(site, c.owned) {
			if root, _ = filepath.EvalSymlinks(root); filepath.IsLocal(disk.Rel(checkout, root)) {
				c.checkout, c.roots = checkout, text.AppendDistinct(c.roots, disk.Rel(checkout, root))
				entries, _ := os.ReadDir(root)
				for _, entry := range entries {
					names = append(names, entry.Name())
				}
			}
		}
	}
	for _, name := range names {
		top, _, _ := strings.Cut(name, "/")
		top, _, _ = strings.Cut(top, ".")
		c.tops = text.AppendDistinct(c.tops, strings.TrimSuffix(top, stubsSuffix))
	}
	return c
}

// mappedPackage matches an entry of the table in the import hook that setuptools
// or the editables package writes: 'name': '/path' and ('name', '/path').
var mappedPackage = text.Pattern(`['"]([\w.]+)['"][:,] ['"]([^'"]+)['"]`)

// editableRoots reads the folders that an editable install adds to the import
// path, from its .pth file or its import hook. Neither is run.
func editableRoots(site string, owned []string) (roots []string) {
	for _, file := range owned {
		if !disk.Fits(file, "*.pth", "*editable*.py") {
			continue
		}
		data, _ := dep.ReadFile(filepath.Join(site, file))
		for _, line := range text.Lines(string(data)) {
			if line = strings.TrimSpace(line); filepath.IsAbs(line) {
				roots = append(roots, line)
			}
		}
		for _, entry := range mappedPackage().FindAllStringSubmatch(string(data), -1) {
			mapped := strings.TrimSuffix(strings.TrimSuffix(strings.ReplaceAll(entry[2], `\\`, "/"), ".py"), "/__init__")
			if root, ok := strings.CutSuffix(mapped, "/"+strings.ReplaceAll(entry[1], ".", "/")); ok {
				roots = append(roots, filepath.FromSlash(root))
			}
		}
	}
	return roots
}

// rank is 0 if the distribution does not provide a module. It is higher for more
// of the module's name, and highest for stubs.
func (c *contents) rank(parts []string) int {
	if c.checkout != "" {
		return len(parts) // its files decide
	}
	files := dep.Files{Paths: c.owned}
	for _, folder := range c.owned { // each that is a folder is a regular package
		if path.Ext(folder) == "" {
			files.Paths = append(slices.Clip(files.Paths), folder+"/__init__.py")
		}
	}
	slices.Sort(files.Paths)
	if depth := held(files, "", stubsOf(parts)); depth > 0 {
		return depth + len(parts)
	}
	return held(files, "", parts)
}

func (c *contents) provider(parts []string) dep.Provider {
	metadata, _ := dep.Load(&dep.Folder{}, filepath.Join(c.info, "METADATA"), parseMetadata)
	p := dep.Provider{Dependency: dep.Dependency{Package: c.Name, Version: c.Version}, Locate: locator(parts)}
	if normalize(metadata.Name) == normalize(c.Name) {
		p.Package = metadata.Name
	}
	if c.checkout != "" {
		p.Dir, p.Locate = c.checkout, locator(parts, c.roots...)
	} else {
		p.Copy = dep.Copy{Dir: filepath.Dir(c.info), Paths: c.owned}
	}
	return p
}

// locator finds the root that holds a module: one of those given, or a likely one.
func locator(parts []string, roots ...string) func(dep.Files) (dep.Place, bool) {
	return func(files dep.Files) (dep.Place, bool) {
		pyproject, _ := dep.ParseValue(files.Read(files.Join("pyproject.toml")))
		for _, root := range slices.Concat(roots, rootsIn(pyproject)) {
			if root = files.Join(root); held(files, root, parts) > 0 || held(files, root, stubsOf(parts)) > 0 {
				return dep.Place{Root: root}, true
			}
		}
		return dep.Place{}, false
	}
}

func stubsOf(parts []string) []string {
	return slices.Concat([]string{parts[0] + stubsSuffix}, parts[1:])
}

// held counts the parts of a module's name that files hold under root: all of
// them, or those of a module or regular package that it would be inside. A
// namespace package is shared, so it counts only for itself.
func held(files dep.Files, root string, parts []string) int {
	for depth := len(parts); depth > 0; depth-- {
		stem := path.Join(root, path.Join(parts[:depth]...))
		if hasModule(files, stem) || hasModule(files, stem+"/__init__") || depth == len(parts) && len(files.WithPrefix(stem+"/")) > 0 {
			return depth
		}
	}
	return 0
}

func hasModule(files dep.Files, stem string) bool {
	return slices.ContainsFunc(files.WithPrefix(stem+"."), func(file string) bool {
		return disk.Fits(file[len(stem):], ".py", ".pyi", "*.so", "*.pyd")
	})
}
