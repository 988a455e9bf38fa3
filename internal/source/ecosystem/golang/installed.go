package golang

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// installed prefers the module cache: vendor lacks tests, examples and every
// package that the project does not import.
func installed(f *dep.Folder, d dep.Dependency) (dep.Copy, bool) {
	for _, v := range []string{d.Version, d.Version + "+incompatible"} {
		if c, ok := cached(module.Version{Path: d.Package, Version: v}); ok {
			return c, true
		}
	}
	for dir := range disk.Upwards(f.Dir) {
		if c, ok := vendored(f, filepath.Join(dir, "vendor"), d); ok {
			return c, true
		}
	}
	return dep.Copy{}, false
}

func cached(m module.Version) (dep.Copy, bool) {
	cache := moduleCache()
	downloads, ok := downloadStem(cache, m)
	escapedPath, _ := module.EscapePath(m.Path)
	dir := filepath.Join(cache, escapedPath+"@"+filepath.Base(downloads))
	// go marks a folder as partial for as long as it is unpacking it.
	if !ok || !disk.Exists(dir) || disk.Exists(downloads+".partial") {
		return dep.Copy{}, false
	}
	var quiet dep.Folder
	info, _ := dep.Load(&quiet, downloads+".info", dep.JSON[struct{ Origin origin }])
	sum, _ := quiet.Read(downloads + ".ziphash")
	c := dep.Copy{Dir: dir, Release: info.Origin.describe(m.Path, m.Version)}
	c.Release.Digest = strings.TrimSpace(string(sum))
	return c, true
}

// downloadStem returns the path of a module's downloads, without their endings.
func downloadStem(cache string, m module.Version) (string, bool) {
	escapedPath, pathErr := module.EscapePath(m.Path)
	escapedVersion, versionErr := module.EscapeVersion(m.Version)
	return filepath.Join(cache, "cache", "download", escapedPath, "@v", escapedVersion), pathErr == nil && versionErr == nil
}

// moduleCache finds the cache as the go command does, without needing it.
func moduleCache() string {
	if dir := setting("GOMODCACHE"); dir != "" {
		return dir
	}
	first, _, _ := strings.Cut(setting("GOPATH"), string(os.PathListSeparator))
	return filepath.Join(cmp.Or(first, disk.Home("", "go")), "pkg", "mod")
}

// vendored reads modules.txt, where "# PATH VERSION", with "=> PATH VERSION"
// after it if replaced, heads the list of a module's packages.
func vendored(f *dep.Folder, vendor string, d dep.Dependency) (dep.Copy, bool) {
	data, _ := f.Read(filepath.Join(vendor, "modules.txt"))
	var found dep.Copy
	var modulePath string
	var modules, packages []string
	inside := false
	for line := range strings.Lines(string(data)) {
		switch fields := strings.Fields(line); {
		case len(fields) >= 3 && fields[0] == "#":
			modules = append(modules, fields[1])
			actual := fields[len(fields)-2:]
			inside = modulePath == "" && actual[0] == d.Package && scheme().Equal(actual[1], d.Version) && validName(fields[1])
			if inside {
				modulePath, found = fields[1], dep.Copy{Dir: filepath.Join(vendor, fields[1]), Release: release(actual[0], actual[1])}
			}
		case len(fields) == 1 && inside && validName(fields[0]):
			packages = append(packages, fields[0])
		}
	}
	// Another module, or another major version, may be vendored inside this one.
	if slices.ContainsFunc(modules, func(m string) bool { return strings.HasPrefix(m, modulePath+"/") }) {
		found.Paths = filesIn(found.Dir, modulePath, packages)
	}
	return found, len(packages) > 0 && disk.Exists(found.Dir)
}

func filesIn(dir, modulePath string, packages []string) []string {
	var files []string
	for _, pkg := range packages {
		folder := strings.Trim(strings.TrimPrefix(pkg, modulePath), "/")
		entries, _ := os.ReadDir(filepath.Join(dir, folder))
		for _, entry := range entries {
			if !entry.IsDir() {
				files = append(files, path.Join(folder, entry.Name()))
			}
		}
	}
	return files
}
