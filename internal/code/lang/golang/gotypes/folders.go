package gotypes

import (
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/project"
)

// Folders lists the folders of a source that an import path may lead to, best first. With
// no importer, it looks in the vendor folder of every module.
func Folders(projects project.Set, importer, importPath string) []string {
	var own, others, vendored []string
	hasModule := false
	for i := range projects {
		p := &projects[i]
		if p.Ecosystem != searchdocs.Go || p.Name == "" {
			continue
		}
		hasModule = true
		isOwn := project.Within(p.Dir, importer)
		if dir := folderIn(p, importPath); dir != "" && isOwn {
			own = append(own, dir)
		} else if dir != "" {
			others = append(others, dir)
		}
		if isOwn || importer == "" {
			vendored = append(vendored, path.Join(p.Dir, "vendor", importPath))
		}
	}
	if host, rest, _ := strings.Cut(importPath, "/"); !hasModule && strings.Contains(host, ".") {
		// With no go.mod in sight, the source is some folder of the import path.
		for ; rest != ""; _, rest, _ = strings.Cut(rest, "/") {
			others = append(others, rest)
		}
	}
	slices.SortStableFunc(own, func(a, b string) int { return len(b) - len(a) }) // the innermost module first
	return slices.Concat(own, others, vendored)
}

// folderIn returns where module p would keep a package, or "" if it is not p's.
func folderIn(p *project.Project, importPath string) string {
	switch {
	case p.Name == "std": // whose paths have no prefix
		return path.Join(p.Dir, importPath)
	case project.Within(p.Name, importPath):
		return path.Join(p.Dir, importPath[len(p.Name):])
	}
	return ""
}
