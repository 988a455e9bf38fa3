package solver

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/project"
)

// layout turns module specifiers into files, by package.json and tsconfig.json.
type layout struct {
	source   *model.Source
	projects project.Set
	packages []*project.Project // shallowest first
	scripts  project.Scripts
	resolved map[importKey]string
}

// importKey is all that decides which file an import names.
type importKey struct {
	dir, specifier string
	typed          bool
}

func newLayout(source *model.Source) *layout {
	l := &layout{source: source, resolved: map[importKey]string{}}
	l.scripts = project.Scripts{Has: source.Has, Projects: func(project.Kind) project.Set { return l.projects }}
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
	slices.SortStableFunc(l.packages, project.ByDepth)
	return l
}

// resolve returns the code that a specifier in from names, or "".
func (l *layout) resolve(from, specifier string) string {
	key := importKey{path.Dir(from), specifier, project.IsTyped(from)}
	name, known := l.resolved[key]
	if !known {
		if name = l.scripts.Resolve(from, specifier); !isCode(name) {
			name = ""
		}
		l.resolved[key] = name
	}
	return name
}

// entries maps the subpaths of the package that the source is about, "" for its
// root, to their files.
func (l *layout) entries() map[string]string {
	for _, p := range l.packages {
		if p.Name == "" || model.IsAuxiliary(p.Manifest) {
			continue
		}
		entries := map[string]string{}
		for _, subpath := range l.subpaths(p) {
			if file := l.scripts.Entry(p, subpath); file != "" {
				entries[subpath] = file
			}
		}
		if len(entries) > 0 { // the root of a workspace has none
			return entries
		}
	}
	if main := l.scripts.First(".", []string{"index", "mod"}); main != "" {
		return map[string]string{"": main}
	}
	return nil
}

// subpaths lists what can follow a package's name in an import. A pattern that
// opens up hundreds of files names no entry points.
func (l *layout) subpaths(p *project.Project) []string {
	const most = 200
	all := []string{""}
	for _, alias := range p.Aliases {
		pattern, own := strings.CutPrefix(alias.Pattern, p.Name+"/")
		if !own || path.Ext(pattern) == ".json" || len(alias.Targets) == 0 {
			continue
		}
		prefix, suffix, wild := strings.Cut(alias.Targets[0], "*")
		if !wild {
			all = append(all, pattern)
			continue
		}
		var matched []string
		for _, file := range l.source.Under(path.Dir(prefix + "x")) {
			rest, hasPrefix := strings.CutPrefix(file, prefix)
			if middle, hasSuffix := strings.CutSuffix(rest, suffix); hasPrefix && hasSuffix && suffix != "" && isCode(file) && middle != "index" {
				matched = append(matched, strings.Replace(pattern, "*", middle, 1))
			}
		}
		if len(matched) <= most {
			all = append(all, matched...)
		}
	}
	return all
}

// entryOf returns the file that stands for a folder, or "".
func (l *layout) entryOf(dir string) string {
	if dir == "." {
		return l.entries()[""]
	}
	return l.scripts.At(dir)
}

// typesPackage names the DefinitelyTyped package for the package that holds
// file, or "" if that package has types of its own.
func (l *layout) typesPackage(file string) string {
	p := l.projects.Owner(project.NPM, file)
	if p == nil || p.Name == "" || slices.ContainsFunc(l.source.Under(p.Dir), project.IsTyped) {
		return ""
	}
	return "@types/" + strings.Replace(strings.TrimPrefix(p.Name, "@"), "/", "__", 1)
}

// packageOf returns the package in a specifier such as @scope/name/sub.
func packageOf(specifier string) string {
	parts := strings.Split(specifier, "/")
	if len(parts) > 1 && strings.HasPrefix(specifier, "@") {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}
