package typescript

import (
	"bytes"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/syntax/cst"
)

// lookup returns what name stands for at a place, with aliases followed, or nil.
func (s *solver) lookup(at cst.Node, name string, m meaning) *symbol {
	if y := s.local(at, name, m); y != nil {
		return s.resolveAs(y, m)
	}
	return s.global(name, m)
}

// local returns the nearest declaration of name in at's file.
func (s *solver) local(at cst.Node, name string, m meaning) *symbol {
	for from, n := at, at.Parent(); n.Exists(); from, n = n, n.Parent() {
		if isNamespace(n) && from.FieldName() == "body" {
			if y := s.exportsOf(s.namespaceOf(n)).names[name]; y.means(m) && !is(y.home(), "export_specifier") {
				return y
			}
		}
		if !opensScope(n) || is(n, "conditional_type") && (from.FieldName() == "left" || from.FieldName() == "alternative") {
			continue
		}
		if y := s.scopeOf(n).names[name]; y.means(m) {
			return y
		}
	}
	return nil
}

// namespaceOf returns the symbol that a namespace's body adds to.
func (s *solver) namespaceOf(n cst.Node) *symbol {
	var y *symbol
	if name := n.Field("name"); is(name, "string") {
		y = s.module(name)
	} else if path := strings.Split(name.Text(), "."); s.enter() {
		y = s.local(n, path[0], asNamespace)
		for _, part := range path[1:] {
			if y != nil {
				y = s.exportsOf(y).names[part]
			}
		}
		s.leave()
	}
	if y == nil {
		return &symbol{}
	}
	return y
}

// resolveAs follows y unless y itself declares that meaning, as when a constant
// has the name of an imported type.
func (s *solver) resolveAs(y *symbol, m meaning) *symbol {
	if len(y.decls) > 1 && y.decl(isImport).Exists() {
		own := y.decl(func(decl cst.Node) bool { return !isImport(decl) && meaningOf(decl)&m != 0 })
		if !own.Exists() {
			return s.resolve(&symbol{name: y.name, decls: []cst.Node{y.decl(isImport)}})
		}
		return &symbol{name: y.name, decls: slices.DeleteFunc(slices.Clone(y.decls), isImport)}
	}
	return s.resolve(y)
}

// resolve follows imports and re-exports to the symbol that they stand for. An
// alias that leads nowhere stands for itself.
func (s *solver) resolve(y *symbol) *symbol {
	if y == nil || y.foreign != "" {
		return y
	}
	if known := s.resolved[y]; known != nil {
		return known
	}
	s.resolved[y] = y
	if !s.enter() {
		return y
	}
	defer s.leave()
	if next := s.aliased(y.home()); next != nil {
		s.resolved[y] = s.resolve(next)
	}
	return s.resolved[y]
}

// aliased returns what a declaration is another name for, or nil.
func (s *solver) aliased(decl cst.Node) *symbol {
	statement := decl.Parent()
	for statement.Exists() && (isImport(statement) || is(statement, "named_imports", "export_clause")) {
		statement = statement.Parent()
	}
	source := statement.Field("source")
	switch decl.Kind() {
	case "import_specifier", "export_specifier":
		name := unquote(decl.Field("name"))
		if !source.Exists() {
			return s.lookup(decl, name, asAnything)
		}
		return s.imported(source, name)
	case "import_clause":
		return s.imported(source, "default")
	case "namespace_import", "namespace_export":
		return s.module(source)
	case "import_require_clause":
		return s.requiredModule(decl.Field("source"))
	case "import_alias", "export_statement":
		return s.entity(decl.Last(), asAnything)
	case "shorthand_property_identifier":
		return s.entity(decl, asValue)
	case "pair", "assignment_expression", "call_expression":
		return s.entity(exportedValue(decl), asValue)
	case "member_expression": // the module.exports in "var app = module.exports = {}"
		for is(statement, "assignment_expression") {
			statement = statement.Parent()
		}
		return s.entity(statement.Field("name"), asValue)
	}
	return s.requiredBy(decl)
}

