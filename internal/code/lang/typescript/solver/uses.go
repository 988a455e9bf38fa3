package solver

import (
	"context"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Uses implements [model.Linker]. The string that names a module is a use too, of
// the module as a whole. A key in an object literal or a JSX attribute is not one.
func (c *Checker) Uses(ctx context.Context, file string, wanted func(name string) bool) ([]model.Use, error) {
	return solve(ctx, c, func(s *solver) (uses []model.Use) {
		if !c.root.source.Has(file) {
			return nil
		}
		for n := range walk(s.file(file).root, holdsNoUse) {
			name := usedName(n)
			if name == "" || wanted != nil && !wanted(name) && (name != "default" || !wanted(n.Text())) {
				continue
			}
			s.refuel()
			if kind, resolution, isUse := s.useAt(n); isUse {
				uses = append(uses, model.Use{Name: name, Kind: kind, Line: n.Line(), Column: n.Column(), Resolution: resolution})
			}
		}
		return uses
	})
}

// localUses returns the uses that [Checker.Uses] leaves out: those of a target that
// is a parameter or a function's variable.
func (s *solver) localUses(t target) (uses []model.Use) {
	home := t.symbol.home()
	if len(t.members) > 0 || !home.Exists() || !isVariableOrParameter(home) {
		return nil
	}
	for n := range walk(s.fileOf(home).root, holdsNoUse) {
		if !is(n, "identifier", "shorthand_property_identifier") || n.Text() != home.Text() {
			continue
		}
		s.refuel()
		if local := s.local(n, n.Text(), asValue); local != nil && local.home() == home && !declares(local.decls, n) {
			uses = append(uses, model.Use{Name: n.Text(), Kind: kindOfUse(n), Line: n.Line(), Column: n.Column()})
		}
	}
	return uses
}

// holdsNoUse reports whether nothing inside n is a use. A closing tag only repeats the opening one.
func holdsNoUse(n cst.Node) bool { return is(n, "string", "jsx_closing_element") }

// usedName returns the name that n spells, or "" if a node of its kind is never a use.
func usedName(n cst.Node) string {
	switch n.Kind() {
	case "identifier":
		if is(n.Parent(), "import_clause") {
			return "default"
		} else if isImportType(n) {
			return specifierOf(n)
		}
		return n.Text()
	case "type_identifier", "property_identifier", "private_property_identifier", "shorthand_property_identifier",
		"shorthand_property_identifier_pattern", "super":
		return n.Text()
	case "string":
		if n.IsNamed() {
			return unquote(n)
		}
	}
	return ""
}

func isImportType(n cst.Node) bool { return strings.HasPrefix(n.Text(), "import(") }

// useAt says how a name is used and what it means, if it is a use at all.
func (s *solver) useAt(n cst.Node) (kind model.EdgeKind, r model.Resolution, isUse bool) {
	parent := n.Parent()
	switch {
	case isModuleName(n):
		if kind = model.Imports; is(parent, "export_statement") {
			kind = model.ReExports
		}
		return kind, s.moduleUse(n), true
	case is(parent, "import_clause"):
		return model.Imports, s.importUse(n, parent.Parent().Field("source"), "default"), true
	case is(parent, "import_specifier", "export_specifier") && n.FieldName() == "name":
		return s.specifierUse(n)
	case is(n, "super"):
		r.Sites = s.constructorSites(s.typeOf(superclassAt(n), nil))
		return model.Calls, r, n.FieldName() == "function" && r.Found()
	case requiredFor(n).Exists():
		return model.Imports, s.importUse(n, requiredFor(n), unquote(n)), true
	}
	whole := n
	if is(parent, "member_expression", "nested_identifier", "nested_type_identifier") && n == parent.Last() {
		whole = parent
	}
	if r, isUse = s.nameUse(n, whole); !isUse {
		return "", r, false
	}
	if kind = kindOfUse(whole); is(outermost(whole).Parent(), "new_expression") && kind == model.Calls && r.Found() {
		r.Sites = appendSites(r.Sites, s.constructorSites(s.typeOf(whole, nil))...)
	}
	return kind, r, true
}

// isModuleName reports whether n is the specifier of an import, an export or a require.
func isModuleName(n cst.Node) bool {
	if !is(n, "string") {
		return isImportType(n)
	}
	return n.FieldName() == "source" || jsnode.Loaded(n.Parent().Parent()) == n
}

func (s *solver) specifierUse(n cst.Node) (model.EdgeKind, model.Resolution, bool) {
	statement := n.Parent().Parent().Parent()
	if is(n.Parent(), "import_specifier") {
		return model.Imports, s.importUse(n, statement.Parent().Field("source"), unquote(n)), true
	}
	if source := statement.Field("source"); source.Exists() {
		return model.ReExports, s.importUse(n, source, unquote(n)), true
	}
	local := s.local(n, n.Text(), asAnything)
	return model.ReExports, s.symbolUse(s.resolve(local), asAnything), isImport(local.home())
}

// requiredFor returns the module that a key takes a name from, in "{a} = require(m)"
// or "a = require(m).a", or no node.
func requiredFor(key cst.Node) cst.Node {
	holder := key.Parent()
	local := holder.Field("value").Or(key)
	if is(holder, "member_expression") {
		local = holder.Parent().Field("name")
	}
	if imported := jsnode.ImportAt(local); imported.Key == key {
		return imported.Source
	}
	return cst.Node{}
}

// nameUse resolves a bare name, or the last name of whole.
func (s *solver) nameUse(n, whole cst.Node) (model.Resolution, bool) {
	m := meaningAt(n, whole)
	switch {
	case isNamespaceName(whole) || is(whole.Parent(), "jsx_namespace_name") || onlyExports(whole.Parent()) && !is(whole, "member_expression"),
		whole.FieldName() == "left" && isExportAssignment(whole.Parent()), jsnode.IsExportsObject(whole):
		return model.Resolution{}, false
	case whole != n:
		if y := s.entity(whole, m); y != nil {
			return s.symbolUse(y, m), !declares(y.decls, n)
		}
		if !is(whole, "member_expression") || m != asValue {
			return s.notExported(n, s.entity(whole.First(), asNamespace)), !s.isStandardValue(whole.First())
		}
	case is(n, "identifier", "type_identifier", "shorthand_property_identifier"):
		return s.bareUse(n, m)
	}
	return s.memberUse(n)
}

func meaningAt(n, whole cst.Node) meaning {
	switch outer := whole.Parent(); {
	case is(n, "type_identifier"):
		return asType
	case is(outer, "import_alias"):
		return asAnything
	case is(outer, "nested_type_identifier", "nested_identifier"):
		return asNamespace
	case is(outer, "member_expression") && whole.FieldName() == "object":
		for is(outer, "member_expression") {
			outer = outer.Parent()
		}
		if is(outer, "nested_identifier") {
			return asNamespace
		}
	}
	return asValue
}

// isNamespaceName reports whether n is a part of the A.B in "namespace A.B".
func isNamespaceName(n cst.Node) bool {
	for is(n.Parent(), "nested_identifier", "member_expression") {
		n = n.Parent()
	}
	return isNamespace(n.Parent())
}

func declares(decls []cst.Node, name cst.Node) bool {
	return slices.ContainsFunc(decls, func(decl cst.Node) bool { return nameOf(decl) == name })
}

func (s *solver) bareUse(n cst.Node, m meaning) (model.Resolution, bool) {
	parent := n.Parent()
	switch {
	case isTag(parent) && !extract.IsCapitalized(n.Text()), n.FieldName() == "alias" && !is(parent, "mapped_type_clause"),
		n.FieldName() == "name" && !isTag(parent) && !is(parent, "generic_type"),
		is(parent, "namespace_import", "namespace_export", "import_require_clause"), is(parent, "import_alias", "infer_type") && parent.First() == n:
		return model.Resolution{}, false
	}
	local := s.local(n, n.Text(), m)
	if local != nil && declares(local.decls, n) {
		return model.Resolution{}, false
	}
	y := s.lookup(n, n.Text(), m)
	if y == nil {
		return model.Resolution{Unknown: "it is not declared in any file that was read"}, !jsnode.IsStandard(n.Text()) && !jsnode.IsHostGlobal(n.Text())
	}
	return s.symbolUse(y, m), y.foreign != "" || s.isWritten(y.home()) && !isVariableOrParameter(y.home())
}

// isVariableOrParameter reports whether decl is a type parameter, a parameter or a
// function's variable. One that holds a function or a class is a symbol.
func isVariableOrParameter(decl cst.Node) bool {
	if is(decl, "type_parameter", "mapped_type_clause", "infer_type") || is(decl.Parent(), "index_signature", "catch_clause", "for_in_statement") {
		return true
	}
	if !is(decl, "identifier", "shorthand_property_identifier_pattern") {
		return false
	}
	value := valueIn(decl)
	return isLocal(decl) && !isInModuleWrapper(decl) && !jsnode.IsFunction(value) && !isClass(value)
}

// isInModuleWrapper reports whether a variable is at the top of a function that is
// only there to hold a whole module, as in UMD and AMD.
func isInModuleWrapper(decl cst.Node) bool {
	function := blockOf(decl).Parent()
	outer := function.Parent()
	for is(outer, "parenthesized_expression", "arguments", "call_expression", "member_expression", "unary_expression") {
		outer = outer.Parent()
	}
	return is(decl.Parent(), "variable_declarator") && jsnode.IsFunction(function) && is(outer, "expression_statement") && is(outer.Parent(), "program") &&
		(is(function.Parent(), "parenthesized_expression") || is(outer.First().Field("function"), "parenthesized_expression") || outer.First().Field("function").Text() == "define")
}

// outermost widens an expression over the parentheses and marks around it.
func outermost(n cst.Node) cst.Node {
	for is(n.Parent(), "parenthesized_expression", "non_null_expression") || is(n.Parent(), "sequence_expression") && n.Parent().Last() == n ||
		is(n.Parent(), "await_expression") && n.Parent().FieldName() == "function" { // the grammar reads "await f<T>()" so
		n = n.Parent()
	}
	return n
}

func kindOfUse(whole cst.Node) model.EdgeKind {
	n := outermost(whole)
	if is(n.Parent(), "generic_type", "instantiation_expression") {
		n = n.Parent()
	}
	parent := n.Parent()
	if method := parent.Field("property").Text(); n.FieldName() == "object" && (method == "call" || method == "apply") {
		n = parent
	}
	switch {
	case n.FieldName() == "function" && is(n.Parent(), "call_expression"), n.FieldName() == "constructor",
		is(parent, "decorator"), isTag(parent):
		return model.Calls
	case is(parent, "extends_clause", "extends_type_clause"):
		return model.Extends
	case is(parent, "implements_clause"):
		return model.Implements
	}
	return model.References
}
