package solver

import (
	"maps"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// target is a symbol, or one of its members, that a query is about.
type target struct {
	name   string
	symbol *symbol
	// members lead from the symbol to the target, as in Options.retry.limit.
	members []string
	// via is the export or import by which it was found.
	via    cst.Node
	public bool
	// source is the same declaration in TypeScript source, if this one is build output.
	source *target
	// script is one build of it in JavaScript, if this one is only a declaration.
	script *target
}

// inSource prefers source to build output, whose declarations have no bodies.
func (t target) inSource() target {
	if t.source != nil {
		return *t.source
	}
	return t
}

// find returns the declarations that a dotted name may mean.
func (s *solver) find(name, in string) []target {
	parts := strings.Split(strings.ReplaceAll(name, ".prototype.", "."), ".")
	if in != "" {
		return s.findIn(s.file(in), parts, true)
	}
	found := s.findPublic(parts)
	for _, nested := range []bool{false, true} {
		if nested && len(found) > 0 {
			break
		}
		for _, f := range s.mentioning(parts[0]) {
			found = append(found, s.findIn(f, parts, nested)...)
		}
	}
	if len(found) > 0 && found[0].public && s.tier(found[0]) != tierJavaScript && len(parts) > 1 {
		// A build may reach the same declaration by another path, and under another name.
		found = slices.DeleteFunc(found, func(t target) bool { return s.tier(t) == tierJavaScript && t.symbol.name != found[0].symbol.name })
	}
	return s.fold(model.Prefer(found, func(t target) bool { return t.public || s.isInRoot(t.symbol.home()) }))
}

// findPublic looks in the entry points, the main one first.
func (s *solver) findPublic(parts []string) []target {
	_, entries := s.root.layout.Entries()
	for _, subpath := range slices.Sorted(maps.Keys(entries)) {
		s.refuel()
		y := s.export(s.file(entries[subpath]).module, parts[0])
		if y != nil && y.foreign != "" && len(s.mentioning(parts[0])) > 0 {
			continue // only a guess, from an "export *" of another package
		}
		if t, ok := s.descend(y, parts); ok {
			t.public = true
			return []target{t}
		}
	}
	return nil
}

// findIn looks at what a file declares, exports or imports, and then, if nested
// is set, at members and at declarations in namespaces and functions.
func (s *solver) findIn(f *file, parts []string, nested bool) []target {
	s.refuel()
	local, exported := s.scopeOf(f.root).names[parts[0]], s.export(f.module, parts[0])
	if exported != nil && exported.foreign != "" {
		exported = nil
	}
	candidates := []*symbol{local, exported}
	if isImport(local.home()) {
		candidates = []*symbol{exported, local}
	}
	for _, y := range candidates {
		if t, ok := s.descend(y, parts); ok {
			return []target{t}
		}
	}
	if !nested {
		return nil
	}
	var found []target
	for n := range walk(f.root, nil) {
		if n.Head().Exists() || n.Text() != parts[0] {
			continue
		}
		s.refuel()
		if t, ok := s.declaredAt(n, parts); ok && !slices.ContainsFunc(found, t.same) {
			found = append(found, t)
		}
	}
	return found
}

func (t target) same(other target) bool {
	return t.symbol.same(other.symbol) && slices.Equal(t.members, other.members)
}

// declaredAt returns the target that starts at a name, if the name declares one.
func (s *solver) declaredAt(name cst.Node, parts []string) (target, bool) {
	decl := name.Parent()
	if is(decl, "member_expression") && decl.FieldName() == "left" && is(decl.Parent(), "assignment_expression") && name.FieldName() == "property" {
		owner, _ := assignedOwner(decl.Parent())
		if y := s.local(owner, owner.Text(), asValue); y != nil && s.fileOf(name).isJavaScript() && !isLocal(decl) {
			return s.descend(y, slices.Concat([]string{y.name}, parts))
		}
	}
	if nameOf(decl) != name || isParameter(decl) || isTypeParameter(decl) {
		return target{}, false
	}
	if !is(name, "property_identifier", "private_property_identifier") {
		y := s.local(name, name.Text(), asAnything)
		if y == nil || nameOf(y.home()) != name {
			return target{}, false
		}
		return s.descend(y, parts)
	}
	owner := decl.Parent().Parent()
	for is(owner, "intersection_type", "union_type") {
		owner = owner.Parent()
	}
	y := s.local(owner, owner.Field("name").Text(), asAnything)
	if y == nil || isLocal(owner) {
		return target{}, false
	}
	return s.descend(y, slices.Concat([]string{y.name}, parts))
}

// descend follows a dotted name from the symbol that its first part names.
func (s *solver) descend(y *symbol, parts []string) (target, bool) {
	if y == nil {
		return target{}, false
	}
	t := target{name: parts[0], symbol: s.resolveAs(y, asAnything), via: y.home()}
	if t.symbol.foreign != "" {
		t.name = strings.Join(parts, ".")
		return t, true
	}
	for _, part := range parts[1:] {
		if inner := s.export(t.symbol, part); inner != nil && t.members == nil {
			t.name, t.symbol = part, s.resolve(inner)
		} else {
			t.members = append(t.members, part)
		}
	}
	return t, t.members == nil || s.memberOf(t) != nil
}

// sides returns the types in which a symbol's members are looked for, the
// instance side first.
func (s *solver) sides(y *symbol) []*typ {
	value := s.valueOf(y, nil)
	var sides []*typ
	if y.means(asType) && !y.decl(func(n cst.Node) bool { return is(n, "enum_declaration") }).Exists() {
		sides = append(sides, s.instantiate(y, nil))
	} else if constructs := s.shapeOf(value).constructs; len(constructs) > 0 {
		if made := s.result(constructs[0]); len(s.shapeOf(made).members) > 0 {
			sides = append(sides, made)
		}
	}
	return append(sides, value)
}

// optionsOf returns a type with the fields of a function's parameters, so that an
// option can be named as function.option. With inline set, it has only those of
// object types that are written in the parameter list.
func (s *solver) optionsOf(y *symbol, inline bool) *typ {
	return object(func(into *shape) {
		for _, sig := range s.shapeOf(s.valueOf(y, nil)).calls {
			for _, parameter := range parametersOf(sig.node) {
				for _, part := range conjuncts(jsnode.Annotated(parameter.Field("type"))) {
					if !inline || isOptionsType(part) {
						into.inherit(s.shapeOf(s.typeFrom(part, sig.env)))
					}
				}
			}
		}
		into.calls, into.constructs = nil, nil
	})
}

// isOptionsType reports whether n is an object type written as the type, or a
// part of the type, of a declared function's parameter.
func isOptionsType(n cst.Node) bool {
	outer := n.Parent()
	for is(outer, "intersection_type", "type_annotation") {
		outer = outer.Parent()
	}
	return is(n, "object_type") && isParameter(outer) && isFunctionDeclaration(outer.Parent().Parent())
}

// memberOf returns the member that t names, or nil.
func (s *solver) memberOf(t target) *member {
	if t.members == nil {
		return nil
	}
	for _, side := range append(s.sides(t.symbol), s.optionsOf(t.symbol, false)) {
		m := s.shapeOf(side).named[t.members[0]]
		for _, name := range t.members[1:] {
			if m != nil {
				m = s.shapeOf(s.force(m.value)).named[name]
			}
		}
		if m != nil {
			return m
		}
	}
	return nil
}
