package solver

import (
	"cmp"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/layout"
)

// An element is a call of its tag. The tag's node stands for the one argument:
// an object of its attributes.

func isTag(n cst.Node) bool { return is(n, "jsx_opening_element", "jsx_self_closing_element") }

func attributeValue(attribute cst.Node) cst.Node {
	if value := attribute.Nth(1); !is(value, "jsx_expression") {
		return value
	}
	return attribute.Nth(1).First()
}

// propsOf returns the type that a tag wants of its attributes.
func (s *solver) propsOf(tag cst.Node, e *env, wanted cst.Node) *typ {
	if name := tag.Field("name"); is(name, "identifier") && !extract.IsCapitalized(name.Text()) {
		return s.property(s.instantiate(s.resolve(s.export(s.jsxNamespace(tag), "IntrinsicElements")), nil), name.Text())
	}
	sig := s.callee(tag, e, wanted)
	if sig == nil {
		return nil
	}
	if sig.makes != nil {
		if props := s.property(s.result(sig), "props"); props != nil {
			return props
		}
	}
	return s.parameterAt(sig, 0)
}

// jsxNamespace returns the JSX of the runtime that a file is compiled for, or else the global one.
func (s *solver) jsxNamespace(at cst.Node) *symbol {
	from := s.fileOf(at).location
	runtime := cmp.Or(from.pkg.layout.Config(from.path), &layout.Config{}).JSXImportSource
	entry, _ := s.openImport(request{from: from, specifier: cmp.Or(runtime, "react") + "/jsx-runtime", installedOnly: runtime == ""})
	if layout.IsTyped(entry.path) {
		if y := s.export(s.fileAt(entry).module, "JSX"); y != nil {
			return s.resolve(y)
		}
	}
	return s.lookup(at, "JSX", asNamespace)
}
