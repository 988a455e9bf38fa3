package resolve

import (
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/index/project"
	"github.com/searchdocs/searchdocs/internal/syntax"
)

// script is TypeScript and JavaScript, with ES modules and CommonJS.
type script struct{}

func (s script) module(q *query, at Decl, from string) value {
	importer := at.File
	if from == "." || from == ".." || strings.HasPrefix(from, "./") || strings.HasPrefix(from, "../") {
		return s.probe(q, importer, path.Join(path.Dir(importer.Path), from))
	}
	var places []string
	if config := q.projectsOf(project.TypeScript).Owner(project.TypeScript, importer.Path); config != nil {
		places = config.Expand(from)
		for _, root := range config.Roots {
			places = append(places, path.Join(root, from))
		}
	}
	for _, place := range append(places, s.workspacePlaces(q, importer, from)...) {
		if v := s.probe(q, importer, place); v.known() {
			return v
		}
	}
	return foreign(from, "")
}

// workspacePlaces lists where the packages of the source may keep a module. What
// a manifest names is often not built, so its likely source comes first.
func (script) workspacePlaces(q *query, importer *File, from string) []string {
	projects := q.projectsOf(project.NPM)
	owner := projects.Owner(project.NPM, importer.Path)
	var places []string
	for i := range projects {
		p := &projects[i]
		subpath, named := strings.CutPrefix(from+"/", p.Name+"/")
		if p.Kind != project.NPM || (p.Name == "" || !named) && (p != owner || !strings.HasPrefix(from, "#")) {
			continue
		}
		for _, target := range p.Expand(from) {
			places = append(places, likelySource(p.Dir, target), target)
		}
		if named {
			places = append(places, path.Join(p.Dir, "src", subpath), path.Join(p.Dir, subpath))
		}
	}
	return places
}

// likelySource maps a package's dist/esm/a.d.ts to its src/a.
func likelySource(dir, built string) string {
	rest := strings.TrimPrefix(built, dir+"/")
	for _, output := range []string{"dist/", "lib/", "build/", "out/", "esm/", "es/", "cjs/", "types/", "declarations/", "src/"} {
		rest = strings.TrimPrefix(rest, output)
	}
	return path.Join(dir, "src", strings.TrimSuffix(strings.TrimSuffix(rest, path.Ext(rest)), ".d"))
}

// probe tries the files that a path may mean, those in the importer's language first.
func (script) probe(q *query, importer *File, place string) value {
	stem := place
	typed, plain := []string{".ts", ".tsx", ".d.ts"}, []string{".js", ".jsx", ".mjs", ".cjs"}
	switch extension := path.Ext(place); extension {
	case ".js", ".jsx":
		stem, plain = strings.TrimSuffix(place, extension), []string{extension}
	case ".mjs", ".cjs":
		stem, plain = strings.TrimSuffix(place, extension), []string{extension}
		typed = []string{extension[:2] + "ts", ".d" + extension[:2] + "ts"}
	}
	extensions := slices.Concat(typed, plain, []string{".json"})
	if importer.Language == syntax.JavaScript {
		extensions = slices.Concat(plain, typed, []string{".json"})
	}
	var candidates []string
	for _, base := range []string{stem, path.Join(place, "index")} {
		for _, extension := range extensions {
			candidates = append(candidates, base+extension)
		}
	}
	return q.firstFile(append(candidates, place)...)
}

func (script) global(q *query, _ Decl, name string, w want) value {
	return q.narrow(q.inTable(scriptGlobals, "", name), w)
}

func (s script) inModule(q *query, module value, name string, w want) value {
	d := module.decls[0]
	if v := s.ownExport(q, d, name, w); v.known() {
		return v
	}
	var decls []Decl
	for _, part := range q.parts(d) {
		decls = append(decls, keep(q.declared(part, name), func(s *syntax.Symbol) bool {
			return d.Index != syntax.None || s.Flags.Has(syntax.Exported)
		})...)
	}
	switch {
	case len(decls) > 0 && d.Index != syntax.None:
		return q.narrow(decls, w)
	case name == "default" && d.Index == syntax.None: // a CommonJS module is its own default
		return module
	}
	var fallback value
	for _, star := range q.exportsOf(d, syntax.All) {
		v := q.member(q.module(d, star.From), name, w)
		if v.known() && !v.isForeign() {
			return v
		}
		if !fallback.known() {
			fallback = v
		}
	}
	if len(decls) > 0 {
		return q.narrow(decls, w)
	}
	return fallback
}

// ownExport follows the exports of a module that spell out name.
func (script) ownExport(q *query, module Decl, name string, w want) value {
	var decls []Decl
	for _, e := range q.exportsOf(module, name) {
		if e.From != "" {
			decls = append(decls, q.importValue(module, syntax.Import{From: e.From, Name: e.Local}, w).decls...)
		} else {
			decls = append(decls, q.eval(module, syntax.Expr(e.Local), w).decls...)
		}
	}
	return q.narrow(distinct(decls), w)
}

func (script) offered(q *query, f *File) []string {
	var names []string
	for _, module := range q.starClosure(f) {
		for _, e := range module.File.Exports {
			if e.In == module.Index && (e.Name != "default" || module.File == f) {
				names = append(names, e.Name)
			}
		}
	}
	return names
}

// starClosure returns f and the modules of the source whose names it all passes on.
func (q *query) starClosure(f *File) []Decl {
	modules := []Decl{f.whole()}
	seen := map[Decl]bool{f.whole(): true}
	for i := 0; i < len(modules); i++ {
		for _, d := range q.stars(modules[i]) {
			if d.File != nil && !seen[d] {
				modules, seen[d] = append(modules, d), true
			}
		}
	}
	return modules
}

// stars returns the modules that module exports whole.
func (q *query) stars(module Decl) []Decl {
	var decls []Decl
	for _, e := range q.exportsOf(module, syntax.All) {
		decls = append(decls, q.module(module, e.From).decls...)
	}
	if module.File.Language == syntax.Python && len(module.File.Exports) == 0 {
		for _, imp := range q.importsOf(module, syntax.All) {
			decls = append(decls, q.module(module, imp.From).decls...)
		}
	}
	return decls
}

// foreignStars returns the other packages whose names f all passes on.
func (q *query) foreignStars(f *File) []Decl {
	var decls []Decl
	for _, module := range q.starClosure(f) {
		decls = append(decls, slices.DeleteFunc(q.stars(module), func(d Decl) bool { return d.File != nil })...)
	}
	return distinct(decls)
}