// exportedValue returns the value of a CommonJS export, looking into a getter.
func exportedValue(decl cst.Node) cst.Node {
	switch {
	case is(decl, "call_expression"):
		for property := range decl.Field("arguments").Last().Children() {
			if name := nameOf(property).Text(); name == "get" {
				return property.Field("value").Or(property).Field("body").Child("return_statement").First()
			} else if name == "value" {
				return property.Field("value")
			}
		}
	case is(decl, "pair") && decl.Parent().Parent().Parent().Field("function").Text() == "__export":
		return decl.Field("value").Field("body")
	case is(decl, "export_statement"):
		return decl.Last()
	}
	return unwrap(decl.Field("value").Or(decl.Field("right")))
}

// requiredBy returns what a variable takes from require, or nil.
func (s *solver) requiredBy(name cst.Node) *symbol {
	holder := name.Parent()
	if is(holder, "variable_declarator") {
		value := holder.Field("value")
		if required(value).Exists() || required(value.Field("object")).Exists() {
			return s.entity(value, asValue)
		}
		return nil
	}
	key := name
	if is(holder, "pair_pattern") {
		key, holder = holder.Field("key"), holder.Parent()
	}
	if source := required(holder.Parent().Field("value")); is(holder, "object_pattern") && source.Exists() {
		return s.imported(source, unquote(key))
	}
	return nil
}

func (s *solver) imported(source cst.Node, name string) *symbol {
	module := s.module(source)
	if y := s.export(module, name); y != nil || module == nil || name != "default" {
		return y
	}
	return s.requiredModule(source)
}

func (s *solver) requiredModule(source cst.Node) *symbol {
	module := s.module(source)
	if module != nil && s.exportsOf(module).whole != nil {
		return s.resolve(s.exportsOf(module).whole)
	}
	return module
}

// entity returns the symbol that a plain or dotted name stands for, or nil.
func (s *solver) entity(n cst.Node, m meaning) *symbol {
	if !s.enter() {
		return nil
	}
	defer s.leave()
	switch n.Kind() {
	case "identifier", "type_identifier", "shorthand_property_identifier":
		if strings.HasPrefix(n.Text(), "import(") {
			return s.module(n)
		}
		if n.Text() == "exports" && s.local(n, "exports", asValue) == nil {
			return s.fileOf(n).module
		}
		return s.lookup(n, n.Text(), m)
	case "member_expression", "nested_identifier", "nested_type_identifier":
		if isExportsObject(n) {
			return s.fileOf(n).module
		}
		return s.resolve(s.export(s.entity(n.First(), m&asValue|asNamespace), n.Last().Text()))
	case "call_expression":
		if source := required(n); source.Exists() {
			return s.requiredModule(source)
		}
		if is(n.Field("function"), "import") {
			return s.module(n.Field("arguments").First())
		}
	}
	return nil
}

// module returns the module that a string, or an import type, names.
func (s *solver) module(source cst.Node) *symbol {
	from := s.fileOf(source)
	if from == nil {
		return nil
	}
	specifier := strings.Trim(strings.TrimPrefix(source.Text(), "import"), "()'\" ")
	if name := s.layout.resolve(from.path, specifier); name != "" {
		return s.file(name).module
	}
	if declared := s.ambients().modules.names[specifier]; declared != nil {
		return declared
	}
	if specifier == "" || specifier[0] == '.' {
		return nil
	}
	return s.foreignSymbol(specifier, "", source)
}

func (c *Checker) foreignSymbol(module, name string, mention cst.Node) *symbol {
	key := [2]string{module, name}
	if c.foreign[key] == nil {
		c.foreign[key] = &symbol{name: name, foreign: module, decls: []cst.Node{mention}}
	}
	return c.foreign[key]
}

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
