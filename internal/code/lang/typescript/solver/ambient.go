package solver

import (
	"bytes"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
)

// ambient holds the declarations that no import leads to.
type ambient struct {
	globals, modules scope
	// additions are the interfaces in blocks that add to a module of the source.
	additions map[string][]cst.Node
}

func (s *solver) global(name string, m meaning) *symbol {
	if y := s.scopeOf(s.file(builtinPath).root).names[name]; y.means(m) {
		return y
	}
	if y := s.ambients().globals.names[name]; y.means(m) {
		return y
	}
	return nil
}

// ambients reads every TypeScript file once, and parses those that may hold any.
func (s *solver) ambients() *ambient {
	if s.ambient != nil {
		return s.ambient
	}
	a := &ambient{additions: map[string][]cst.Node{}}
	s.ambient = a
	for _, f := range s.loadAll(slices.DeleteFunc(slices.Clone(s.paths), func(name string) bool { return !s.mayBeAmbient(name) })) {
		statements := statementsOf(f.root)
		isScript := !slices.ContainsFunc(statements, func(n cst.Node) bool { return is(n, "import_statement", "export_statement") })
		for _, statement := range statements {
			switch n := declarationIn(statement); {
			case statement.Has("global"):
				a.addGlobals(n)
			case isNamespace(n) && is(n.Field("name"), "string") && isScript:
				a.modules.declare(unquote(n.Field("name")), n)
			case isNamespace(n) && is(n.Field("name"), "string"):
				for _, inner := range statementsOf(n.Field("body")) {
					if added := declarationIn(inner); is(added, "interface_declaration") {
						a.additions[nameOf(added).Text()] = append(a.additions[nameOf(added).Text()], added)
					}
				}
			}
		}
		if isScript {
			a.addGlobals(f.root)
		}
	}
	return a
}

func (s *solver) mayBeAmbient(name string) bool {
	if !strings.HasSuffix(name, "ts") || s.ctx.Err() != nil {
		return false
	}
	content := s.source.Read(name)
	has := func(text string) bool { return bytes.Contains(content, []byte(text)) }
	starts := func(word string) bool { return bytes.HasPrefix(content, []byte(word)) || has("\n"+word) }
	return has("declare global") || has("declare module") || isDeclarations(name) && !starts("export") && !starts("import")
}

func (a *ambient) addGlobals(block cst.Node) {
	for _, statement := range statementsOf(block) {
		for _, d := range declaredBy(declarationIn(statement)) {
			a.globals.declare(d.name, d.decl)
		}
	}
}

// merged returns y's declarations with those that other files add to it.
func (s *solver) merged(y *symbol) []cst.Node {
	decls := y.decls
	if !s.isOwn(y.home()) {
		return decls
	}
	for _, added := range s.ambients().additions[y.name] {
		block := added.Parent()
		for !isNamespace(block) {
			block = block.Parent()
		}
		if !slices.Contains(decls, added) && s.resolve(s.export(s.module(block.Field("name")), y.name)).same(y) {
			decls = append(slices.Clip(decls), added)
		}
	}
	return decls
}
