package solver

import (
	"cmp"
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/cst"
)

func enclosingClass(n cst.Node) cst.Node {
	for n.Exists() && !isClass(n) {
		n = n.Parent()
	}
	return n
}

// thisAt returns what "this" is at n, as a value or as a type.
func (s *solver) thisAt(n cst.Node, e *env) *typ {
	isType, static := is(n, "this_type"), false
	for n = n.Parent(); n.Exists(); n = n.Parent() {
		if first := n.Field("parameters").First(); !isType && is(first.Field("pattern"), "this") && n.Field("body").Exists() {
			return s.typeFrom(first.Field("type"), e)
		}
		switch holder := n.Parent(); {
		case is(n, "class_body", "interface_body"):
			y := s.symbolOf(holder)
			if static {
				return s.valueOf(y, e)
			}
			if this := e.get(holder); this != nil {
				return s.force(this)
			}
			return s.once(question{node: holder, role: asType | asValue}, func() *typ { return s.instantiate(y, nil) })
		case isType:
		case isMethod(n) && is(holder, "object"):
			s.doubt()
			return cmp.Or(s.expectedThis(n, e), s.objectThis(holder, e))
		case is(n, "function_expression", "generator_function") || isFunctionDeclaration(n):
			s.doubt()
			return s.functionThis(n, e)
		}
		static = n.Has("static")
	}
	return nil
}

// symbolOf returns the symbol that a class, an interface or a function declares.
func (s *solver) symbolOf(decl cst.Node) *symbol {
	name := decl.Field("name").Text()
	if y := s.local(decl, name, meaningOf(decl)); y != nil && slices.Contains(y.decls, decl) {
		return y
	}
	return &symbol{name: name, decls: []cst.Node{decl}}
}

func (s *solver) objectThis(literal cst.Node, e *env) *typ {
	if left := literal.Parent().Field("left"); left.Field("property").Text() == "prototype" {
		return s.instantiate(s.entity(left.Field("object"), asValue), nil)
	}
	if t := s.expected(literal, e); len(s.shapeOf(t).members) > 0 {
		return t
	}
	return s.typeOf(literal, e)
}

func (s *solver) functionThis(function cst.Node, e *env) *typ {
	switch holder := function.Parent(); {
	case isFunctionDeclaration(function):
		return s.instantiate(s.symbolOf(function), nil)
	case is(holder, "pair"):
		return cmp.Or(s.expectedThis(function, e), s.objectThis(holder.Parent(), e))
	case is(holder, "assignment_expression"):
		owner, onPrototype := assignedOwner(holder)
		if onPrototype {
			return s.instantiate(s.entity(owner, asValue), nil)
		}
		return s.typeOf(owner, e)
	}
	return s.expectedThis(function, e)
}

// expectedThis returns the "this" parameter of the signature that a function's place calls for.
func (s *solver) expectedThis(function cst.Node, e *env) *typ {
	if sig := s.expectedSignature(function, e); sig != nil {
		if first := sig.node.Field("parameters").First(); is(first.Field("pattern"), "this") {
			return s.typeFrom(first.Field("type"), sig.env)
		}
	}
	return nil
}

func (s *solver) superAt(n cst.Node, e *env) *typ {
	for n.Exists() && !is(n.Parent(), "class_body") {
		n = n.Parent()
	}
	switch parents := parentsOf(enclosingClass(n), "extends"); {
	case len(parents) == 0:
		return nil
	case n.Has("static"):
		return s.typeOf(parents[0], e)
	default:
		return s.parentType(parents[0], e)
	}
}

// superclassAt returns what the class around n extends, or no node.
func superclassAt(n cst.Node) cst.Node {
	return enclosingClass(n).Child("class_heritage").Child("extends_clause").First()
}
