package resolve

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Value is what an expression stands for. The zero value is unknown.
type Value struct {
	Decls []Decl
	// Spaces are packages or namespaces, which have no declaration of their own.
	Spaces []Space
	// instance says that it is a value of the type in decls, or what the function
	// there returned, and depth in how many collections that lies.
	instance bool
	Depth    int
}

// Space is a package or a namespace, as one source sees it.
type Space struct {
	Source *model.Source
	Name   string
}

// SpaceOf returns the value of one of the source's packages or namespaces.
func (r *Resolver) SpaceOf(name string) Value { return Value{Spaces: []Space{{r.source, name}}} }

func ValueOf(decls ...Decl) Value { return Value{Decls: decls} }

func Foreign(pkg, name string) Value { return ValueOf(Decl{Package: pkg, Name: name}) }

func (v Value) Known() bool { return len(v.Decls)+len(v.Spaces) > 0 }

func (v Value) IsForeign() bool { return len(v.Decls) > 0 && v.Decls[0].File == nil }

// Want is what the place of a name says about its declaration.
type Want uint8

const (
	WantAny Want = iota
	WantType
	WantCallable
	WantValue
	WantQualifier // something with members
)

func (w Want) fits(s *model.Declaration) bool {
	switch w {
	case WantType:
		return s.Kind.IsType() || s.Kind == model.EnumMember // as in a pattern
	case WantCallable:
		return s.Kind.IsCallable()
	case WantValue, WantQualifier:
		return !s.Kind.IsCallable()
	default:
		return true
	}
}

// Narrow keeps the declarations that fit. If none does it keeps them all, unless
// the language has separate names for such things, so that a search goes on.
func (q *Query) Narrow(decls []Decl, w Want) Value {
	misfit := func(d Decl) bool { return d.Declaration() != nil && !w.fits(d.Declaration()) }
	if !slices.ContainsFunc(decls, misfit) {
		return ValueOf(decls...)
	}
	fitting := slices.DeleteFunc(slices.Clone(decls), misfit)
	if len(fitting) > 0 || slices.Contains(q.rules.Separate, w) {
		return ValueOf(fitting...)
	}
	return ValueOf(decls...)
}

// Eval follows an expression that is written in at.
func (q *Query) Eval(at Decl, expr model.Expr, w Want) Value {
	if expr == "" || expr == model.Unknown {
		return Value{}
	}
	return q.once(stepExpr, at, string(expr), w, func() Value {
		steps := expr.Steps()
		var v Value
		for i := 0; i < len(steps); i++ {
			s := steps[i]
			switch next := wantBefore(steps[i+1:], w); {
			case i > 0 && i+1 < len(steps) && steps[i+1].Op == model.OpCall && slices.Contains(q.rules.KeepsType, s.Name):
				v.instance, i = true, i+1
			case i == 0:
				v = q.Name(at, s.Name, next)
			case s.Op == model.OpMember:
				v = q.Member(v, s.Name, next)
			case s.Op == model.OpCall:
				v = q.call(v, s.Result)
			case s.Op == model.OpInstance:
				v.instance = true
			case s.Op == model.OpCollection:
				v.Depth++
			case s.Op == model.OpElement:
				v = q.element(v)
			}
			if !v.Known() {
				return Value{}
			}
		}
		return v
	})
}

func wantBefore(rest []model.Step, last Want) Want {
	switch {
	case len(rest) == 0:
		return last
	case rest[0].Op == model.OpInstance:
		return WantType
	case rest[0].Op == model.OpCall:
		return WantCallable
	default:
		return WantQualifier
	}
}

// held returns what a variable holds, what an alias names, or what a
// module is as a whole.
func (q *Query) held(d Decl) Value {
	s := d.Declaration()
	switch {
	case s != nil && !s.Kind.IsCallable():
		return q.Eval(d, s.Yields, WantAny)
	case s == nil && d.File != nil && q.rules.Whole != nil:
		return q.rules.Whole(q.At(d), d)
	}
	return Value{}
}

// Follow returns the first thing known of try(v), or else of what v holds in turn.
func (q *Query) Follow(v Value, try func(Value) Value) Value {
	const maxAliases = 16
	for range maxAliases {
		found := try(v)
		if found.Known() || v.Depth > 0 {
			return found
		}
		var next Value
		for _, d := range v.Decls {
			if next = q.held(d); next.Known() {
				break
			}
		}
		if v = next; !v.Known() {
			break
		}
	}
	return Value{}
}

func (q *Query) call(callee Value, result int) Value {
	return q.Follow(callee, func(v Value) Value {
		if v.instance || v.Depth > 0 {
			return Value{}
		}
		for _, d := range v.Decls {
			if made := q.returned(d, result); made.Known() {
				return made
			}
		}
		// A function whose result type is written inline has that type's fields.
		if q.rules.HasInlineResults && slices.ContainsFunc(v.Decls, Decl.IsCallable) {
			return Value{Decls: v.Decls, instance: true}
		}
		return Value{}
	})
}

func (q *Query) returned(d Decl, result int) Value {
	switch s := d.Declaration(); {
	case s == nil:
		return Value{}
	case s.Kind.IsType():
		return Value{Decls: q.Parts(d), instance: true}
	case s.Kind == model.Constructor || s.Kind == model.EnumMember:
		return Value{Decls: q.this(d).Decls, instance: true}
	case s.Kind.IsCallable():
		return q.Eval(d, s.Yields.Result(result), WantAny)
	}
	return Value{}
}

func (q *Query) element(collection Value) Value {
	return q.Follow(collection, func(v Value) Value {
		if v.Depth == 0 {
			return Value{}
		}
		v.Depth--
		return v
	})
}

// targets returns what an edge to v points at. A package or a namespace is stood
// for by one of its files.
func (q *Query) targets(v Value) []Decl {
	if len(v.Decls) > 0 || q.rules.FileOf == nil {
		return v.Decls
	}
	for _, space := range v.Spaces {
		if f := q.rules.FileOf(q.In(space.Source), space); f != nil {
			return []Decl{f.Whole()}
		}
	}
	return nil
}
