package solver

import (
	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// isExportAssignment reports whether n is "module.exports = …" or "exports.a = …".
func isExportAssignment(n cst.Node) bool {
	return is(n, "assignment_expression") && jsnode.ExportName(n.Field("left")) != ""
}

// collectCommonJS reads the exports that a statement of a file makes.
func (e *exports) collectCommonJS(n cst.Node) {
	if is(n, "lexical_declaration", "variable_declaration") { // var app = module.exports = {}
		for value := n.First().Field("value"); is(value, "assignment_expression"); value = value.Field("right") {
			if target := value.Field("left"); jsnode.IsExportsObject(target) && is(target, "member_expression") {
				e.whole = &symbol{name: model.Default, decls: []cst.Node{target}}
			}
		}
	}
	if is(n, "if_statement") { // a choice of builds: the last is the one for development
		for inner := range walk(n, isCallable) {
			if is(inner, "assignment_expression") && inner.Field("left").Text() == "module.exports" {
				n = inner
			}
		}
	}
	for is(n, "assignment_expression") && !isExportAssignment(n) {
		n = n.Field("right")
	}
	found, _ := jsnode.CommonJS(n)
	e.collect(found)
}

// besideWhole returns the name that a file exports next to y, which is its module as
// a whole: after "module.exports = f", "module.exports.a = …" gives f a member.
func (s *solver) besideWhole(y *symbol, name string) *symbol {
	f := s.fileOf(y.home())
	if f == nil || !f.isJavaScript() || y == f.module || isLocal(y.home()) {
		return nil
	}
	if found := s.exportsOf(f.module).names[name]; found != nil && s.wholeOf(f.module).same(y) {
		return found
	}
	return nil
}

// onlyExports reports whether a name directly in n is merely being exported.
func onlyExports(n cst.Node) bool {
	if is(n, "arrow_function") && jsnode.IsBundledExport(n.Parent()) {
		return true
	}
	if is(n, "pair") {
		n = n.Parent()
	}
	return is(n, "export_statement") || isExportAssignment(n) || is(n, "object") && isExportAssignment(n.Parent())
}
