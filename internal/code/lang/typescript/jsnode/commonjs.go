package jsnode

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// This file reads CommonJS, as people write it and as compilers and bundlers emit it.

// Required returns the string in require("m") or await import("m"), also inside a
// compiler's interop helper, or no node.
func Required(n cst.Node) cst.Node {
	awaited := n.Kind() == "await_expression"
	if awaited {
		n = n.First()
	}
	if n = Unwrap(n); n.Kind() != "call_expression" {
		return cst.Node{}
	}
	argument := n.Field("arguments").First()
	switch helper := HelperName(n); {
	case helper == "import" && awaited, helper == "require" && !n.Field("function").Has("."):
		if _, is := String(argument); is {
			return argument
		}
	case helper == "toESM" || extract.HasAnyPrefix(helper, "importStar", "importDefault", "interop"):
		return Required(argument)
	}
	return cst.Node{}
}

// Loaded is [Required], but takes an import("m") that is not awaited too.
func Loaded(call cst.Node) cst.Node {
	if argument := call.Field("arguments").First(); call.Field("function").Kind() == "import" {
		if _, is := String(argument); is {
			return argument
		}
	}
	return Required(call)
}

// requiredAt reads the x of "x = require(m)", "x = require(m).a" and "{a: x} = require(m)".
func requiredAt(local cst.Node) Import {
	found, holder := Import{Name: model.All, Local: local, Decl: local}, local.Parent()
	if holder.Kind() == "variable_declarator" && local.FieldName() == "name" {
		value := holder.Field("value")
		if value.Kind() == "member_expression" {
			found.Name, found.Key, value = value.Last().Text(), value.Last(), value.First()
		}
		found.Source = Required(value)
		return found
	}
	found.Key = local
	if holder.Kind() == "object_assignment_pattern" || holder.Kind() == "assignment_pattern" {
		if holder = holder.Parent(); local.FieldName() != "left" {
			return Import{}
		}
	}
	if holder.Kind() == "pair_pattern" {
		found.Key, holder = holder.Field("key"), holder.Parent()
	}
	if holder.Kind() == "object_pattern" && holder.Parent().Kind() == "variable_declarator" {
		found.Name, found.Source = Name(found.Key), Required(holder.Parent().Field("value"))
	}
	return found
}

// HelperName is the name that a call calls, without a compiler's underscores or a bundler's suffix.
func HelperName(call cst.Node) string {
	function := Unwrap(call.Field("function"))
	if function.Kind() == "sequence_expression" {
		function = function.Last()
	}
	return strings.TrimRight(strings.TrimLeft(Name(function.Field("property").Or(function)), "_"), "$0123456789")
}

// IsExportsObject reports whether n is module.exports or exports.
func IsExportsObject(n cst.Node) bool {
	return n.Text() == "exports" || n.Field("object").Text() == "module" && Name(KeyOf(n)) == "exports"
}

// KeyOf returns the a of x.a or x["a"], or no node.
func KeyOf(access cst.Node) cst.Node {
	if _, is := String(access.Field("index")); is {
		return access.Field("index")
	}
	return access.Field("property")
}

// ExportName returns the export that assigning to target defines, if any.
func ExportName(target cst.Node) string {
	switch {
	case IsExportsObject(target):
		return model.Default
	case IsExportsObject(target.Field("object")):
		return Name(KeyOf(target))
	}
	return ""
}

// CommonJS reads an assignment or a helper's call, and reports whether it is there to export.
// Of "exports.a = exports.b = value" it gives b first, and then a with the same Value.
func CommonJS(n cst.Node) (all []Export, exports bool) {
	arguments := n.Field("arguments")
	first, second := arguments.First(), arguments.Nth(1)
	if n.Kind() == "assignment_expression" {
		return assigned(n), ExportName(n.Field("left")) != ""
	}
	switch HelperName(n) {
	case "exportStar":
		return []Export{star(n, first)}, true
	case "reExport":
		return []Export{star(n, second)}, true
	case "export":
		if second.Kind() != "object" {
			return []Export{star(n, first)}, true
		}
		for pair := range second.Children() { // a bundler's table: {a: () => a}
			if value := ExportedValue(pair); value.Exists() {
				all = append(all, Export{Name: Name(pair.Field("key")), Key: pair.Field("key"), Decl: pair, Value: value})
			}
		}
		return all, true
	case "defineProperty":
		if name, is := String(second); is && IsExportsObject(first) && ExportedValue(n).Exists() {
			return offered(Export{Name: name, Key: second, Decl: n, Value: ExportedValue(n)}), true
		}
	case "assign":
		if IsExportsObject(first) && second.Kind() == "object" && second == arguments.Last() {
			return properties(second), true
		}
	}
	return nil, false
}

func star(decl, value cst.Node) Export {
	return Export{Name: model.All, Decl: decl, Value: value, Source: Required(value)}
}

// offered drops the marks and announcements with which compilers start a module.
func offered(e Export) []Export {
	if e.Name == "__esModule" || e.Value.Text() == "void 0" || e.Value.Kind() == "undefined" || HelperName(e.Value) == "toCommonJS" {
		return nil
	}
	return []Export{e}
}

func assigned(n cst.Node) (all []Export) {
	var chain []cst.Node
	for ; n.Kind() == "assignment_expression" && ExportName(n.Field("left")) != ""; n = n.Field("right") {
		chain = append(chain, n)
	}
	for i := len(chain) - 1; i >= 0; i-- {
		target := chain[i].Field("left")
		switch whole := IsExportsObject(target); {
		case target.Text() == "exports": // only the variable changes
		case whole && n.Kind() == "object":
			return properties(n)
		default:
			all = append(all, offered(Export{Name: ExportName(target), Key: KeyOf(target), Decl: chain[i], Value: n, Whole: whole})...)
			if whole && Required(n).Exists() {
				all = append(all, star(chain[i], n))
			}
		}
	}
	return all
}

func properties(literal cst.Node) (all []Export) {
	for n := range literal.Children() {
		if key := n.Field("key").Or(n.Field("name")).Or(n); n.Kind() == "spread_element" {
			all = append(all, star(n, n.First()))
		} else {
			all = append(all, Export{Name: Name(key), Key: key, Decl: n, Value: n.Field("value").Or(n)})
		}
	}
	return all
}

// ExportedValue returns the value of an export's Decl, looking into a getter.
func ExportedValue(decl cst.Node) cst.Node {
	switch {
	case decl.Kind() == "call_expression":
		descriptor := decl.Field("arguments").Nth(2)
		return returned(Property(descriptor, "get")).Or(Property(descriptor, "value"))
	case IsBundledExport(decl):
		return returned(decl.Field("value"))
	case decl.Kind() == "export_statement":
		return decl.Last()
	}
	return decl.Field("value").Or(decl.Field("right"))
}

// IsBundledExport reports whether n is the "a: () => a" of a bundler's table of exports.
func IsBundledExport(n cst.Node) bool {
	return n.Kind() == "pair" && HelperName(n.Parent().Parent().Parent()) == "export"
}

// returned is the value of a getter that does nothing but return one.
func returned(getter cst.Node) cst.Node {
	body := getter.Field("body")
	if body.Kind() != "statement_block" {
		return body
	}
	return body.Child("return_statement").First()
}
