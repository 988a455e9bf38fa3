package syntax

import (
	"context"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/syntax/cst"
	"github.com/searchdocs/searchdocs/internal/code/syntax/jsnode"
)

// jsWalker reads JavaScript and TypeScript, whose grammars share their names.
type jsWalker struct {
	*builder
	// ambient is set within "declare", where a namespace exports all that it holds.
	ambient bool
	// fields holds the members seen so far, so that "this.x = ..." declares x once.
	fields map[memberKey]bool
	// class is the symbol that "this.x = ..." adds a field to, or None.
	class int
	// modules maps the name of a whole imported module to its specifier.
	modules map[string]string
	// declared maps a symbol outside any function to its index.
	declared map[memberKey]int
	// framework is the router that the file imports, if any.
	framework string
}

var jsBuiltins = sync.OnceValue(func() map[string]bool {
	return wordSet(`undefined arguments require module exports console globalThis window document process NaN Infinity
		Object Array String Number Boolean Symbol BigInt Function Math JSON Date RegExp Reflect Proxy Promise Map Set
		WeakMap WeakSet Error TypeError RangeError setTimeout clearTimeout parseInt parseFloat isNaN
		Record Partial Required Readonly Pick Omit Exclude Extract NonNullable ReturnType Parameters Awaited
		ReadonlyArray PromiseLike Iterable const bigint`)
})

func extractTypeScript(ctx context.Context, b *builder) { walkJS(b, b.parse(ctx, cst.TypeScript)) }
func extractTSX(ctx context.Context, b *builder)        { walkJS(b, b.parse(ctx, cst.TSX)) }

func extractJavaScript(ctx context.Context, b *builder) {
	root := b.parse(ctx, cst.JavaScript)
	if root.HasError() && strings.Contains(b.source, "@flow") {
		root = b.parse(ctx, cst.TSX) // Flow's types mostly read as TypeScript's
	}
	walkJS(b, root)
}

func walkJS(b *builder, root cst.Node) {
	b.builtins = jsBuiltins()
	b.file.Doc = fileComment(root)
	w := &jsWalker{builder: b, class: None, fields: map[memberKey]bool{}, modules: map[string]string{}, declared: map[memberKey]int{}}
	w.statements(root)
	w.markExports()
	b.markImplementations()
}

// statements visits a block, whose declarations hold from its start.
func (w *jsWalker) statements(block cst.Node) {
	for n := range block.Children() {
		w.hoist(n.Field("declaration").Or(n))
	}
	w.children(block)
}

func (w *jsWalker) hoist(n cst.Node) {
	switch n.Kind() {
	case "function_declaration", "generator_function_declaration", "class_declaration", "abstract_class_declaration",
		"interface_declaration", "type_alias_declaration", "enum_declaration":
		w.expose(n.Field("name").Text())
	case "lexical_declaration":
		for declarator := range n.Children() {
			w.hoistDeclarator(declarator)
		}
	}
}

func (w *jsWalker) hoistDeclarator(declarator cst.Node) {
	name := declarator.Field("name")
	if !w.local || isJSDeclaration(declarator.Field("value")) {
		w.expose(name.Text())
		return
	}
	eachJSName(name, func(name cst.Node) {
		if !w.boundHere(name.Text()) {
			w.bind(name.Text(), Unknown)
		}
	})
}

// hoistVars binds each "var" of a function, in whatever block it stands.
func (w *jsWalker) hoistVars(n cst.Node) {
	for child := range n.Children() {
		if child.Kind() == "variable_declaration" {
			for declarator := range child.Children() {
				w.hoistDeclarator(declarator)
			}
		} else if jsnode.IsCompound(child) {
			w.hoistVars(child)
		}
	}
}

// eachJSName calls found with each name that a pattern binds.
func eachJSName(pattern cst.Node, found func(cst.Node)) {
	switch pattern.Kind() {
	case "identifier", "shorthand_property_identifier_pattern":
		found(pattern)
	case "pair_pattern":
		eachJSName(pattern.Field("value"), found)
	case "assignment_pattern", "object_assignment_pattern":
		eachJSName(pattern.Field("left"), found)
	case "object_pattern", "array_pattern", "rest_pattern":
		for part := range pattern.Children() {
			eachJSName(part, found)
		}
	}
}

