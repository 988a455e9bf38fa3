package solver

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/cst"
)

type kind uint8

const (
	kindUnknown   kind = iota // of the nil *typ; also any
	kindPrimitive             // name
	kindLiteral               // name is the value, and base its primitive
	kindObject                // shape; for a class or an interface also symbol and args; for a mapped type, node and env
	kindTuple                 // args
	kindUnion                 // parts; never has none
	kindIntersection
	kindParameter // node, whose constraint is read in env
)

// typ is a type. The nil *typ is unknown.
type typ struct {
	form       kind
	name, base string
	parts      []*typ
	symbol     *symbol
	args       []*lazy
	// optional counts the parts of a tuple that may be absent, its rest included.
	optional int
	rest     *spread
	pieces   []*typ // of a string that is a template's pattern
	this     *typ   // what "this" is, if not the type itself
	node     cst.Node
	env      *env
	build    func(*shape)
	shape    *shape
}

func (t *typ) kind() kind {
	if t == nil {
		return kindUnknown
	}
	return t.form
}

func primitive(name string) *typ { return &typ{form: kindPrimitive, name: name} }

func literal(value, base string) *typ { return &typ{form: kindLiteral, name: value, base: base} }

func object(build func(*shape)) *typ { return &typ{form: kindObject, build: build} }

func (t *typ) isPrimitive(names ...string) bool {
	return t.kind() == kindPrimitive && slices.Contains(names, t.name)
}

func (t *typ) isNullish() bool { return t.isPrimitive("undefined", "null", "void") }

// alternatives returns a union's parts, or else t alone.
func (t *typ) alternatives() []*typ {
	if t.kind() == kindUnion {
		return t.parts
	}
	return []*typ{t}
}

func (t *typ) equals(other *typ) bool {
	if t == other || t.kind() != other.kind() {
		return t == other
	}
	switch t.form {
	case kindPrimitive, kindLiteral:
		return t.name == other.name && t.base == other.base
	case kindParameter:
		return t.node == other.node
	default:
		return t.symbol != nil && t.symbol == other.symbol && slices.Equal(t.args, other.args)
	}
}

// union drops unknown parts, since what is known of the others is still of use.
func union(types ...*typ) *typ { return combine(kindUnion, types) }

func intersection(types ...*typ) *typ { return combine(kindIntersection, types) }

// mostAlternatives bounds the object types in a union or an intersection.
const mostAlternatives = 500

func combine(form kind, types []*typ) *typ {
	var parts, objects []*typ
	simple := map[[2]string]bool{} // the keys of a large type are thousands of literals
	for _, t := range types {
		inner := []*typ{t}
		if t.kind() == form {
			inner = t.parts
		}
		for _, part := range inner {
			switch k := part.kind(); {
			case k == kindLiteral || k == kindPrimitive:
				if key := [2]string{part.name, part.base}; !simple[key] {
					simple[key], parts = true, append(parts, part)
				}
			case part != nil && len(objects) < mostAlternatives && !slices.ContainsFunc(objects, part.equals):
				objects, parts = append(objects, part), append(parts, part)
			}
		}
	}
	switch {
	case len(parts) == 1:
		return parts[0]
	case len(parts) == 0 && slices.Contains(types, nil):
		return nil
	}
	return &typ{form: form, parts: parts}
}

// each applies f to every alternative of t.
func each(t *typ, f func(*typ) *typ) *typ {
	var results []*typ
	for _, part := range t.alternatives() {
		results = append(results, f(part))
	}
	return union(results...)
}

// lazy is a type that is worked out when first needed, which is what lets types
// refer to themselves.
type lazy struct {
	work    func() *typ
	value   *typ
	doubted bool
	// node and env say how the type was written, if it was.
	node cst.Node
	env  *env
}

func later(work func() *typ) *lazy { return &lazy{work: work} }

func ready(t *typ) *lazy { return &lazy{value: t} }

func (s *solver) written(n cst.Node, e *env) *lazy {
	return &lazy{work: func() *typ { return s.typeFrom(n, e) }, node: n, env: e}
}

func (s *solver) force(l *lazy) *typ {
	if l == nil {
		s.doubt()
		return nil
	}
	if work := l.work; work != nil && s.enter() {
		l.work = nil
		if l.doubted = s.doubted(func() { l.value = work() }); s.isSpent() {
			l.work = work
		}
		s.leave()
	}
	if l.doubted || l.value == nil {
		s.doubt()
	}
	return l.value
}

// builtin returns an instance of a standard type such as Array.
func (s *solver) builtin(name string, args ...*lazy) *typ {
	return s.instantiate(s.global(name, asType), args)
}

// isBuiltin reports whether t is an instance of one of those standard types.
func (s *solver) isBuiltin(t *typ, names ...string) bool {
	return t.kind() == kindObject && t.symbol != nil && slices.Contains(names, t.symbol.name) && !s.isWritten(t.symbol.home())
}
