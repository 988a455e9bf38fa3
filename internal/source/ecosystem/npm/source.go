package npm

import (
	"path"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
	"github.com/searchdocs/searchdocs/internal/source/files/classify"
)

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
		case classify.IsBuildOutput(file) || present[file+".map"]:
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

// isAside is true of files that are not the library itself.
func isAside(file string) bool {
	top, _, _ := strings.Cut(file, "/")
	return classify.IsSample(top) || disk.Fits(top, "bin", "scripts", "docs", "template*", ".*", "*.config.*")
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
