package solver

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/layout"
)

// ambient holds what one file declares for other files to see without an import.
type ambient struct {
	globals, modules scope
	// augmentations are its blocks that add to a module declared elsewhere.
	augmentations []cst.Node
}

func isModuleBlock(n cst.Node) bool { return isNamespace(n) && is(n.Field("name"), "string") }

// isGlobalBlock reports whether n is the body of "declare global", or of the
// "global" within a module's declaration, which the grammar takes for a name.
func isGlobalBlock(n cst.Node) bool {
	return is(n, "statement_block") && (n.Parent().Has("global") && is(n.Parent(), "ambient_declaration") || strings.TrimSpace(n.Prev().Text()) == "global")
}

func (f *file) ambients() *ambient {
	if f.ambient != nil {
		return f.ambient
	}
	a := &ambient{}
	f.ambient = a
	if f.isScript() {
		a.addGlobals(f.root)
	}
	for _, statement := range statementsOf(f.root) {
		switch n := declarationIn(statement); {
		case isGlobalBlock(n):
			a.addGlobals(n)
		case is(statement, "export_statement") && statement.Has("namespace"): // export as namespace X
			a.globals.declare(statement.Last().Text(), statement)
		case isModuleBlock(n):
			if f.isScript() {
				a.modules.declare(unquote(n.Field("name")), n)
			} else {
				a.augmentations = append(a.augmentations, n)
			}
			for _, inner := range statementsOf(n.Field("body")) {
				if block := declarationIn(inner); isGlobalBlock(block) {
					a.addGlobals(block)
				}
			}
		}
	}
	return a
}

func (a *ambient) addGlobals(block cst.Node) {
	for _, statement := range statementsOf(block) {
		for _, d := range declaredBy(declarationIn(statement)) {
			a.globals.declare(d.name, d.decl)
		}
	}
}

// join returns one symbol with the declarations of all, or nil for none.
func join(symbols ...*symbol) *symbol {
	var joined *symbol
	for _, y := range symbols {
		switch {
		case y == nil:
		case joined == nil:
			joined = y
		default:
			added := slices.DeleteFunc(slices.Clone(y.decls), func(n cst.Node) bool { return slices.Contains(joined.decls, n) })
			if len(added) > 0 {
				joined = &symbol{name: joined.name, decls: slices.Concat(joined.decls, added), statics: joined.statics, prototype: joined.prototype}
			}
		}
	}
	return joined
}

// global returns what a name means where nothing nearer declares it, or nil.
func (s *solver) global(name string, m meaning) *symbol {
	if y := s.scopeOf(s.builtins().root).names[name]; y.means(m) {
		return y
	}
	y, known := s.globals[name]
	if !known {
		places := s.ownAmbients().names[name]
		if !jsnode.IsStandard(name) {
			places = slices.Concat(s.importedAmbients().names[name], places)
		}
		for _, f := range s.loadAll(places) {
			y = join(y, f.ambients().globals.names[name])
		}
		s.globals[name] = y
	}
	if !y.means(m) {
		return nil
	}
	return y
}

// declaredModule returns the module that "declare module" gives for a specifier, or nil.
func (s *solver) declaredModule(a *ambients, specifier string) *symbol {
	name := specifier
	if len(a.modules[name]) == 0 {
		i := slices.IndexFunc(a.patterns, func(pattern string) bool { return layout.Matches(pattern, specifier) })
		if i < 0 {
			return nil
		}
		name = a.patterns[i]
	}
	if s.declared[name] == nil {
		places := s.ownAmbients().modules[name]
		if a != s.own || layout.IsNodeModule(name) {
			places = slices.Concat(s.importedAmbients().modules[name], places)
		}
		for _, f := range s.loadAll(places) {
			s.declared[name] = join(s.declared[name], f.ambients().modules.names[name])
		}
	}
	return s.declared[name]
}

// additions yields what augmentations declare under a name, with the module that
// each adds to. Only the source can add to a declaration of its own.
func (s *solver) additions(name string, about cst.Node, visit func(module, added *symbol)) {
	places := s.ownAmbients().names[name]
	if !s.isInRoot(about) {
		places = slices.Concat(s.importedAmbients().names[name], places)
	}
	for _, f := range s.loadAll(places) {
		for _, block := range f.ambients().augmentations {
			if added := s.scopeOf(block.Field("body")).names[name]; added != nil {
				visit(s.module(block.Field("name")), added)
			}
		}
	}
}

// addedExport returns what augmentations alone give a module under a name, or nil.
func (s *solver) addedExport(container *symbol, name string) (y *symbol) {
	if !container.decl(isContainer).Exists() || !s.enter() {
		return nil
	}
	defer s.leave()
	s.additions(name, container.home(), func(module, added *symbol) {
		if module != nil && (slices.ContainsFunc(s.passedOn(container), module.same) || s.resolve(s.exportsOf(module).whole).same(container)) {
			y = join(y, added)
		}
	})
	return y
}

func isContainer(decl cst.Node) bool { return isNamespace(decl) || is(decl, "program") }

// merged returns y with the declarations that other blocks and files add to it.
func (s *solver) merged(y *symbol) *symbol {
	if known := s.merges[y]; known != nil {
		return known
	}
	if !s.isWritten(y.home()) || y.foreign != "" || isLocal(y.home()) || !s.enter() {
		return y
	}
	defer s.leave()
	s.merges[y] = y
	all := y
	switch block := blockOf(y.decl(func(decl cst.Node) bool { return !isImport(decl) })); {
	case s.isGlobalScope(block):
		all = join(y, s.global(y.name, asAnything))
	case isNamespace(block.Parent()):
		outer := s.merged(s.namespaceOf(block.Parent()))
		all = join(y, s.resolve(s.declaredExport(outer, y.name)), s.addedExport(outer, y.name))
	}
	s.additions(y.name, all.home(), func(module, added *symbol) {
		if s.resolve(s.declaredExport(module, y.name)).same(all) || s.resolve(s.declaredExport(module, "default")).same(all) {
			all = join(all, added)
		}
	})
	if s.merges[y] = all; s.isSpent() {
		delete(s.merges, y)
	}
	return all
}

// blockOf returns the file or the block in which a declaration is a statement.
func blockOf(decl cst.Node) cst.Node {
	n := decl.Parent()
	for n.Exists() && !is(n, "program", "statement_block") {
		n = n.Parent()
	}
	return n
}

// isGlobalScope reports whether what a block declares is global.
func (s *solver) isGlobalScope(block cst.Node) bool {
	if f := s.byRoot[block]; f != nil {
		return f.pkg != nil && layout.IsDeclarations(f.path) && f.isScript()
	}
	return isGlobalBlock(block)
}
