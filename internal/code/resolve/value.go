package resolve

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// value is what an expression stands for. The zero value is unknown.
type value struct {
	decls []Decl
	// spaces are packages or namespaces, which have no declaration of their own.
	spaces []string
	// instance says that it is a value of the type in decls, or what the function
	// there returned, and depth in how many collections that lies.
	instance bool
	depth    int
}

func valueOf(decls ...Decl) value { return value{decls: decls} }

func foreign(pkg, name string) value { return valueOf(Decl{Package: pkg, Name: name}) }

func (v value) known() bool { return len(v.decls)+len(v.spaces) > 0 }

func (v value) isForeign() bool { return len(v.decls) > 0 && v.decls[0].File == nil }

// want is what the place of a name says about its declaration.
type want uint8

const (
	anything want = iota
	aType
	aCallable
	aValue
	aQualifier // something with members
)

func (w want) fits(s *model.Declaration) bool {
	switch w {
	case aType:
		return s.Kind.IsType() || s.Kind == model.EnumMember // as in a Rust pattern
	case aCallable:
		return s.Kind.IsCallable()
	case aValue, aQualifier:
		return !s.Kind.IsCallable()
	default:
		return true
	}
}

// narrow keeps the declarations that fit. If none does it keeps them all, unless
// the language has separate names for such things, so that a search goes on.
func (q *query) narrow(decls []Decl, w want) value {
	misfit := func(d Decl) bool { return d.symbol() != nil && !w.fits(d.symbol()) }
	if !slices.ContainsFunc(decls, misfit) {
		return valueOf(decls...)
	}
	fitting := slices.DeleteFunc(slices.Clone(decls), misfit)
	if len(fitting) > 0 || q.separates(w) {
		return valueOf(fitting...)
	}
	return valueOf(decls...)
}

func (q *query) separates(w want) bool {
	switch q.language.(type) {
	case java:
		return w == aType || w == aCallable || w == aQualifier
	case csharp, rust:
		return w == aType || w == aQualifier
	default:
		return false
	}
}

// eval follows an expression that is written in at.
func (q *query) eval(at Decl, expr model.Expr, w want) value {
	if expr == "" || expr == model.Unknown {
		return value{}
	}
	return q.once(stepExpr, at, string(expr), w, func() value {
		steps := expr.Steps()
		var v value
		for i := 0; i < len(steps); i++ {
			s := steps[i]
			switch next := wantBefore(steps[i+1:], w); {
			case i > 0 && at.File.Language == model.Rust && keepsType(steps[i:]):
				v.instance, i = true, i+1
			case i == 0:
				v = q.name(at, s.Name, next)
			case s.Op == model.OpMember:
				v = q.member(v, s.Name, next)
			case s.Op == model.OpCall:
				v = q.call(v, s.Result)
			case s.Op == model.OpInstance:
				v.instance = true
			case s.Op == model.OpCollection:
				v.depth++
			case s.Op == model.OpElement:
				v = q.element(v)
			}
			if !v.known() {
				return value{}
			}
		}
		return v
	})
}

func wantBefore(rest []model.Step, last want) want {
	switch {
	case len(rest) == 0:
		return last
	case rest[0].Op == model.OpInstance:
		return aType
	case rest[0].Op == model.OpCall:
		return aCallable
	default:
		return aQualifier
	}
}

// held returns what a variable holds, what an alias names, or what a CommonJS
// module is as a whole.
func (q *query) held(d Decl) value {
	s := d.symbol()
	switch {
	case s != nil && !s.Kind.IsCallable():
		return q.eval(d, s.Yields, anything)
	case s == nil && d.File != nil && d.File.Language.IsScript():
		return script{}.ownExport(q, d, "default", anything)
	}
	return value{}
}

// follow returns the first thing known of try(v), or else of what v holds in turn.
func (q *query) follow(v value, try func(value) value) value {
	const maxAliases = 16
	for range maxAliases {
		found := try(v)
		if found.known() || v.depth > 0 {
			return found
		}
		var next value
		for _, d := range v.decls {
			if next = q.held(d); next.known() {
				break
			}
		}
		if v = next; !v.known() {
			break
		}
	}
	return value{}
}

func (q *query) call(callee value, result int) value {
	return q.follow(callee, func(v value) value {
		if v.instance || v.depth > 0 {
			return value{}
		}
		for _, d := range v.decls {
			if made := q.returned(d, result); made.known() {
				return made
			}
		}
		// A function whose result type is written inline has that type's fields.
		if inline := slices.IndexFunc(v.decls, Decl.isCallable); inline >= 0 && v.decls[inline].File.Language.IsScript() {
			return value{decls: v.decls, instance: true}
		}
		return value{}
	})
}

func (q *query) returned(d Decl, result int) value {
	switch s := d.symbol(); {
	case s == nil:
		return value{}
	case s.Kind.IsType():
		return value{decls: q.parts(d), instance: true}
	case s.Kind == model.Constructor || s.Kind == model.EnumMember:
		return value{decls: q.this(d).decls, instance: true}
	case s.Kind.IsCallable():
		return q.eval(d, s.Yields.Result(result), anything)
	}
	return value{}
}

func (q *query) element(collection value) value {
	return q.follow(collection, func(v value) value {
		if v.depth == 0 {
			return value{}
		}
		v.depth--
		return v
	})
}

// targets returns what an edge to v points at. A Go package is stood for by one
// of its files.
func (q *query) targets(v value) []Decl {
	if len(v.decls) == 0 && len(v.spaces) == 1 && q.language == (golang{}) {
		return []Decl{q.load(q.leadFile(goDir(v.spaces[0]))).whole()}
	}
	return v.decls
}
