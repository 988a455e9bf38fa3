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

// reach returns the files that may use y and the names that it goes by there,
// following it through every import and export that renames it.
func (s *solver) reach(y *symbol, name string) (files []*file, names map[string]bool) {
	if isLocal(y.home()) && s.isInRoot(y.home()) {
		return []*file{s.fileOf(y.home())}, map[string]bool{y.name: true}
	}
	names = map[string]bool{}
	seen := map[*file]bool{}
	for pending := []string{y.name, name}; len(pending) > 0; pending = pending[1:] {
		if names[pending[0]] {
			continue
		}
		names[pending[0]] = true
		var next []*file
		if pending[0] == "default" { // importers need not mention any name of it
			next = s.loadOwn(s.paths)
		} else {
			next = s.mentioning(pending[0])
		}
		for _, f := range next {
			if !seen[f] {
				seen[f] = true
				files = append(files, f)
			}
			pending = append(pending, s.aliasesIn(f, y, names)...)
		}
	}
	return files, names
}

// aliasesIn returns the further names that a file gives to y.
func (s *solver) aliasesIn(f *file, y *symbol, names map[string]bool) []string {
	var aliases []string
	e := s.exportsOf(f.module)
	for _, table := range []map[string]*symbol{s.scopeOf(f.root).names, e.names, {"default": e.whole}} {
		for name, alias := range table {
			// Following an import loads its file, so pass over those that plainly name something else.
			if original := alias.home().Field("name"); alias == nil || names[name] || is(alias.home(), "import_specifier", "export_specifier") && !names[unquote(original)] {
				continue
			}
			if s.refuel(); (names["default"] || !is(alias.home(), "import_clause")) && s.resolve(alias).same(y) {
				aliases = append(aliases, name)
			}
		}
	}
	slices.Sort(aliases)
	return aliases
}
