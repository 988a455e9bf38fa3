package syntax

import (
	"cmp"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/syntax/cst"
)

const defaultExport = "default"

func (w *jsWalker) importFrom(from, name string, local, at cst.Node) {
	if name == All {
		w.modules[local.Text()] = from
	}
	w.noteFramework(from)
	w.addImport(Import{From: from, Name: name, Local: local.Text(), Renamed: local != at}, at.Start())
}

func (w *jsWalker) importStatement(n cst.Node) {
	if clause := n.Child("import_require_clause"); clause.Exists() {
		w.importFrom(jsName(clause.Field("source")), All, clause.First(), clause)
		return
	}
	from, before := jsName(n.Field("source")), len(w.file.Imports)
	for part := range n.Child("import_clause").Children() {
		switch part.Kind() {
		case "identifier":
			w.importFrom(from, defaultExport, part, n)
		case "namespace_import":
			w.importFrom(from, All, part.First(), part)
		case "named_imports":
			for specifier := range part.Children() {
				name := specifier.Field("name")
				w.importFrom(from, jsName(name), specifier.Field("alias").Or(name), name)
			}
		}
	}
	if len(w.file.Imports) == before {
		w.addImport(Import{From: from}, n.Start())
	}
}

func (w *jsWalker) exportStatement(n cst.Node) {
	from := jsName(n.Field("source"))
	w.decorators(n)
	switch declaration := n.Field("declaration"); {
	case declaration.Exists():
		w.exportDeclaration(declaration, n.Has("default"))
	case n.Has("export_clause"):
		for specifier := range n.Child("export_clause").Children() {
			name := specifier.Field("name")
			w.addExport(Export{Name: jsName(specifier.Field("alias").Or(name)), Local: jsName(name), From: from}, specifier.Start())
		}
	case n.Has("namespace_export"):
		name := strings.TrimSpace(strings.TrimPrefix(strings.TrimLeft(n.Child("namespace_export").Text(), "* "), "as"))
		w.addExport(Export{Name: strings.Trim(name, `"'`), Local: All, From: from}, n.Start())
	case from != "":
		w.addExport(Export{Name: All, Local: All, From: from}, n.Start())
	case n.Has("default") || n.Has("="):
		w.exportValue(defaultExport, cst.Node{}, n, n.Last())
	}
}

func (w *jsWalker) exportDeclaration(declaration cst.Node, isDefault bool) {
	first := len(w.file.Symbols)
	w.value(declaration)
	for _, s := range w.file.Symbols[first:] {
		if s.Parent != w.in || s.Flags.Has(Local) {
			continue
		}
		export := Export{Name: s.Name, Local: s.Name, Line: s.Line, In: w.in}
		if isDefault {
			export.Name = defaultExport
		}
		// Overloads declare one name several times.
		if last := len(w.file.Exports) - 1; last < 0 || w.file.Exports[last].Name != export.Name || w.file.Exports[last].In != w.in {
			w.file.Exports = append(w.file.Exports, export)
		}
	}
}

// exportValue exports an expression under a name, declaring a symbol for it if it has none.
func (w *jsWalker) exportValue(name string, at, whole, value cst.Node) {
	export, inner := Export{Name: name}, unwrapJS(value)
	module, member := inner, All
	if inner.Kind() == "member_expression" {
		module, member = inner.First(), inner.Last().Text()
	}
	from, isRequired := requiredModule(module)
	switch {
	case isRequired:
		export.From, export.Local = from, member
	case member != All && w.modules[module.Text()] != "":
		export.From, export.Local = w.modules[module.Text()], member
	case inner.Kind() == "identifier":
		export.Local = inner.Text()
	case inner.Text() == "void 0" || inner.Kind() == "undefined" || name == "__esModule":
		return // compilers announce exports before they define them
	default:
		s := Symbol{Name: name, Kind: Variable, Signature: name}
		if own := inner.Field("name"); name == defaultExport && own.Exists() {
			s.Name, at = own.Text(), own
		}
		export.Local = s.Name
		w.define(s, at, whole, cst.Node{}, value)
	}
	w.addExport(export, at.Or(whole).Start())
	if name == defaultExport && export.Local == All { // module.exports = require("m")
		w.addExport(Export{Name: All, Local: All, From: export.From}, whole.Start())
	}
}

// markExports flags the symbols that the file's exports name.
func (w *jsWalker) markExports() {
	exported := map[memberKey]bool{}
	for _, export := range w.file.Exports {
		if export.From == "" {
			exported[memberKey{export.In, export.Local}] = true
		}
	}
	for i := range w.file.Symbols {
		if s := &w.file.Symbols[i]; exported[memberKey{s.Parent, s.Name}] && s.Container == "" && !s.Flags.Has(Local) {
			s.Flags |= Exported
		}
	}
}

