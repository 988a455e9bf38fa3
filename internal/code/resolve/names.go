package resolve

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// name finds a bare name, from at outwards.
func (q *query) name(at Decl, name string, w want) value {
	switch {
	case model.Expr(name) == model.This:
		return q.this(at)
	case at.File.Language == model.Rust && isPathKeyword(name):
		return q.once(stepName, at, name, anything, func() value { return rust{}.keyword(q, at, name) })
	case model.Expr(name) == model.Super:
		return value{decls: q.inherited(q.this(at).decls), instance: true}
	}
	if at.File.Language == model.Go && !at.File.hasLocals(at.Index) {
		at = at.File.whole() // so that the file's functions share their answers
	}
	return q.once(stepName, at, name, w, func() value {
		for scope := at; ; scope = scope.parent() {
			if scope != at && scope.Index == model.None && at.File.Language.IsScript() {
				return q.name(scope, name, w) // so that the file's symbols share the answer
			}
			if v := q.inScope(scope, at, name, w); v.known() {
				return v
			}
			if scope.Index == model.None || scope.File.Language == model.Rust && scope.symbol().Kind == model.Module {
				return q.language.global(q, at, name, w)
			}
		}
	})
}

// inScope finds a name that one of the scopes around at provides.
func (q *query) inScope(scope, at Decl, name string, w want) value {
	s, language := scope.symbol(), scope.File.Language
	switch {
	case s == nil && language == model.Go:
		return q.imported(scope, name, w) // the rest belongs to the package
	case language == model.CSharp && (s == nil || s.Kind == model.Module):
		return value{} // a namespace is wider than its file
	case s == nil && language == model.Java:
		return q.bound(scope, name, w) // its package comes before its wildcards
	case language == model.Rust && (s == nil || s.Kind == model.Module):
		return q.bound(scope, name, w) // crates come before its wildcards
	case s == nil || s.Kind == model.Module || s.Kind.IsCallable():
		if v := q.bound(scope, name, w); v.known() {
			return v
		}
		return q.starred(scope, name, w)
	case language == model.Java || language == model.CSharp:
		return q.ofDecl(scope, name, w, false)
	case language == model.Python && s.Kind == model.Class && at.parent() == scope && at.symbol().Name != name && !at.isCallable():
		return q.narrow(q.declared(scope, name), w)
	}
	return q.narrow(keep(q.declared(scope, name), func(s *model.Declaration) bool {
		return s.Flags.Has(model.Local) && !s.Kind.IsMember() || scope.symbol().Kind == model.Enum && language.IsScript()
	}), w)
}

// bound finds what a module or function declares, or imports by name.
func (q *query) bound(scope Decl, name string, w want) value {
	decls := keep(q.declared(scope, name), func(s *model.Declaration) bool { return !s.Kind.IsMember() })
	if scope.File.Language == model.Rust {
		decls = rust{}.openModules(q, decls)
	}
	own := q.narrow(decls, w)
	if own.known() && (own.decls[0].symbol() == nil || w.fits(own.decls[0].symbol())) {
		return own
	}
	if v := q.imported(scope, name, w); v.known() {
		return v
	}
	return own
}

// imported follows the imports of a scope that bind name. Of several, as in a
// Python try and except, the first that stays in the source wins.
func (q *query) imported(scope Decl, name string, w want) (found value) {
	for _, imp := range q.importsOf(scope, name) {
		if imp.Local != name { // Python's "import a.b" binds a
			imp.From = name
		}
		v := q.importValue(scope, imp, w)
		if v.known() && !v.isForeign() {
			return v
		}
		if !found.known() {
			found = v
		}
	}
	return found
}

func (q *query) importValue(scope Decl, imp model.Import, w want) value {
	module := q.module(scope, imp.From)
	if imp.Name == "" || imp.Name == model.All {
		return module
	}
	v := q.member(module, imp.Name, w)
	if len(v.decls) == 0 && q.hasNamespaces() && q.scopeFile(q.home.Language, imp.From) == nil && len(module.decls) == 0 {
		return foreign(imp.From, imp.Name)
	}
	return v
}

func (q *query) module(at Decl, from string) value {
	return q.once(stepModule, at, from, anything, func() value { return q.language.module(q, at, from) })
}

// starred finds a name among the modules that a scope imports whole. A foreign
// one cannot be asked, so it gives nothing.
func (q *query) starred(scope Decl, name string, w want) value {
	for _, imp := range q.importsOf(scope, model.All) {
		var v value
		switch module := q.module(scope, imp.From); {
		case module.isForeign() || !module.known():
		case scope.File.Language == model.Rust && !isPathKeyword(model.LastName(string(dotted(imp.From)))):
			v = rust{}.public(q, module.decls[0], name, w)
		default:
			v = q.member(module, name, w)
		}
		if len(v.decls) > 0 {
			return v
		}
	}
	return value{}
}

// this returns the type, or the object, that at is a member of.
func (q *query) this(at Decl) value {
	for d := at; d.Index != model.None; d = d.parent() {
		switch s := d.symbol(); {
		case s.Kind == model.Impl:
			if v := q.implType(d); len(v.decls) > 0 && !v.isForeign() {
				return v
			}
			return valueOf(d)
		case s.Kind.IsType():
			return valueOf(q.parts(d)...)
		case attached(s) && !d.parent().is(model.Impl):
			return q.eval(d.parent(), model.Expr(s.Container), aType)
		case s.Kind == model.Method && s.Parent != model.None && !d.parent().is(model.Impl):
			return valueOf(q.parts(d.parent())...)
		case s.Kind == model.Function && d.File.Language.IsScript() && q.hasAttached(d):
			return valueOf(d) // a constructor function
		}
	}
	return value{}
}

// dotted turns a name as written into an expression.
func dotted(name string) model.Expr {
	return model.Expr(strings.TrimPrefix(strings.ReplaceAll(strings.TrimPrefix(name, "global::"), "::", "."), "."))
}
