package typescript

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/syntax/cst"
)

// shape is what can be done with a value of some type.
type shape struct {
	members           []*member
	named             map[string]*member
	calls, constructs []*signature
	index             *lazy // the value under any other key
	parents           []*typ
	// missing names the parents whose members are not known.
	missing []string
}

// member is a property or a method.
type member struct {
	name     string
	decls    []cst.Node
	env      *env
	value    *lazy
	optional bool
	hidden   bool // private or protected
	partial  bool // only some alternatives of a union have it
	retyped  bool // a mapped type has replaced the declared type
	// versions are the members that a union or an intersection merged into this one.
	versions []*member
	form     kind
}

func (m *member) isMethod() bool {
	return len(m.decls) > 0 && isMethod(m.decls[0]) && !isAccessor(m.decls[0])
}

func isAccessor(n cst.Node) bool { return isMethod(n) && (n.Has("get") || n.Has("set")) }

func isConstructor(n cst.Node) bool {
	return isMethod(n) && n.Field("name").Text() == "constructor" && is(n.Parent(), "class_body")
}

// add keeps the first member of each name.
func (sh *shape) add(m *member) {
	if sh.named == nil {
		sh.named = map[string]*member{}
	}
	if sh.named[m.name] == nil {
		sh.named[m.name] = m
		sh.members = append(sh.members, m)
	}
}

// inherit adds what other has and sh lacks.
func (sh *shape) inherit(other *shape) {
	for _, m := range other.members {
		sh.add(m)
	}
	sh.calls = slices.Concat(sh.calls, other.calls)
	sh.constructs = slices.Concat(sh.constructs, other.constructs)
	sh.missing = slices.Concat(sh.missing, other.missing)
	if sh.index == nil {
		sh.index = other.index
	}
	const most = 200 // a lattice of parents would double these at each level
	sh.calls, sh.constructs = sh.calls[:min(most, len(sh.calls))], sh.constructs[:min(most, len(sh.constructs))]
	sh.missing = sh.missing[:min(most, len(sh.missing))]
}

// shapeOf never returns nil. Asked while it is being built, a shape has the
// members found so far.
func (s *solver) shapeOf(t *typ) *shape {
	if t = s.apparent(t); t != nil && t.shape != nil {
		return t.shape
	}
	sh := &shape{}
	if t == nil || !s.enter() {
		return sh
	}
	defer s.leave()
	t.shape = sh
	switch {
	case t.build != nil:
		t.build(sh)
	case t.symbol != nil:
		s.addInstance(sh, t)
	case t.form == kindTuple:
		sh.inherit(s.shapeOf(s.builtin("Array", later(func() *typ {
			var parts []*typ
			for i := range t.args {
				parts = append(parts, s.argument(t, i))
			}
			return union(parts...)
		}))))
	case t.form == kindUnion || t.form == kindIntersection:
		s.addCombined(sh, t)
	}
	return sh
}

// property returns the type of t.name.
func (s *solver) property(t *typ, name string) *typ {
	sh := s.shapeOf(t)
	if m := sh.named[name]; m != nil {
		return s.force(m.value)
	}
	if s.isBuiltin(t, "Array") || t.kind() == kindTuple {
		return nil
	}
	return s.force(sh.index)
}

// addCombined merges the parts of a union or an intersection. A union also gets
// the members that only some parts have, which stands in for narrowing.
func (s *solver) addCombined(into *shape, t *typ) {
	parts := slices.DeleteFunc(slices.Clone(t.parts), (*typ).isNullish)
	all, versions := &shape{}, map[string][]*member{}
	for _, part := range parts {
		sh := s.shapeOf(part)
		all.inherit(sh)
		for _, m := range sh.members {
			versions[m.name] = append(versions[m.name], m)
		}
	}
	for _, first := range all.members {
		m := s.combineMembers(t.form, versions[first.name])
		m.partial = m.partial || t.form == kindUnion && len(versions[m.name]) < len(parts)
		into.add(m)
	}
	into.inherit(all)
}