// declaration visits n if it declares something, and reports whether it does.
func (w *jsWalker) declaration(n cst.Node) bool {
	switch n.Kind() {
	case "import_statement":
		w.importStatement(n)
	case "export_statement":
		w.exportStatement(n)
	case "ambient_declaration":
		outer := w.ambient
		w.ambient = true
		w.children(n)
		w.ambient = outer
	case "function_declaration", "generator_function_declaration", "function_signature":
		w.function(w.declareFunction(Symbol{Kind: Function}, n.Field("name"), n, n), n, "")
	case "class_declaration", "abstract_class_declaration":
		w.classDeclaration(Symbol{}, n.Field("name"), n, n)
	case "interface_declaration":
		w.interfaceDeclaration(n)
	case "type_alias_declaration":
		w.typeAlias(n)
	case "enum_declaration":
		w.enum(n)
	case "internal_module", "module":
		w.namespace(n)
	case "import_alias":
		id := w.declare(Symbol{Kind: Variable, Signature: w.header(n.Start(), n, cst.Node{})}, n.First(), n)
		w.yield(id, w.value(n.Last()))
	case "lexical_declaration", "variable_declaration":
		for declarator := range n.Children() {
			w.declarator(declarator)
		}
	default:
		return false
	}
	return true
}

// statementOf returns n with the "export" and "declare" around it, which its comment stands above.
func statementOf(n cst.Node) cst.Node {
	for {
		switch parent := n.Parent(); parent.Kind() {
		case "export_statement", "ambient_declaration", "expression_statement":
		case "assignment_expression":
			if n.FieldName() != "right" {
				return n
			}
		case "lexical_declaration", "variable_declaration":
			if parent.First() != n {
				return n
			}
		default:
			return n
		}
		n = n.Parent()
	}
}

// declare adds a symbol for n, which starts at its first decorator.
func (w *jsWalker) declare(s Symbol, name, n cst.Node) int {
	whole := statementOf(n)
	first := whole
	for first.Prev().Kind() == "decorator" {
		first = first.Prev()
	}
	if s.Name == "" {
		s.Name = jsName(name)
	}
	s.Flags |= when(first != whole || whole.Has("decorator") || n.Has("decorator"), Decorated)
	s.Flags |= when(w.ambient && w.symbol(w.in).Kind == Module, Exported)
	id := w.add(s, place{name.Or(n).Start(), first.Start(), whole.End()}, w.docOf(first))
	if id == w.in || w.local {
		return id
	}
	if s.Container == "" {
		w.declared[memberKey{w.in, s.Name}] = id
	}
	return id
}

// jsName is the name that a key or identifier spells.
func jsName(n cst.Node) string {
	if name, ok := jsString(n); ok {
		return name
	}
	if n.End()-n.Start() > maxExprBytes {
		return ""
	}
	return n.Text()
}

func jsString(n cst.Node) (string, bool) {
	if kind := n.Kind(); kind != "string" && kind != "template_string" {
		return "", false
	}
	return unquote(n.Text())
}

func (w *jsWalker) namespace(n cst.Node) {
	name, body := n.Field("name"), n.Field("body")
	s := Symbol{Kind: Module, Flags: when(name.Kind() == "string", Exported), Signature: w.header(n.Start(), n, body)}
	defer w.leave(w.enter(w.declare(s, name, n)))
	w.statements(body)
}

func (w *jsWalker) enum(n cst.Node) {
	body := n.Field("body")
	defer w.leave(w.enter(w.declare(Symbol{Kind: Enum, Signature: w.header(n.Start(), n, body)}, n.Field("name"), n)))
	for member := range body.Children() {
		w.declare(Symbol{Kind: EnumMember, Flags: Exported | Static, Signature: w.code(member)}, member.Field("name").Or(member), member)
		w.value(member.Field("value"))
	}
}
