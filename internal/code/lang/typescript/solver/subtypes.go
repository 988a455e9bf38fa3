package solver

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// descendants returns the types that directly extend t or, with all set, the
// classes that reach it by any chain of extends and implements. For a member
// it returns those types' own members of that name.
func (s *solver) descendants(t target, all bool) []model.Result {
	var results []model.Result
	var seen []cst.Node
	for pending := []*symbol{t.symbol}; len(pending) > 0; pending = pending[1:] {
		for _, child := range s.children(pending[0], all) {
			if slices.Contains(seen, child) {
				continue
			}
			seen = append(seen, child)
			y := s.symbolOf(child)
			if y.name == "" {
				y.name = child.Parent().Field("name").Text()
			}
			if all {
				pending = append(pending, y)
			}
			found := target{name: y.name, symbol: y, members: t.members}
			m := s.memberOf(found)
			if (!all || isClass(child)) && (t.members == nil || m != nil && len(m.decls) > 0 && ownerOf(m.decls[0]) == child) {
				results = append(results, s.describeTarget(found))
			}
		}
	}
	return results
}

// children returns the declarations that name y as a parent.
func (s *solver) children(y *symbol, implementing bool) []cst.Node {
	var children []cst.Node
	files, names := s.reach(y, y.name)
	for _, f := range files {
		for n := range walk(f.root, nil) {
			if !isClass(n) && !is(n, "interface_declaration", "type_alias_declaration") {
				continue
			}
			parents := parentsOf(n, "extends")
			if implementing {
				parents = slices.Concat(parents, parentsOf(n, "implements"), conjuncts(n.Field("value")))
			}
			if slices.ContainsFunc(parents, func(parent cst.Node) bool {
				name := parent.Field("name").Or(parent)
				if is(parent, "nested_type_identifier") {
					name = parent
				}
				s.refuel()
				return names[name.Last().Or(name).Text()] && s.entity(name, asAnything).same(y)
			}) {
				children = append(children, n)
			}
		}
	}
	return children
}
