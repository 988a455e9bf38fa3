package typescript

import (
	"cmp"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

const defaultExport = "default"

func (w *walker) importFrom(from, name string, local, at cst.Node) {
	if name == model.All {
		w.modules[local.Text()] = from
	}
	w.noteFramework(from)
	w.AddImport(model.Import{From: from, Name: name, Local: local.Text(), Renamed: local != at}, at.Start())
}

func (w *walker) importStatement(n cst.Node) {
	if clause := n.Child("import_require_clause"); clause.Exists() {
		w.importFrom(jsName(clause.Field("source")), model.All, clause.First(), clause)
		return
	}
	from, before := jsName(n.Field("source")), len(w.File.Imports)
	for part := range n.Child("import_clause").Children() {
		switch part.Kind() {
		case "identifier":
			w.importFrom(from, defaultExport, part, n)
		case "namespace_import":
			w.importFrom(from, model.All, part.First(), part)
		case "named_imports":
			for specifier := range part.Children() {
				name := specifier.Field("name")
				w.importFrom(from, jsName(name), specifier.Field("alias").Or(name), name)
			}
		}
	}
	if len(w.File.Imports) == before {
		w.AddImport(model.Import{From: from}, n.Start())
	}
}

func (w *walker) exportStatement(n cst.Node) {
	from := jsName(n.Field("source"))
	w.decorators(n)
	switch declaration := n.Field("declaration"); {
	case declaration.Exists():
		w.exportDeclaration(declaration, n.Has("default"))
	case n.Has("export_clause"):
		for specifier := range n.Child("export_clause").Children() {
			name := specifier.Field("name")
			w.AddExport(model.Export{Name: jsName(specifier.Field("alias").Or(name)), Local: jsName(name), From: from}, specifier.Start())
		}
	case n.Has("namespace_export"):
		name := strings.TrimSpace(strings.TrimPrefix(strings.TrimLeft(n.Child("namespace_export").Text(), "* "), "as"))
		w.AddExport(model.Export{Name: strings.Trim(name, `"'`), Local: model.All, From: from}, n.Start())
	case from != "":
		w.AddExport(model.Export{Name: model.All, Local: model.All, From: from}, n.Start())
	case n.Has("default") || n.Has("="):
		w.exportValue(defaultExport, cst.Node{}, n, n.Last())
	}
}

func (w *walker) exportDeclaration(declaration cst.Node, isDefault bool) {
	first := len(w.File.Symbols)
	w.value(declaration)
	for _, s := range w.File.Symbols[first:] {
		if s.Parent != w.In || s.Flags.Has(model.Local) {
			continue
		}
		export := model.Export{Name: s.Name, Local: s.Name, Line: s.Line, In: w.In}
		if isDefault {
			export.Name = defaultExport
		}
		// Overloads declare one name several times.
		if last := len(w.File.Exports) - 1; last < 0 || w.File.Exports[last].Name != export.Name || w.File.Exports[last].In != w.In {
			w.File.Exports = append(w.File.Exports, export)
		}
	}
}

// exportValue exports an expression under a name, declaring a symbol for it if it has none.
func (w *walker) exportValue(name string, at, whole, value cst.Node) {
	export, inner := model.Export{Name: name}, unwrapJS(value)
	module, member := inner, model.All
	if inner.Kind() == "member_expression" {
		module, member = inner.First(), inner.Last().Text()
	}
	from, isRequired := requiredModule(module)
	switch {
	case isRequired:
		export.From, export.Local = from, member
	case member != model.All && w.modules[module.Text()] != "":
		export.From, export.Local = w.modules[module.Text()], member
	case inner.Kind() == "identifier":
		export.Local = inner.Text()
	case inner.Text() == "void 0" || inner.Kind() == "undefined" || name == "__esModule":
		return // compilers announce exports before they define them
	default:
		s := model.Declaration{Name: name, Kind: model.Variable, Signature: name}
		if own := inner.Field("name"); name == defaultExport && own.Exists() {
			s.Name, at = own.Text(), own
		}
		export.Local = s.Name
		w.define(s, at, whole, cst.Node{}, value)
	}
	w.AddExport(export, at.Or(whole).Start())
	if name == defaultExport && export.Local == model.All { // module.exports = require("m")
		w.AddExport(model.Export{Name: model.All, Local: model.All, From: export.From}, whole.Start())
	}
}

// markExports flags the symbols that the file's exports name.
func (w *walker) markExports() {
	exported := map[extract.MemberKey]bool{}
	for _, export := range w.File.Exports {
		if export.From == "" {
			exported[extract.MemberKey{Parent: export.In, Name: export.Local}] = true
		}
	}
	for i := range w.File.Symbols {
		if s := &w.File.Symbols[i]; exported[extract.MemberKey{Parent: s.Parent, Name: s.Name}] && s.Container == "" && !s.Flags.Has(model.Local) {
			s.Flags |= model.Exported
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
	case helper == "toESM" || extract.HasAnyPrefix(helper, "importStar", "importDefault", "interop"):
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
func (w *walker) requireDeclarator(pattern, value cst.Node) bool {
	name := model.All
	if value.Kind() == "member_expression" {
		name, value = value.Last().Text(), value.First()
	}
	from, ok := requiredModule(value)
	switch {
	case !ok:
		return false
	case pattern.Kind() == "identifier":
		w.importFrom(from, name, pattern, value)
	case pattern.Kind() == "object_pattern" && name == model.All:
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
func (w *walker) exportTarget(target cst.Node, local string) bool {
	name := exportName(target)
	if name != "" && target.Text() != "exports" {
		w.AddExport(model.Export{Name: name, Local: local}, target.Start())
	}
	return name != ""
}

// exportAssignment reads "exports.a = exports.b = value" and "module.exports = {a, b}".
func (w *walker) exportAssignment(n cst.Node) {
	var aliases []cst.Node
	for right := n.Field("right"); right.Kind() == "assignment_expression" && exportName(right.Field("left")) != ""; right = n.Field("right") {
		aliases, n = append(aliases, n.Field("left")), right
	}
	target, value, before := n.Field("left"), n.Field("right"), len(w.File.Exports)
	if name := exportName(target); name == defaultExport && value.Kind() == "object" {
		w.exportObject(value)
		return
	}
	w.exportValue(exportName(target), target.Field("property"), n, value)
	for _, alias := range aliases {
		if len(w.File.Exports) > before && exportName(alias) != exportName(target) {
			export := w.File.Exports[before]
			export.Name = exportName(alias)
			w.AddExport(export, alias.Start())
		}
	}
}

func (w *walker) exportObject(literal cst.Node) {
	for n := range literal.Children() {
		switch name := n.Field("name"); n.Kind() {
		case "shorthand_property_identifier":
			w.AddExport(model.Export{Name: n.Text(), Local: n.Text()}, n.Start())
		case "pair":
			w.exportValue(jsName(n.Field("key")), n.Field("key"), n, n.Field("value"))
		case "method_definition":
			w.function(w.declareFunction(model.Declaration{Kind: model.Function}, name, n, n), n, "")
			w.AddExport(model.Export{Name: jsName(name), Local: jsName(name)}, n.Start())
		default:
			if !w.exportAll(n.First()) {
				w.value(n)
			}
		}
	}
}

// exportAll re-exports the module that n requires or names, if it is one.
func (w *walker) exportAll(n cst.Node) bool {
	from, _ := requiredModule(n)
	if from = cmp.Or(from, w.modules[n.Text()]); from != "" {
		w.AddExport(model.Export{Name: model.All, Local: model.All, From: from}, n.Start())
	}
	return from != ""
}