// requiredModule reads require("m") and import("m"), also inside a compiler's interop helper.
func requiredModule(n cst.Node) (string, bool) {
	if n = unwrapJS(n); n.Kind() == "await_expression" {
		n = n.First()
	}
	if n.Kind() != "call_expression" {
		return "", false
	}
	argument := n.Field("arguments").First()
	switch helper := helperName(n); {
	case helper == "import", helper == "require" && !n.Field("function").Has("."):
		return jsString(argument)
	case helper == "toESM" || hasAnyPrefix(helper, "importStar", "importDefault", "interop"):
		return requiredModule(argument)
	}
	return "", false
}

// helperName is the name that a call calls, without a compiler's underscores or a bundler's suffix.
func helperName(call cst.Node) string {
	function := unwrapJS(call.Field("function"))
	if function.Kind() == "sequence_expression" {
		function = function.Last()
	}
	return strings.TrimRight(strings.TrimLeft(jsName(function.Field("property").Or(function)), "_"), "$0123456789")
}

// requireDeclarator reads "x = require(m)", "{a, b: c} = require(m)" and "x = require(m).a".
func (w *jsWalker) requireDeclarator(pattern, value cst.Node) bool {
	name := All
	if value.Kind() == "member_expression" {
		name, value = value.Last().Text(), value.First()
	}
	from, ok := requiredModule(value)
	switch {
	case !ok:
		return false
	case pattern.Kind() == "identifier":
		w.importFrom(from, name, pattern, value)
	case pattern.Kind() == "object_pattern" && name == All:
		for part := range pattern.Children() {
			key := part.Field("key").Or(part.Field("left")).Or(part)
			eachJSName(part, func(local cst.Node) { w.importFrom(from, jsName(key), local, key) })
		}
	default:
		return false
	}
	return true
}

// exportName returns the export that assigning to target defines, if any.
func exportName(target cst.Node) string {
	if text := target.Text(); text == "module.exports" || text == "exports" {
		return defaultExport
	}
	if object := target.Field("object").Text(); object == "exports" || object == "module.exports" {
		key, _ := jsString(target.Field("index"))
		return cmp.Or(target.Field("property").Text(), key)
	}
	return ""
}

// exportTarget exports local if target is one of the module's exports.
func (w *jsWalker) exportTarget(target cst.Node, local string) bool {
	name := exportName(target)
	if name != "" && target.Text() != "exports" {
		w.addExport(Export{Name: name, Local: local}, target.Start())
	}
	return name != ""
}

// exportAssignment reads "exports.a = exports.b = value" and "module.exports = {a, b}".
func (w *jsWalker) exportAssignment(n cst.Node) {
	var aliases []cst.Node
	for right := n.Field("right"); right.Kind() == "assignment_expression" && exportName(right.Field("left")) != ""; right = n.Field("right") {
		aliases, n = append(aliases, n.Field("left")), right
	}
	target, value, before := n.Field("left"), n.Field("right"), len(w.file.Exports)
	if name := exportName(target); name == defaultExport && value.Kind() == "object" {
		w.exportObject(value)
		return
	}
	w.exportValue(exportName(target), target.Field("property"), n, value)
	for _, alias := range aliases {
		if len(w.file.Exports) > before && exportName(alias) != exportName(target) {
			export := w.file.Exports[before]
			export.Name = exportName(alias)
			w.addExport(export, alias.Start())
		}
	}
}

func (w *jsWalker) exportObject(literal cst.Node) {
	for n := range literal.Children() {
		switch name := n.Field("name"); n.Kind() {
		case "shorthand_property_identifier":
			w.addExport(Export{Name: n.Text(), Local: n.Text()}, n.Start())
		case "pair":
			w.exportValue(jsName(n.Field("key")), n.Field("key"), n, n.Field("value"))
		case "method_definition":
			w.function(w.declareFunction(Symbol{Kind: Function}, name, n, n), n, "")
			w.addExport(Export{Name: jsName(name), Local: jsName(name)}, n.Start())
		default:
			if !w.exportAll(n.First()) {
				w.value(n)
			}
		}
	}
}

// exportAll re-exports the module that n requires or names, if it is one.
func (w *jsWalker) exportAll(n cst.Node) bool {
	from, _ := requiredModule(n)
	if from = cmp.Or(from, w.modules[n.Text()]); from != "" {
		w.addExport(Export{Name: All, Local: All, From: from}, n.Start())
	}
	return from != ""
}
