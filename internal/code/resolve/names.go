package resolve

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Name finds a bare name, from at outwards.
func (q *Query) Name(at Decl, Name string, w Want) Value {
	if q = q.At(at); q.rules.Keyword != nil {
		if v, isKeyword := q.rules.Keyword(q, at, Name); isKeyword {
			return v
		}
	}
	switch model.Expr(Name) {
	case model.This:
		return q.self(at)
	case model.Super:
		if parents := q.Inherited(q.this(at).Decls); len(parents) > 0 {
			return Value{Decls: parents, Instance: true, Param: Name}.ReadFrom(q.self(at))
		}
		return Value{}
	}
	return q.once(stepName, at, Name, w, func() Value {
		for scope := at; ; scope = scope.Parent() {
			if scope != at && scope.Index == model.None && q.rules.HasFileWideGlobals {
				return q.Name(scope, Name, w) // so that the file's symbols share the answer
			}
			if v := q.typeParam(scope, Name); v.Known() {
				return v
			}
			if v := q.inScope(scope, at, Name, w); v.Known() {
				return v
			}
			if scope.Index == model.None || q.rules.HasOpaqueModules && scope.Is(model.Module) {
				return q.global(at, Name, w)
			}
		}
	})
}

// inScope finds a name that one of the scopes around at provides.
func (q *Query) inScope(scope, at Decl, name string, w Want) Value {
	if q.rules.InScope != nil {
		if v, handled := q.rules.InScope(q, scope, at, name, w); handled {
			return v
		}
	}
	if s := scope.Declaration(); s == nil || s.Kind == model.Module || s.Kind.IsCallable() {
		if v := q.Bound(scope, name, w); v.Known() {
			return v
		}
		return q.Starred(scope, name, w)
	}
	return q.Narrow(Keep(q.Declared(scope, name), func(s *model.Declaration) bool { return s.Flags.Has(model.Local) && !s.Kind.IsMember() }), w)
}

// Bound finds what a module or function declares, or imports by name.
func (q *Query) Bound(scope Decl, name string, w Want) Value {
	decls := Keep(q.Declared(scope, name), func(s *model.Declaration) bool { return !s.Kind.IsMember() })
	own := q.Narrow(decls, w)
	if own.Known() && (own.Decls[0].Declaration() == nil || w.fits(own.Decls[0].Declaration())) {
		return own
	}
	if v := q.Imported(scope, name, w); v.Known() {
		return v
	}
	return own
}

// Imported follows the imports of a scope that bind name. Of several, as with a
// fallback for a failed import, the first that can be read wins.
func (q *Query) Imported(scope Decl, name string, w Want) (found Value) {
	for _, imp := range q.ImportsOf(scope, name) {
		if imp.Local != name { // "import a.b" binds a
			imp.From = name
		}
		v := q.ImportValue(scope, imp, w)
		if v.Known() && !v.IsForeign() {
			return v
		}
		if !found.Known() {
			found = v
		}
	}
	return found
}

// ImportValue returns what one import of a scope stands for.
func (q *Query) ImportValue(scope Decl, imp model.Import, w Want) Value {
	module := q.Module(scope, imp.From)
	if imp.Name == "" || imp.Name == model.All {
		return module
	}
	v := q.Member(module, imp.Name, w)
	if len(v.Decls) == 0 && q.rules.Unimported != nil {
		return q.rules.Unimported(q.At(scope), scope, v, imp)
	}
	return v
}

// Starred finds a name among the modules that a scope imports whole. A foreign
// one cannot be asked, so it gives nothing.
func (q *Query) Starred(scope Decl, name string, w Want) Value {
	for _, imp := range q.ImportsOf(scope, model.All) {
		var v Value
		switch module := q.Module(scope, imp.From); {
		case module.IsForeign() || !module.Known():
		case q.rules.Starred != nil:
			v = q.rules.Starred(q, module, imp.From, name, w)
		default:
			v = q.Member(module, name, w)
		}
		if len(v.Decls) > 0 {
			return v
		}
	}
	return Value{}
}

// self is this as a type parameter, for which a member's receiver is later put.
func (q *Query) self(at Decl) Value {
	v := q.this(at)
	if len(v.Decls) > 0 {
		v.Param = thisParam
	}
	return v
}

// this returns the type, or the object, that at is a member of.
func (q *Query) this(at Decl) Value {
	for d := at; d.Index != model.None; d = d.Parent() {
		switch s := d.Declaration(); {
		case s.Kind == model.Impl:
			if v := q.ImplType(d); len(v.Decls) > 0 && !v.IsForeign() {
				return v
			}
			return ValueOf(d)
		case s.Kind.IsType():
			return ValueOf(q.Parts(d)...)
		case attached(s) && !d.Parent().Is(model.Impl):
			return q.Eval(d.Parent(), model.Expr(s.Container), WantType)
		case s.Kind == model.Method && s.Parent != model.None && !d.Parent().Is(model.Impl):
			return ValueOf(q.Parts(d.Parent())...)
		case s.Kind == model.Function && q.hasAttached(d):
			return ValueOf(d) // a constructor function
		}
	}
	return Value{}
}

// Dotted turns a name as written into an expression.
func Dotted(name string) model.Expr {
	return model.Expr(strings.TrimPrefix(strings.ReplaceAll(strings.TrimPrefix(name, "global::"), "::", "."), "."))
}

// ImplType returns the type that an impl block adds to.
func (q *Query) ImplType(impl Decl) Value {
	return q.Eval(impl.Parent(), Dotted(impl.Declaration().Name), WantType)
}
