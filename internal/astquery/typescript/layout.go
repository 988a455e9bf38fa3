package typescript

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/astquery/check"
	"github.com/searchdocs/searchdocs/internal/index/project"
)

// layout turns module specifiers into files, by package.json and tsconfig.json.
type layout struct {
	source   check.Source
	projects project.Set
	packages []*project.Project   // shallowest first
	resolved map[[2]string]string // by folder and specifier
}

func newLayout(source check.Source) *layout {
	l := &layout{source: source, resolved: map[[2]string]string{}}
	manifests := slices.DeleteFunc(slices.Clone(source.Paths), func(name string) bool { return path.Ext(name) != ".json" })
	l.projects = project.Detect(manifests, func(name string) ([]byte, error) {
		if content := source.Read(name); content != nil {
			return content, nil
		}
		return nil, fs.ErrNotExist
	})
	for i, p := range l.projects {
		if p.Kind == project.NPM {
			l.packages = append(l.packages, &l.projects[i])
		}
	}
	slices.SortStableFunc(l.packages, func(a, b *project.Project) int {
		return strings.Count(a.Manifest, "/") - strings.Count(b.Manifest, "/")
	})
	return l
}

// resolve returns the file that a specifier in from names, or "".
func (l *layout) resolve(from, specifier string) string {
	key := [2]string{path.Dir(from), specifier}
	name, known := l.resolved[key]
	if !known {
		name = l.search(from, specifier)
		l.resolved[key] = name
	}
	if !isTyped(from) && isDeclarations(name) {
		// Built code imports built code, not the declarations beside it.
		stem := strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ".d")
		if built := stem + strings.Replace(path.Ext(name), "ts", "js", 1); l.source.Has(built) {
			return built
		}
	}
	return name
}

func (l *layout) search(from, specifier string) string {
	if strings.HasPrefix(specifier, ".") {
		return l.fileOrFolder(path.Join(path.Dir(from), specifier))
	}
	if config := l.projects.Owner(project.TypeScript, from); config != nil {
		candidates := config.Expand(specifier)
		for _, root := range config.Roots {
			candidates = append(candidates, path.Join(root, specifier))
		}
		for _, candidate := range candidates {
			if name := l.fileOrFolder(candidate); name != "" {
				return name
			}
		}
	}
	if p := l.projects.Owner(project.NPM, from); p != nil && strings.HasPrefix(specifier, "#") {
		return l.first(p.Dir, p.Expand(specifier))
	}
	for _, p := range l.packages {
		if rest, ok := strings.CutPrefix(specifier, p.Name); ok && p.Name != "" && (rest == "" || rest[0] == '/') {
			if name := l.entry(p, strings.TrimPrefix(rest, "/")); name != "" {
				return name
			}
		}
	}
	return ""
}

func isTyped(name string) bool { return strings.Contains(path.Ext(name), "ts") && isCode(name) }

// file finds the source or declarations for a path with any extension or none.
func (l *layout) file(name string) string {
	extensions := []string{".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".d.mts", ".mjs", ".cts", ".d.cts", ".cjs"}
	stem := name
	if isCode(name) {
		ext := path.Ext(name)
		if stem = strings.TrimSuffix(name, ext); len(ext) == len(".mjs") && ext[3] == 's' {
			flavour := ext[1:2]
			extensions = append([]string{"." + flavour + "ts", ".d." + flavour + "ts", ext}, extensions...)
		}
	}
	for _, ext := range extensions {
		if l.source.Has(stem + ext) {
			return stem + ext
		}
	}
	return ""
}

func (l *layout) fileOrFolder(name string) string {
	if found := l.file(name); found != "" {
		return found
	}
	if p := l.projects.Owner(project.NPM, path.Join(name, "package.json")); p != nil && p.Dir == name {
		return l.entry(p, "")
	}
	return l.file(path.Join(name, "index"))
}
