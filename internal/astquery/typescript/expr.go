package typescript

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/syntax/cst"
)

// typeOf returns the type of an expression.
func (s *solver) typeOf(n cst.Node, e *env) *typ {
	return s.once(question{n, e, asValue}, func() *typ { return s.expression(n, e) })
}

func (s *solver) expression(n cst.Node, e *env) *typ {
	switch n.Kind() {
	case "identifier", "shorthand_property_identifier":
		return s.narrow(n, s.valueOf(s.entity(n, asValue), e), e)
	case "member_expression", "nested_identifier":
		if y := s.entity(n, asValue); y != nil {
			return s.valueOf(y, nil)
		}
		return s.narrow(n, s.property(s.typeOf(n.First(), e), n.Last().Text()), e)
	case "subscript_expression":
		return s.indexed(s.typeOf(n.Field("object"), e), s.key(n.Field("index"), e))
	case "this":
		return s.narrow(n, s.thisAt(n, e), e)
	case "super":
		return s.superAt(n, e)
	case "call_expression", "new_expression":
		return s.call(n, e)
	case "parenthesized_expression", "sequence_expression", "non_null_expression", "satisfies_expression", "assignment_expression":
		return s.typeOf(unwrap(n), e)
	case "augmented_assignment_expression", "instantiation_expression":
		return s.typeOf(n.First(), e)
	case "as_expression":
		if n.Has("const") {
			return s.typeOf(n.First(), e)
		}
		return s.typeFrom(n.Last(), e)
	case "type_assertion":
		return s.typeFrom(n.First().First(), e)
	case "await_expression":
		return s.awaited(s.typeOf(n.First(), e))
	case "ternary_expression":
		return union(s.typeOf(n.Field("consequence"), e), s.typeOf(n.Field("alternative"), e))
	case "binary_expression":
		return s.binary(n, e)
	case "arrow_function", "function_expression", "generator_function":
		return function(&signature{node: n, env: e})
	case "class":
		return s.valueOf(&symbol{name: n.Field("name").Text(), decls: []cst.Node{n}}, e)
	case "object":
		return object(func(into *shape) { s.addLiteral(into, n, e) })
	case "array":
		return s.list(n, e)
	}
	return constant(n)
}

// list types a short array literal as a tuple, which can also do all that an array can.
func (s *solver) list(n cst.Node, e *env) *typ {
	const longestTuple = 32
	t := &typ{form: kindTuple}
	for item := range n.Children() {
		t.args = append(t.args, later(func() *typ { return s.argumentType(item, e) }))
	}
	switch {
	case len(t.args) == 0:
		return s.builtin("Array", ready(nil))
	case len(t.args) > longestTuple || n.Has("spread_element"):
		return s.builtin("Array", s.shapeOf(t).index)
	}
	return t
}

func constant(n cst.Node) *typ {
	switch n.Kind() {
	case "string":
		return literal(unquote(n), "string")
	case "number":
		return literal(n.Text(), "number")
	case "true", "false":
		return literal(n.Text(), "boolean")
	case "template_string":
		return primitive("string")
	case "null", "undefined":
		return primitive(n.Kind())
	case "unary_expression":
		if n.Has("!") {
			return primitive("boolean")
		}
	}
	return nil
}

// key returns the type of the i in x[i]; a symbol goes by how it is written.
func (s *solver) key(n cst.Node, e *env) *typ {
	t := s.typeOf(n, e)
	if t == nil || t.isPrimitive("symbol", "unique symbol") {
		return literal("["+n.Text()+"]", "symbol")
	}
	return t
}

func (s *solver) binary(n cst.Node, e *env) *typ {
	switch n.Field("operator").Text() {
	case "&&":
		return s.typeOf(n.Field("right"), e)
	case "||", "??":
		return union(s.typeOf(n.Field("left"), e), s.typeOf(n.Field("right"), e))
	case "===", "!==", "==", "!=", "<", ">", "<=", ">=", "in", "instanceof":
		return primitive("boolean")
	}
	return nil
}

func (s *solver) addLiteral(into *shape, n cst.Node, e *env) {
	s.addMembers(into, n, e, false)
	for _, part := range slices.Backward(slices.Collect(n.Children())) {
		if is(part, "spread_element") {
			into.inherit(s.shapeOf(s.typeOf(part.First(), e)))
		}
	}
}

// valueOf returns the type of the value that y declares.
func (s *solver) valueOf(y *symbol, e *env) *typ {
	if y == nil || y.foreign != "" {
		return nil
	}
	decl := y.decl(func(n cst.Node) bool { return meaningOf(n)&asValue != 0 && !isNamespace(n) }).Or(y.decl(isNamespace))
	if !isLocal(decl) {
		e = nil
	}
	return s.once(question{decl, e, asValue | asNamespace}, func() *typ {
		switch {
		case isClass(decl) || isNamespace(decl) || isFunctionDeclaration(decl) || isFunctionValue(decl) || is(decl, "program", "enum_declaration"):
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
	return s.fileOf(name).isJavaScript() || isFunctionValue(name.Parent().Field("value")) && !name.Parent().Field("type").Exists()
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

// assignedTo returns what is later assigned to a variable that starts with no type.
func (s *solver) assignedTo(name cst.Node, e *env) *typ {
	types := []*typ{nil}
	for n := range walk(name.Parent().Parent().Parent(), nil) {
		if is(n, "assignment_expression") && n.Field("left").Text() == name.Text() && s.local(n, name.Text(), asValue).home() == name {
			types = append(types, s.typeOf(n.Field("right"), e))
		}
	}
	return union(types...)
}

func (s *solver) untypedParameter(parameter, callable cst.Node, e *env) *typ {
	if calls := s.shapeOf(s.expected(callable, e)).calls; len(calls) > 0 && !isRest(parameter) {
		if t := s.parameterAt(calls[0], max(0, slices.Index(parametersOf(callable), parameter))); t != nil {
			return t
		}
	}
	if documented := s.documentedParameter(callable, nameOf(parameter).Text()); documented.Type != "" {
		return s.instantiate(s.lookup(callable, documented.Type, asValue), []*lazy{})
	}
	return s.typeOf(parameter.Field("value"), e)
}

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
			return s.objectThis(holder, e)
		case is(n, "function_expression", "generator_function") || isFunctionDeclaration(n):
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
		return s.objectThis(holder.Parent(), e)
	case is(holder, "assignment_expression"):
		owner, onPrototype := assignedOwner(holder)
		if onPrototype {
			return s.instantiate(s.entity(owner, asValue), nil)
		}
		return s.typeOf(owner, e)
	}
	if calls := s.shapeOf(s.expected(function, e)).calls; len(calls) > 0 {
		if first := calls[0].node.Field("parameters").First(); is(first.Field("pattern"), "this") {
			return s.typeFrom(first.Field("type"), calls[0].env)
		}
	}
	return nil
}

func (s *solver) superAt(n cst.Node, e *env) *typ {
	for n.Exists() && !is(n.Parent(), "class_body") {
		n = n.Parent()
	}
	for _, name := range parentsOf(enclosingClass(n), "extends") {
		if n.Has("static") {
			return s.typeOf(name, e)
		}
		return s.parentType(name, e)
	}
	return nil
}
