package resolve

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/project"
)

// script is TypeScript and JavaScript, with ES modules and CommonJS.
type script struct{}

func (script) module(q *query, at Decl, from string) value {
	scripts := project.Scripts{Has: q.hasFile, Projects: q.projectsOf, SourceFirst: true}
	if file := scripts.Resolve(at.File.Path, from); file != "" {
		return valueOf(q.load(file).whole())
	}
	if strings.HasPrefix(from, ".") {
		return value{}
	}
	return foreign(from, "")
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
		decls = append(decls, keep(q.declared(part, name), func(s *model.Declaration) bool {
			return d.Index != model.None || s.Flags.Has(model.Exported)
		})...)
	}
	switch {
	case len(decls) > 0 && d.Index != model.None:
		return q.narrow(decls, w)
	case name == "default" && d.Index == model.None: // a CommonJS module is its own default
		return module
	}
	var fallback value
	for _, star := range q.exportsOf(d, model.All) {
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
			decls = append(decls, q.importValue(module, model.Import{From: e.From, Name: e.Local}, w).decls...)
		} else {
			decls = append(decls, q.eval(module, model.Expr(e.Local), w).decls...)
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

func (script) exported(q *query, f *File, name string) []Decl { return q.moduleMember(f, name) }
