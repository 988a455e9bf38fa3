package typescript

import (
	"cmp"
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

func (w *walker) addImport(i jsnode.Import) {
	from := jsnode.Name(i.Source)
	if i.Name == model.All {
		w.modules[i.Local.Text()] = from
	}
	w.noteFramework(from)
	w.AddImport(model.Import{From: from, Name: i.Name, Local: i.Local.Text(), Renamed: i.Local != i.Key}, i.Key.Or(i.Decl).Start())
}

func (w *walker) importStatement(n cst.Node) {
	imports := jsnode.Imports(n)
	for _, i := range imports {
		w.addImport(i)
	}
	if len(imports) == 0 {
		w.AddImport(model.Import{From: jsnode.Name(n.Field("source"))}, n.Start())
	}
}

func (w *walker) exportStatement(n cst.Node) {
	w.decorators(n)
	if declaration := n.Field("declaration"); declaration.Exists() {
		w.exportDeclaration(declaration, n.Has("default"))
	} else {
		w.addExports(jsnode.Exports(n))
	}
}

// commonJS visits n if it is an assignment or a call that exports, and reports whether it is.
func (w *walker) commonJS(n cst.Node) bool {
	exports, is := jsnode.CommonJS(n)
	if len(exports) == 1 && exports[0].Name == model.All && w.moduleIn(exports[0].Value) == "" {
		return false
	}
	w.addExports(exports)
	return is && (len(exports) > 0 || n.Field("left").Text() != "exports")
}

func (w *walker) addExports(exports []jsnode.Export) {
	for i, e := range exports {
		at := e.Key.Or(e.Decl).Start()
		switch from := cmp.Or(jsnode.Name(e.Source), w.moduleIn(e.Value)); {
		case e.Name == model.All && from == "":
			w.value(e.Value)
		case e.Name == model.All || !e.Value.Exists():
			w.AddExport(model.Export{Name: e.Name, Local: model.All, From: from}, at)
		case e.Decl.Kind() == "export_specifier" || e.Decl.Kind() == "shorthand_property_identifier":
			w.AddExport(model.Export{Name: e.Name, Local: jsnode.Name(e.Value), From: jsnode.Name(e.Source)}, at)
		case e.Decl.Kind() == "method_definition":
			w.function(w.declareFunction(model.Declaration{Kind: model.Function}, e.Key, e.Decl, e.Decl), e.Decl, "")
			w.AddExport(model.Export{Name: e.Name, Local: e.Name}, at)
		case i > 0 && exports[i-1].Value == e.Value && len(w.File.Exports) > 0: // another name for the one before
			alias := w.File.Exports[len(w.File.Exports)-1]
			alias.Name = e.Name
			w.AddExport(alias, at)
		default:
			w.exportValue(e.Name, e.Key, e.Decl, e.Value)
		}
	}
}

// moduleIn returns the module that n requires or names, if it is one.
func (w *walker) moduleIn(n cst.Node) string {
	return cmp.Or(jsnode.Name(jsnode.Required(n)), w.modules[n.Text()])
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
			export.Name = model.Default
		}
		// Overloads declare one name several times.
		if last := len(w.File.Exports) - 1; last < 0 || w.File.Exports[last].Name != export.Name || w.File.Exports[last].In != w.In {
			w.File.Exports = append(w.File.Exports, export)
		}
	}
}

// exportValue exports an expression under a name, declaring a symbol for it if it has none.
func (w *walker) exportValue(name string, at, whole, value cst.Node) {
	export, inner := model.Export{Name: name}, jsnode.Unwrap(value)
	module, member := inner, model.All
	if inner.Kind() == "member_expression" {
		module, member = inner.First(), inner.Last().Text()
	}
	switch from := w.moduleIn(module); {
	case from != "" && inner.Kind() != "identifier":
		export.From, export.Local = from, member
	case inner.Kind() == "identifier":
		export.Local = inner.Text()
	default:
		s := model.Declaration{Name: name, Kind: model.Variable, Signature: name}
		if own := inner.Field("name"); name == model.Default && own.Exists() {
			s.Name, at = own.Text(), own
		}
		export.Local = s.Name
		w.define(s, at, whole, cst.Node{}, value)
	}
	w.AddExport(export, at.Or(whole).Start())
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

// requireDeclarator visits a pattern if all its names are taken from a require, and reports whether they are.
func (w *walker) requireDeclarator(pattern cst.Node) bool {
	var imports []jsnode.Import
	eachJSName(pattern, func(local cst.Node) { imports = append(imports, jsnode.ImportAt(local)) })
	if len(imports) == 0 || slices.ContainsFunc(imports, func(i jsnode.Import) bool { return !i.Source.Exists() }) {
		return false
	}
	for _, i := range imports {
		w.addImport(i)
	}
	return true
}

// exportTarget exports local if target is one of the module's exports.
func (w *walker) exportTarget(target cst.Node, local string) bool {
	name := jsnode.ExportName(target)
	if name != "" && target.Text() != "exports" {
		w.AddExport(model.Export{Name: name, Local: local}, target.Start())
	}
	return name != ""
}
