package typescript

import (
	"context"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/grammar"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// walker reads JavaScript and TypeScript, whose grammars share their names.
type walker struct {
	*extract.Builder
	// ambient is set within "declare", where a namespace exports all that it holds.
	ambient bool
	// fields holds the members seen so far, so that "this.x = ..." declares x once.
	fields map[extract.MemberKey]bool
	// class is the symbol that "this.x = ..." adds a field to, or None.
	class int
	// modules maps the name of a whole imported module to its specifier.
	modules map[string]string
	// declared maps a symbol outside any function to its index.
	declared map[extract.MemberKey]int
}

var jsBuiltins = sync.OnceValue(func() map[string]bool {
	return extract.WordSet(`undefined arguments require module exports console globalThis window document process NaN Infinity
		Object Array String Number Boolean Symbol BigInt Function Math JSON Date RegExp Reflect Proxy Promise Map Set
		WeakMap WeakSet Error TypeError RangeError setTimeout clearTimeout parseInt parseFloat isNaN
		Record Partial Required Readonly Pick Omit Exclude Extract NonNullable ReturnType Parameters Awaited
		ReadonlyArray PromiseLike Iterable const bigint`)
})

func walkTypeScript(ctx context.Context, b *extract.Builder) {
	walkJS(b, b.Parse(ctx, grammar.TypeScript()))
}
func walkTSX(ctx context.Context, b *extract.Builder) { walkJS(b, b.Parse(ctx, grammar.TSX())) }

func walkJavaScript(ctx context.Context, b *extract.Builder) {
	if strings.Contains(b.Text, "@flow") {
		walkTSX(ctx, b) // Flow's types mostly read as TypeScript's
		return
	}
	walkJS(b, b.Parse(ctx, grammar.JavaScript()))
}

func walkJS(b *extract.Builder, root cst.Node) {
	b.Builtins = jsBuiltins()
	b.File.Doc = extract.FileComment(root)
	b.Collections = collections
	w := &walker{Builder: b, class: model.None, fields: map[extract.MemberKey]bool{}, modules: map[string]string{}, declared: map[extract.MemberKey]int{}}
	w.statements(root)
	w.markExports()
	b.MarkImplementations()
}

// statements visits a block, whose declarations hold from its start.
func (w *walker) statements(block cst.Node) {
	for n := range block.Children() {
		w.hoist(n.Field("declaration").Or(n))
	}
	w.children(block)
}

func (w *walker) hoist(n cst.Node) {
	switch n.Kind() {
	case "function_declaration", "generator_function_declaration", "class_declaration", "abstract_class_declaration",
		"interface_declaration", "type_alias_declaration", "enum_declaration":
		w.Expose(n.Field("name").Text())
	case "lexical_declaration", "using_declaration":
		for declarator := range n.Children() {
			w.hoistDeclarator(declarator)
		}
	}
}

func (w *walker) hoistDeclarator(declarator cst.Node) {
	name := declarator.Field("name")
	if !w.Local || isJSDeclaration(declarator.Field("value")) {
		w.Expose(name.Text())
		return
	}
	eachJSName(name, func(name cst.Node) {
		if !w.BoundHere(name.Text()) {
			w.Bind(name.Text(), model.Unknown)
		}
	})
}

// hoistVars binds each "var" of a function, in whatever block it stands.
func (w *walker) hoistVars(n cst.Node) {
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
func (w *walker) declaration(n cst.Node) bool {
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
		w.function(w.declareFunction(model.Declaration{Kind: model.Function}, n.Field("name"), n, n), n, "")
	case "class_declaration", "abstract_class_declaration":
		w.classDeclaration(model.Declaration{}, n.Field("name"), n, n)
	case "interface_declaration":
		w.interfaceDeclaration(n)
	case "type_alias_declaration":
		w.typeAlias(n)
	case "enum_declaration":
		w.enum(n)
	case "internal_module", "module":
		w.namespace(n)
	case "import_alias":
		id := w.declare(model.Declaration{Kind: model.Variable, Signature: w.Header(n.Start(), n, cst.Node{})}, n.First(), n)
		w.Yield(id, w.value(n.Last()))
	case "lexical_declaration", "variable_declaration", "using_declaration":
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
		case "lexical_declaration", "variable_declaration", "using_declaration":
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
func (w *walker) declare(s model.Declaration, name, n cst.Node) int {
	whole := statementOf(n)
	first := whole
	for first.Prev().Kind() == "decorator" {
		first = first.Prev()
	}
	if s.Name == "" {
		s.Name = jsnode.Name(name)
	}
	s.Flags |= extract.When(first != whole || whole.Has("decorator") || n.Has("decorator"), model.Decorated)
	s.Flags |= extract.When(w.ambient && w.Symbol(w.In).Kind == model.Module, model.Exported)
	id := w.Add(s, extract.Place{Name: name.Or(n).Start(), Start: first.Start(), End: whole.End()}, w.DocOf(first))
	if id == w.In || w.Local {
		return id
	}
	if s.Container == "" {
		w.declared[extract.MemberKey{Parent: w.In, Name: s.Name}] = id
	}
	return id
}

func (w *walker) namespace(n cst.Node) {
	name, body := n.Field("name"), n.Field("body")
	s := model.Declaration{Kind: model.Module, Flags: extract.When(name.Kind() == "string", model.Exported), Signature: w.Header(n.Start(), n, body)}
	defer w.Leave(w.Enter(w.declare(s, name, n)))
	w.statements(body)
}

func (w *walker) enum(n cst.Node) {
	body := n.Field("body")
	defer w.Leave(w.Enter(w.declare(model.Declaration{Kind: model.Enum, Signature: w.Header(n.Start(), n, body)}, n.Field("name"), n)))
	for member := range body.Children() {
		id := w.declare(model.Declaration{Kind: model.EnumMember, Flags: model.Exported | model.Static, Signature: w.Code(member)}, member.Field("name").Or(member), member)
		w.SetValue(id, w.stringValue(member.Field("value")))
		w.value(member.Field("value"))
	}
}
