package solver

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
)

// scope holds the names that one node declares.
type scope struct{ names map[string]*symbol }

func (sc *scope) declare(name string, decl cst.Node) {
	if name == "" {
		return
	}
	if sc.names == nil {
		sc.names = map[string]*symbol{}
	}
	if sc.names[name] == nil {
		sc.names[name] = &symbol{name: name}
	}
	sc.names[name].decls = append(sc.names[name].decls, decl)
}

func opensScope(n cst.Node) bool {
	return isCallable(n) || isClass(n) || is(n, "program", "statement_block", "switch_body", "for_statement", "for_in_statement",
		"catch_clause", "interface_declaration", "type_alias_declaration", "conditional_type", "index_signature")
}

func (c *Checker) scopeOf(n cst.Node) *scope {
	if sc := c.scopes[n]; sc != nil {
		return sc
	}
	sc := &scope{}
	c.scopes[n] = sc
	for parameter := range n.Field("type_parameters").Children() {
		sc.declare(parameter.Field("name").Text(), parameter)
	}
	for _, parameter := range parametersOf(n) {
		sc.declarePattern(parameter.Field("pattern").Or(parameter))
	}
	switch n.Kind() {
	case "program", "statement_block", "for_statement":
		sc.declareStatements(n)
	case "switch_body":
		for clause := range n.Children() {
			sc.declareStatements(clause)
		}
	case "for_in_statement":
		if n.Field("kind").Exists() {
			sc.declarePattern(n.Field("left"))
		}
	case "function_expression", "generator_function", "class":
		if sc.names[n.Field("name").Text()] == nil {
			sc.declare(n.Field("name").Text(), n)
		}
	case "conditional_type":
		for _, inferred := range inferredIn(n) {
			sc.declare(inferred.First().Text(), inferred)
		}
	case "index_signature":
		clause := n.Child("mapped_type_clause")
		sc.declare(clause.Field("name").Text(), clause)
		sc.declarePattern(n.Field("name"))
	}
	return sc
}

// parametersOf also gives the lone parameter of an arrow function or a catch clause.
func parametersOf(n cst.Node) []cst.Node {
	if lone := n.Field("parameter"); lone.Exists() {
		return []cst.Node{lone}
	}
	return slices.DeleteFunc(slices.Collect(n.Field("parameters").Children()), func(p cst.Node) bool {
		return !isParameter(p) || is(p.Field("pattern"), "this")
	})
}

func inferredIn(conditional cst.Node) []cst.Node {
	var inferred []cst.Node
	for n := range walk(conditional.Field("right"), nil) {
		if is(n, "infer_type") {
			inferred = append(inferred, n)
		}
	}
	return inferred
}

// bindings returns the identifiers that a pattern declares.
func bindings(pattern cst.Node) []cst.Node {
	var names []cst.Node
	isSkipped := func(n cst.Node) bool { return n != pattern && (n.FieldName() == "right" || n.FieldName() == "key") }
	for n := range walk(pattern, isSkipped) {
		if is(n, "identifier", "shorthand_property_identifier_pattern") && !isSkipped(n) {
			names = append(names, n)
		}
	}
	return names
}

func (sc *scope) declarePattern(pattern cst.Node) {
	for _, name := range bindings(pattern) {
		sc.declare(name.Text(), name)
	}
}

// declarationIn looks through export and declare to what a statement declares.
func declarationIn(statement cst.Node) cst.Node {
	if is(statement, "export_statement") {
		statement = statement.Field("declaration")
	}
	if is(statement, "ambient_declaration", "expression_statement") {
		return statement.First()
	}
	return statement
}

// declared is a name and the node that declares it.
type declared struct {
	name string
	decl cst.Node
}

func declaredBy(n cst.Node) []declared {
	var all []declared
	switch {
	case is(n, "lexical_declaration", "variable_declaration"):
		for declarator := range n.Children() {
			for _, name := range bindings(declarator.Field("name")) {
				all = append(all, declared{name.Text(), name})
			}
		}
	case is(n, "import_statement"):
		for _, imported := range jsnode.Imports(n) {
			all = append(all, declared{imported.Local.Text(), imported.Decl})
		}
	case is(n, "import_alias"):
		all = append(all, declared{n.First().Text(), n})
	case isNamespace(n) && !is(n.Field("name"), "string"):
		first, _, _ := strings.Cut(n.Field("name").Text(), ".")
		all = append(all, declared{first, n})
	case isClass(n) || isFunctionDeclaration(n) || is(n, "interface_declaration", "type_alias_declaration", "enum_declaration"):
		all = append(all, declared{n.Field("name").Text(), n})
	}
	return all
}

// statementsOf also gives the statements that a syntax error has swallowed.
func statementsOf(block cst.Node) []cst.Node {
	var statements []cst.Node
	for n := range walk(block, func(n cst.Node) bool { return !is(n, "ERROR") }) {
		if n != block && n.IsNamed() && !n.IsComment() {
			statements = append(statements, n)
		}
	}
	return statements
}

func (sc *scope) declareStatements(block cst.Node) {
	hoists := is(block, "program") || isCallable(block.Parent()) || isNamespace(block.Parent())
	statements := statementsOf(block)
	for _, statement := range statements {
		n := declarationIn(statement)
		if hoists || !is(n, "variable_declaration") {
			for _, d := range declaredBy(n) {
				sc.declare(d.name, d.decl)
			}
		}
		if hoists && jsnode.IsCompound(statement) {
			sc.hoist(statement)
		}
	}
	for _, statement := range statements {
		for n := declarationIn(statement); is(n, "assignment_expression"); n = n.Field("right") {
			sc.attach(n)
		}
	}
}

// hoist declares the var statements nested in statement.
func (sc *scope) hoist(statement cst.Node) {
	for n := range walk(statement, func(n cst.Node) bool { return !jsnode.IsCompound(n) }) {
		if is(n, "variable_declaration") {
			for _, d := range declaredBy(n) {
				sc.declare(d.name, d.decl)
			}
		}
	}
}

// attach records an assignment that gives a declared name a member.
func (sc *scope) attach(assignment cst.Node) {
	owner, onPrototype := assignedOwner(assignment)
	y := sc.names[owner.Text()]
	switch {
	case y == nil:
	case onPrototype:
		y.prototype = append(y.prototype, assignment)
	case nameOf(assignment).Text() == "prototype":
		if literal := unwrap(assignment.Field("right")); is(literal, "object") {
			y.prototype = slices.AppendSeq(y.prototype, literal.Children())
		}
	default:
		y.statics = append(y.statics, assignment)
	}
}

// assignedOwner returns the X of X.a = … or X.prototype.a = ….
func assignedOwner(assignment cst.Node) (owner cst.Node, onPrototype bool) {
	left := assignment.Field("left")
	if !is(left, "member_expression") {
		return cst.Node{}, false
	}
	owner = left.Field("object")
	if owner.Field("property").Text() == "prototype" {
		return owner.Field("object"), true
	}
	return owner, false
}
