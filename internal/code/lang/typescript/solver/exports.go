package solver

import (
	"maps"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/layout"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// exports is what a module, a namespace or an enum offers by itself.
type exports struct {
	scope
	// stars are the strings that name the modules whose exports are passed on.
	stars []cst.Node
	// whole is what "export =" or "module.exports =" makes the module itself.
	whole *symbol
}

func (c *Checker) exportsOf(y *symbol) *exports {
	if y.exports != nil {
		return y.exports
	}
	e := &exports{scope: scope{names: map[string]*symbol{}}}
	y.exports = e
	for _, decl := range y.decls {
		switch path := strings.Split(decl.Field("name").Text(), "."); {
		case is(decl, "program"):
			c.collectExports(e, decl)
		case is(decl, "enum_declaration"):
			for member := range decl.Field("body").Children() {
				e.declare(unquote(nameOf(member)), member)
			}
		case !isNamespace(decl):
		case !is(decl.Field("name"), "string") && slices.Contains(path[:len(path)-1], y.name): // namespace A.B
			e.declare(path[slices.Index(path, y.name)+1], decl)
		default:
			c.collectExports(e, decl.Field("body"))
		}
	}
	return e
}

func (e *exports) add(name string, y *symbol) {
	switch known := e.names[name]; {
	case y == nil || known == y:
	case known == nil:
		e.names[name] = y
	case !overlap(known.decls, y.decls):
		e.names[name] = &symbol{name: name, decls: slices.Concat(known.decls, y.decls)}
	}
}

func (c *Checker) collectExports(e *exports, block cst.Node) {
	locals, statements := c.scopeOf(block), statementsOf(block)
	// In a declaration file everything is exported until a statement says what is.
	implicit := c.isAmbient(block) && !slices.ContainsFunc(statements, func(n cst.Node) bool {
		return is(n, "export_statement") && !n.Field("declaration").Exists() && !n.Has("namespace")
	})
	for _, statement := range statements {
		n := declarationIn(statement)
		if is(statement, "export_statement") || implicit && !is(n, "import_statement", "import_alias") {
			for _, d := range declaredBy(n) {
				if statement.Has("default") {
					e.add("default", locals.names[d.name])
				} else {
					e.add(d.name, locals.names[d.name])
				}
			}
		}
		if is(statement, "export_statement") && !n.Exists() {
			e.collect(jsnode.Exports(statement))
		} else if is(block, "program") {
			e.collectCommonJS(n)
		}
	}
}

func (c *Checker) isAmbient(n cst.Node) bool {
	for at := n; at.Exists(); at = at.Parent() {
		if is(at, "ambient_declaration") {
			return true
		}
	}
	f := c.fileOf(n)
	return f != nil && layout.IsDeclarations(f.path)
}

func (e *exports) collect(found []jsnode.Export) {
	for _, export := range found {
		switch {
		case export.Name == model.All && export.Source.Exists():
			e.stars = append(e.stars, export.Source)
		case export.Name == model.All:
		case export.Whole:
			e.whole = &symbol{name: export.Name, decls: []cst.Node{export.Decl}}
		case is(export.Decl, "export_statement") && (isClass(export.Value) || jsnode.IsFunction(export.Value)):
			e.declare(export.Name, export.Value)
		default:
			e.declare(export.Name, export.Decl)
		}
	}
}

// export returns what container offers under name, before aliases are followed.
func (s *solver) export(container *symbol, name string) *symbol {
	y := s.declaredExport(container, name)
	if y != nil || container == nil || name == "default" {
		return y
	}
	if !container.decl(isContainer).Exists() {
		return s.besideWhole(container, name)
	}
	if y = s.addedExport(container, name); y == nil && container.decl(isNamespace).Exists() {
		return s.declaredExport(s.merged(container), name)
	}
	return y
}

// declaredExport is export without what other files add.
func (s *solver) declaredExport(container *symbol, name string) *symbol {
	if container == nil {
		return nil
	}
	if container.foreign != "" {
		return s.foreignSymbol(container.foreign, name, container.home())
	}
	var elsewhere []*symbol
	for _, y := range s.passedOn(container) {
		if y.foreign != "" {
			elsewhere = append(elsewhere, y)
		} else if found := s.exportsOf(y).names[name]; found != nil && (name != "default" || y == container) {
			return found
		}
	}
	if len(elsewhere) == 1 && name != "default" {
		return s.declaredExport(elsewhere[0], name)
	}
	return nil
}

// passedOn returns container and, nearest first, all whose exports it offers.
func (s *solver) passedOn(container *symbol) []*symbol {
	if known := s.stars[container]; known != nil {
		return known
	}
	all := []*symbol{container}
	s.stars[container] = all
	for i := 0; i < len(all); i++ {
		e := s.exportsOf(all[i])
		s.preload(e.stars)
		next := []*symbol{s.resolve(e.whole)}
		for _, source := range e.stars {
			next = append(next, s.module(source))
		}
		for _, y := range next {
			if y != nil && !slices.Contains(all, y) {
				all = append(all, y)
			}
		}
	}
	s.stars[container] = all
	return all
}

// preload parses together the modules that sources name.
func (s *solver) preload(sources []cst.Node) {
	var places []location
	for _, source := range sources {
		if from := s.fileOf(source); from != nil && from.pkg != nil {
			if at := s.resolveWithin(from.location, unquote(source)); layout.IsCode(at.path) {
				places = append(places, at)
			}
		}
	}
	s.loadAll(places)
}

// allExports lists container's exports by name, and the modules that could
// not be read whose exports it passes on.
func (s *solver) allExports(container *symbol) (all []target, elsewhere []string) {
	names := map[string]*symbol{}
	var sources []cst.Node
	for _, y := range s.passedOn(container) {
		if y.foreign != "" {
			elsewhere = append(elsewhere, y.foreign)
		}
		for name, export := range s.exportsOf(y).names {
			if names[name] == nil && (name != "default" || y == container) {
				names[name] = export
				sources = append(sources, export.home().Parent().Parent().Field("source"))
			}
		}
	}
	s.preload(sources)
	if whole := s.resolve(s.exportsOf(container).whole); whole != nil && names["default"] == nil && !is(whole.home(), "program") {
		names["default"] = whole
		for _, assignment := range whole.statics {
			if name := nameOf(assignment).Text(); names[name] == nil {
				names[name] = &symbol{name: name, decls: []cst.Node{assignment}}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		all = append(all, target{name: name, symbol: s.resolve(names[name]), via: names[name].home()})
	}
	return all, elsewhere
}
