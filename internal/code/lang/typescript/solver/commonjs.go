package solver

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
)

func isExportsObject(n cst.Node) bool { return n.Text() == "exports" || n.Text() == "module.exports" }

// isExportAssignment reports whether n is "module.exports = …" or "exports.a = …".
func isExportAssignment(n cst.Node) bool {
	left := n.Field("left")
	return is(n, "assignment_expression") && (isExportsObject(left) || isExportsObject(left.Field("object")))
}

// collectCommonJS reads what people write, and what compilers and bundlers emit.
func (e *exports) collectCommonJS(n cst.Node) {
	if is(n, "lexical_declaration", "variable_declaration") { // var app = module.exports = {}
		declarator := n.First()
		for value := declarator.Field("value"); is(value, "assignment_expression"); value = value.Field("right") {
			if value.Field("left").Text() == "module.exports" {
				e.whole = &symbol{name: "default", decls: []cst.Node{value.Field("left")}}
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
	for ; is(n, "assignment_expression"); n = n.Field("right") {
		e.collectAssignment(n)
	}
	arguments := n.Field("arguments")
	switch callee := n.Field("function").Text(); {
	case callee == "Object.defineProperty" && isExportsObject(arguments.First()) && unquote(arguments.Nth(1)) != "__esModule":
		e.declare(unquote(arguments.Nth(1)), n)
	case strings.HasSuffix(callee, "__exportStar") && required(arguments.First()).Exists():
		e.stars = append(e.stars, required(arguments.First()))
	case callee == "__export":
		e.collectObject(arguments.Last())
	}
}

func (e *exports) collectAssignment(n cst.Node) {
	left, value := n.Field("left"), unwrap(n)
	switch {
	case !isExportAssignment(n) || value.Text() == "void 0" || left.Text() == "exports":
	case left.Text() != "module.exports":
		if name := nameOf(n).Text(); name != "__esModule" {
			e.declare(name, n)
		}
	case is(value, "object"):
		e.collectObject(value)
	case required(value).Exists():
		e.stars = append(e.stars, required(value))
		fallthrough
	default:
		if value.Field("function").Text() != "__toCommonJS" {
			e.whole = &symbol{name: "default", decls: []cst.Node{n}}
		}
	}
}

func (e *exports) collectObject(object cst.Node) {
	if !is(object, "object") {
		return
	}
	for property := range object.Children() {
		if !is(property, "spread_element") {
			e.declare(unquote(nameOf(property)), property)
		} else if source := required(property.First()); source.Exists() {
			e.stars = append(e.stars, source)
		}
	}
}

// required returns the string in require("…"), or no node.
func required(n cst.Node) cst.Node {
	callee := n.Field("function").Text()
	if strings.HasSuffix(callee, "__importStar") || callee == "__toESM" || callee == "_interopRequireWildcard" {
		n = n.Field("arguments").First()
	}
	if source := n.Field("arguments").First(); n.Field("function").Text() == "require" && is(source, "string") {
		return source
	}
	return cst.Node{}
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
	case isBundledExport(decl):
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

// isBundledExport reports whether n is the "a: () => a" of esbuild's __export call.
func isBundledExport(n cst.Node) bool {
	return is(n, "pair") && n.Parent().Parent().Parent().Field("function").Text() == "__export"
}
