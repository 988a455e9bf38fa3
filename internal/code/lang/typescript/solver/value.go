package solver

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
)

// valueOf returns the type of the value that y declares.
func (s *solver) valueOf(y *symbol, e *env) *typ {
	if y == nil || y.foreign != "" {
		s.doubt()
		return nil
	}
	if y.owner != nil {
		return s.property(s.valueOf(y.owner, nil), y.name)
	}
	decl := y.decl(func(n cst.Node) bool { return meaningOf(n)&asValue != 0 && !isNamespace(n) }).Or(y.decl(isNamespace))
	if !isLocal(decl) {
		e = nil
	}
	return s.once(question{decl, e, asValue | asNamespace}, func() *typ {
		switch {
		case isClass(decl) || isNamespace(decl) || isFunctionDeclaration(decl) || jsnode.IsFunction(decl) || is(decl, "program", "enum_declaration"):
			return object(func(into *shape) { s.addStatic(into, y, e) })
		case is(decl.Parent(), "enum_body"):
			return enumValue(decl)
		case isMethod(decl):
			return s.memberType(y.decls, e)
		case is(decl, "pair", "assignment_expression", "call_expression", "export_statement"):
			return s.typeOf(exportedValue(decl), e)
		case len(y.statics)+len(y.prototype) > 0 && s.isExtensible(decl):
			t := object(func(into *shape) { s.addExtended(into, y, s.bound(decl, e), e) })
			t.name = "typeof " + y.name
			return t
		}
		return s.bound(decl, e)
	})
}

// isLocal reports whether a declaration is inside a function, where type
// parameters may be bound.
func isLocal(decl cst.Node) bool {
	for n := decl.Parent(); n.Exists(); n = n.Parent() {
		if isCallable(n) {
			return true
		}
	}
	return false
}

// isExtensible reports whether assigning to a variable's members declares them.
func (s *solver) isExtensible(name cst.Node) bool {
	return s.fileOf(name).isJavaScript() || jsnode.IsFunction(name.Parent().Field("value")) && !name.Parent().Field("type").Exists()
}

func (s *solver) addExtended(into *shape, y *symbol, initial *typ, e *env) {
	for _, assignment := range y.statics {
		s.addMember(into, assignment, e)
	}
	into.inherit(s.shapeOf(initial))
	if len(y.prototype) > 0 && len(into.calls) > 0 {
		into.constructs = []*signature{{node: into.calls[0].node, env: e, makes: y}}
	}
}

// bound returns the type that a name, or a pattern, is given where it is declared.
func (s *solver) bound(n cst.Node, e *env) *typ {
	if !s.enter() {
		return nil
	}
	defer s.leave()
	parent := n.Parent()
	if annotation := parent.Field("type"); annotation.Exists() {
		return s.typeFrom(annotation, e)
	}
	switch parent.Kind() {
	case "variable_declarator":
		if t := s.documentedType(parent, "type", ""); t != nil {
			return t
		}
		if !parent.Parent().Has("const") && s.isReassigned(n) {
			s.doubt()
		}
		if t := s.typeOf(parent.Field("value"), e); t.kind() == kindLiteral && !parent.Parent().Has("const") {
			return primitive(t.base)
		} else if parent.Field("value").Exists() && !t.isNullish() {
			return t
		}
		return s.assignedTo(n, e)
	case "required_parameter", "optional_parameter":
		return s.untypedParameter(parent, parent.Parent().Parent(), e)
	case "arrow_function":
		return s.untypedParameter(n, parent, e)
	case "for_in_statement":
		if parent.Has("of") {
			return s.awaited(s.element(s.typeOf(parent.Field("right"), e)))
		}
		return primitive("string")
	case "object_pattern":
		if is(n, "rest_pattern") {
			return s.bound(parent, e)
		}
		return s.property(s.bound(parent, e), memberName(n.Field("left").Or(n)))
	case "array_pattern":
		if is(n, "rest_pattern") {
			return s.bound(parent, e)
		}
		return s.elementAt(s.bound(parent, e), position(n))
	case "pair_pattern", "rest_pattern":
		return s.bound(parent, e)
	case "assignment_pattern", "object_assignment_pattern":
		return union(s.bound(parent, e), s.typeOf(parent.Field("right"), e))
	}
	return nil
}

// position counts commas, since an array pattern can have holes.
func position(n cst.Node) int {
	commas := 0
	for ; n.Exists(); n = n.Prev() {
		if is(n, ",") {
			commas++
		}
	}
	return commas
}

// isReassigned reports whether JavaScript may give a variable a value of another type.
func (s *solver) isReassigned(name cst.Node) bool {
	f := s.fileOf(name)
	if !f.isJavaScript() {
		return false
	}
	if f.assigned == nil {
		f.assigned = map[string]bool{}
		for n := range walk(f.root, nil) {
			if is(n, "assignment_expression", "augmented_assignment_expression") {
				for _, target := range bindings(n.Field("left")) {
					f.assigned[target.Text()] = f.assigned[target.Text()] || !is(target.Parent(), "member_expression", "subscript_expression")
				}
			}
		}
	}
	return f.assigned[name.Text()]
}

// assignedTo returns what is later assigned to a variable that starts with no type.
func (s *solver) assignedTo(name cst.Node, e *env) *typ {
	s.doubt()
	types := []*typ{nil}
	for n := range walk(name.Parent().Parent().Parent(), nil) {
		if is(n, "assignment_expression") && n.Field("left").Text() == name.Text() && s.local(n, name.Text(), asValue).home() == name {
			types = append(types, s.typeOf(n.Field("right"), e))
		}
	}
	return union(types...)
}

func (s *solver) untypedParameter(parameter, callable cst.Node, e *env) *typ {
	if t := s.documentedType(callable, "param", nameOf(parameter).Text()); t != nil {
		return t
	}
	if sig := s.expectedSignature(callable, e); sig != nil && !isRest(parameter) {
		if t := s.parameterAt(sig, max(0, slices.Index(parametersOf(callable), parameter))); t != nil {
			return t
		}
	}
	s.doubt()
	return s.typeOf(parameter.Field("value"), e)
}