func (s *solver) combineMembers(form kind, versions []*member) *member {
	m := *versions[0]
	if len(versions) == 1 {
		return &m
	}
	for _, other := range versions[1:] {
		for _, decl := range other.decls {
			if !slices.Contains(m.decls, decl) {
				m.decls = append(slices.Clip(m.decls), decl)
			}
		}
		if form == kindUnion {
			m.optional, m.partial = m.optional || other.optional, m.partial || other.partial
		} else {
			m.optional, m.partial = m.optional && (other.optional || other.partial), m.partial && other.partial
		}
	}
	m.value = later(func() *typ {
		var types []*typ
		for _, version := range versions {
			types = append(types, s.force(version.value))
		}
		return combine(form, types)
	})
	m.versions, m.form = versions, form
	return &m
}

// addInstance builds the instance side of a class or an interface.
func (s *solver) addInstance(into *shape, t *typ) {
	this := t
	if t.this != nil {
		this = t.this
	}
	decls := s.merged(t.symbol)
	envs := make([]*env, len(decls))
	for i, decl := range decls {
		envs[i] = s.bind(decl, t.args, nil).with(decl, ready(this))
		if isClass(decl) || is(decl, "interface_declaration") {
			s.addMembers(into, decl.Field("body"), envs[i], false)
		}
	}
	for _, assignment := range t.symbol.prototype {
		if into.named[memberName(assignment)] == nil && s.fileOf(assignment).isJavaScript() {
			s.addMember(into, assignment, nil)
		}
	}
	for i, decl := range decls {
		if f := s.fileOf(decl); f != nil && f.isJavaScript() {
			s.addAssigned(into, decl.Field("body"), envs[i])
		}
		for _, name := range parentsOf(decl, "extends") {
			parent := s.parentType(name, envs[i])
			if parent == nil {
				into.missing = append(into.missing, name.Text())
				continue
			}
			if parent.symbol != nil {
				parent = &typ{form: kindObject, symbol: parent.symbol, args: parent.args, build: parent.build, this: this}
			}
			into.parents = append(into.parents, parent)
			into.inherit(s.shapeOf(parent))
		}
	}
}

// parentsOf returns what follows "extends" or "implements" in a declaration.
func parentsOf(decl cst.Node, keyword string) []cst.Node {
	clause := decl.Child("class_heritage").Child(keyword + "_clause").Or(decl.Child(keyword + "_type_clause"))
	return slices.DeleteFunc(slices.Collect(clause.Children()), func(n cst.Node) bool { return is(n, "type_arguments") })
}

// parentType evaluates one of parentsOf. A class extends a value, not a type.
func (s *solver) parentType(name cst.Node, e *env) *typ {
	if !is(name.Parent(), "extends_clause") {
		return s.typeFrom(name, e)
	}
	if y := s.entity(name, asValue); y != nil && (y.foreign != "" || y.decl(isClass).Exists()) {
		return s.instantiate(y, s.typeArguments(name.Parent(), e))
	}
	if constructs := s.shapeOf(s.typeOf(name, e)).constructs; len(constructs) > 0 {
		return s.result(constructs[0].in(s.bind(constructs[0].generic(), s.typeArguments(name.Parent(), e), constructs[0].env)))
	}
	return nil
}

// addMembers adds one side of a class body, or all of any other body.
func (s *solver) addMembers(into *shape, body cst.Node, e *env, static bool) {
	for _, n := range statementsOf(body) {
		switch {
		case n.Has("static") != static:
		case is(n, "call_signature"):
			into.calls = append(into.calls, &signature{node: n, env: e})
		case is(n, "construct_signature"):
			into.constructs = append(into.constructs, &signature{node: n, env: e})
		case is(n, "index_signature"):
			into.index = s.written(n.Field("type"), e)
		case isConstructor(n):
			for _, parameter := range parametersOf(n) {
				if parameter.Has("accessibility_modifier") || parameter.Has("readonly") {
					s.addMember(into, parameter, e)
				}
			}
		case isMethod(n) || is(n, "public_field_definition", "property_signature", "pair", "shorthand_property_identifier"):
			s.addMember(into, n, e)
		}
	}
}

