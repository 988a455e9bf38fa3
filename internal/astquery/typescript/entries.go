package typescript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/astquery/check"
	"github.com/searchdocs/searchdocs/internal/index/project"
)

// entry returns the file behind a subpath such as "react", or "" for the root.
// It is empty if there is none.
func (l *layout) entry(p *project.Project, subpath string) string {
	specifier := strings.TrimSuffix(p.Name+"/"+subpath, "/")
	return l.first(p.Dir, append(p.Expand(specifier), path.Join(p.Dir, cmp.Or(subpath, "index"))))
}

// first returns the first of a package's targets that has types, or else exists.
// A repository has no build output, so there the sources stand in.
func (l *layout) first(dir string, targets []string) string {
	var found []string
	try := func(name string) {
		if isDeclarations(name) && l.source.Has(name) {
			found = append(found, name)
		} else if file := cmp.Or(l.file(name), l.file(path.Join(name, "index"))); file != "" {
			found = append(found, file)
		}
	}
	for _, target := range targets {
		try(target)
	}
	for _, target := range targets {
		for _, source := range sourcesOf(strings.TrimPrefix(target, dir+"/")) {
			try(path.Join(dir, source))
		}
	}
	if len(found) == 0 {
		return ""
	}
	return found[max(0, slices.IndexFunc(found, isTyped))]
}

// sourcesOf guesses where build output such as dist/esm/a.d.ts was built from.
func sourcesOf(target string) []string {
	dirs := slices.DeleteFunc(strings.Split(path.Dir(target), "/"), isBuildDir)
	stem, _, _ := strings.Cut(path.Base(target), ".")
	rest := path.Join(append(dirs, stem)...)
	return []string{"src/" + rest, "source/" + rest, "lib/" + rest, rest}
}

func isBuildDir(name string) bool {
	return slices.Contains([]string{"dist", "lib", "build", "out", "es", "esm", "cjs", "umd", "types", "declarations", "modern", "legacy", "src"}, name)
}

// entries maps the subpaths of the package that the source is about, "" for its
// root, to their files.
func (l *layout) entries() map[string]string {
	for _, p := range l.packages {
		if p.Name == "" || check.IsAuxiliary(p.Manifest) {
			continue
		}
		entries := map[string]string{}
		for _, subpath := range l.subpaths(p) {
			if file := l.entry(p, subpath); file != "" {
				entries[subpath] = file
			}
		}
		if len(entries) > 0 { // the root of a workspace has none
			return entries
		}
	}
	if main := l.first(".", []string{"index", "mod"}); main != "" {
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
	return l.fileOrFolder(dir)
}

// typesPackage names the DefinitelyTyped package for the package that holds
// file, or "" if that package has types of its own.
func (l *layout) typesPackage(file string) string {
	p := l.projects.Owner(project.NPM, file)
	if p == nil || p.Name == "" || slices.ContainsFunc(l.source.Under(p.Dir), isTyped) {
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
