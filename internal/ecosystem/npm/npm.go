// Package npm reads JavaScript projects (npm, yarn, pnpm and bun) and reaches
// their registry through npm.
package npm

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/disk"
	"github.com/searchdocs/searchdocs/internal/ecosystem/dep"
	"github.com/searchdocs/searchdocs/internal/ecosystem/version"
)

const manifestName = "package.json"

// Rules returns the rules of the npm ecosystem.
func Rules() dep.Rules {
	return dep.Rules{
		Ecosystem: searchdocs.NPM,
		ValidName: validName,
		Example:   "name or @scope/name",
		// Old packages have capitals, and differ from their lower-case namesakes.
		Normalize:     func(name string) string { return name },
		Manifests:     []string{manifestName},
		ParseManifest: parseManifest,
		Dependencies:  dependencies,
		Installed:     installed,
		HasSource:     hasSource,
		Registries:    registries,
		Versions:      versions,
		Lookup:        lookup,
		Describe:      describe,
		Download:      download,
	}
}

func scheme() version.Scheme { return version.For(searchdocs.NPM) }

func validName(name string) bool {
	if scoped, ok := strings.CutPrefix(name, "@"); ok {
		scope, rest, _ := strings.Cut(scoped, "/")
		return dep.IsWord(scope, ".-") && dep.IsWord(rest, ".-")
	}
	return dep.IsWord(name, ".-") && !isTarball(name)
}

// isTarball is true of what npm takes for a file, wherever it appears.
func isTarball(name string) bool { return disk.Fits(path.Base(name), "*.tgz", "*.tar", "*.tar.gz") }

// installed looks where Node would, and then in pnpm's and bun's stores, which
// hold the indirect dependencies.
func installed(f *dep.Folder, d dep.Dependency) (dep.Copy, bool) {
	stored := strings.ReplaceAll(d.Package, "/", "+") + "@" + d.Version
	for dir := range disk.Upwards(f.Dir) {
		modules := filepath.Join(dir, "node_modules")
		places := []string{filepath.Join(modules, d.Name)}
		for _, store := range []string{".pnpm", ".bun"} {
			for _, entry := range disk.Match(filepath.Join(modules, store), stored, stored+"[_(+]*") {
				places = append(places, filepath.Join(entry, "node_modules", d.Package))
			}
		}
		for _, place := range places {
			actual, p, ok := packageAt(place)
			if ok && !isLinked(actual) && p.Name == d.Package && scheme().Equal(p.Version, d.Version) {
				return dep.Copy{Dir: actual, Release: p.release()}, true
			}
		}
	}
	return dep.Copy{}, false
}

// packageAt reads the package in a folder, following links to it.
func packageAt(place string) (actual string, p packageJSON, ok bool) {
	actual, err := filepath.EvalSymlinks(place)
	if err != nil {
		return "", p, false
	}
	p, ok = dep.Load(&dep.Folder{}, filepath.Join(actual, manifestName), dep.JSON[packageJSON])
	return actual, p, ok
}

// isLinked is true of a working folder that node_modules only links to. Its
// files need not be those that were published under its version.
func isLinked(actual string) bool {
	return !strings.Contains(filepath.ToSlash(actual), "/node_modules/")
}

// hasSource tells authors' files from a compiler's or a bundler's. JavaScript
// counts as output when it is in a folder for builds, is named like a bundle,
// or has a source map or a declaration file beside each piece.
func hasSource(files []string) bool {
	present := make(map[string]bool, len(files))
	for _, file := range files {
		present[file] = true
	}
	var typed, written, built, declared int
	for _, file := range files {
		ext := path.Ext(file)
		stem := strings.TrimSuffix(file, ext)
		switch {
		case isAside(file):
		case strings.HasSuffix(stem, ".d"):
		case disk.Fits(ext, ".ts", ".tsx", ".mts", ".cts", ".jsx", ".vue", ".svelte"):
			typed++
		case ext != ".js" && ext != ".mjs" && ext != ".cjs":
		case isBuilt(file) || present[file+".map"]:
			built++
		case present[stem+".d.ts"] || present[stem+".d.mts"] || present[stem+".d.cts"]:
			declared++
		default:
			written++
		}
	}
	// One or two declaration files are written by hand, for the entry points.
	if declared <= 2 {
		written, declared = written+declared, 0
	}
	if written+typed+built+declared == 0 {
		return dep.Extensions(".d.ts")(files) // a package of types alone
	}
	return typed*fewest >= built+declared && typed > 0 || written > built+declared || inSrc(files)
}

// fewest is how many built files one source file may stand behind: several
// module formats, each with its chunks.
const fewest = 8

func isBuilt(file string) bool {
	for part := range strings.SplitSeq(path.Dir(file), "/") {
		if disk.Fits(part, "dist", "dist-*", "build", "out", "cjs", "esm", "esm[0-9]*", "es", "es[0-9]*", "fesm*", "umd", "bundle*", "compiled") {
			return true
		}
	}
	return disk.Fits(path.Base(file), "*.min.*", "*.bundle.*", "*.umd.*", "*.cjs.*", "*.esm.*", "*.development.*", "*.production.*")
}

// isAside is true of files that are not the library itself.
func isAside(file string) bool {
	top, _, _ := strings.Cut(file, "/")
	return disk.Fits(top, "test", "tests", "__tests__", "example", "examples", "bin", "scripts", "docs", "template*", ".*", "*.config.*")
}

// inSrc reports whether there is code in src, with no sign of a compiler there.
func inSrc(files []string) bool {
	code := false
	for _, file := range files {
		if strings.HasPrefix(file, "src/") || strings.HasPrefix(file, "source/") {
			if strings.HasSuffix(file, ".js.map") {
				return false
			}
			code = code || disk.Fits(path.Ext(file), ".js", ".mjs", ".jsx", ".ts", ".tsx") && !strings.HasSuffix(file, ".d.ts")
		}
	}
	return code
}