// addAssigned adds the fields that JavaScript declares by assigning to this.
func (s *solver) addAssigned(into *shape, body cst.Node, e *env) {
	hasOwnThis := func(n cst.Node) bool {
		return isClass(n) || is(n, "function_expression", "function_declaration", "object")
	}
	for n := range walk(body, hasOwnThis) {
		if !is(n, "assignment_expression") {
			continue
		}
		if owner, _ := assignedOwner(n); is(owner, "this") && into.named[memberName(n)] == nil {
			s.addMember(into, n, e)
		}
	}
}

func memberName(decl cst.Node) string {
	name := nameOf(decl)
	if is(name, "computed_property_name") && is(name.First(), "string") {
		name = name.First()
	}
	return unquote(name)
}

func (s *solver) addMember(into *shape, decl cst.Node, e *env) {
	name := memberName(decl)
	if known := into.named[name]; known != nil {
		known.decls = append(known.decls, decl) // an overload, or the other accessor
		return
	}
	access := decl.Child("accessibility_modifier").Text()
	m := &member{
		name: name, decls: []cst.Node{decl}, env: e, optional: decl.Has("?"),
		hidden: access == "private" || access == "protected" || is(nameOf(decl), "private_property_identifier"),
	}
	m.value = later(func() *typ { return s.memberType(m.decls, e) })
	into.add(m)
}

func (s *solver) memberType(decls []cst.Node, e *env) *typ {
	switch decl := decls[0]; {
	case isAccessor(decl):
		if i := slices.IndexFunc(decls, func(n cst.Node) bool { return n.Has("get") }); i >= 0 {
			return s.result(&signature{node: decls[i], env: e})
		}
		return s.typeFrom(decl.Field("parameters").First().Field("type"), e)
	case isMethod(decl):
		return function(overloadsOf(decls, e)...)
	case decl.Field("type").Exists():
		return s.typeFrom(decl.Field("type"), e)
	case is(decl, "shorthand_property_identifier"):
		return s.typeOf(decl, e)
	case is(decl, "public_field_definition") && !decl.Field("value").Exists():
		assigned := &shape{}
		s.addAssigned(assigned, decl.Parent(), e)
		if m := assigned.named[memberName(decl)]; m != nil {
			return s.force(m.value)
		}
		return nil
	default:
		return s.typeOf(decl.Field("value").Or(decl.Field("right")), e)
	}
}

// addStatic builds the value that a class, function, namespace, enum or module is.
func (s *solver) addStatic(into *shape, y *symbol, e *env) {
	into.calls = overloadsOf(y.decls, e)
	class := y.decl(isClass)
	s.addMembers(into, class.Field("body"), e, true)
	for _, assignment := range y.statics {
		if into.named[memberName(assignment)] == nil {
			s.addMember(into, assignment, e)
		}
	}
	exported, _ := s.allExports(y)
	for _, export := range exported {
		into.add(&member{name: export.name, decls: export.symbol.decls, value: later(func() *typ { return s.valueOf(export.symbol, nil) })})
	}
	if !class.Exists() {
		if len(into.calls) > 0 {
			into.constructs = []*signature{{node: into.calls[0].node, env: e, makes: y}}
		}
		return
	}
	for _, constructor := range overloadsOf(slices.DeleteFunc(statementsOf(class.Field("body")), func(n cst.Node) bool { return !isConstructor(n) }), e) {
		into.constructs = append(into.constructs, &signature{node: constructor.node, env: e, makes: y})
	}
	into.add(&member{name: "prototype", value: ready(s.instantiate(y, nil)), hidden: true})
	for _, name := range parentsOf(class, "extends") {
		s.inheritStatic(into, y, name, e)
	}
	if len(into.constructs) == 0 {
		into.constructs = []*signature{{env: e, makes: y}}
	}
}

func (s *solver) inheritStatic(into *shape, y *symbol, name cst.Node, e *env) {
	parent := s.shapeOf(s.typeOf(name, e))
	for _, m := range parent.members {
		into.add(m)
	}
	if len(into.constructs) > 0 {
		return
	}
	for _, inherited := range parent.constructs {
		bound := s.bind(inherited.generic(), s.typeArguments(name.Parent(), e), inherited.env)
		into.constructs = append(into.constructs, &signature{node: inherited.node, env: bound, makes: y})
	}
}
