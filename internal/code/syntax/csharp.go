package syntax

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/syntax/cst"
)

type csWalker struct {
	*builder
	// prefixes are the templates that the enclosing controller is routed to.
	prefixes []string
	// expected is the type that a "new()" without one makes.
	expected Expr
}

var csBuiltins = sync.OnceValue(func() map[string]bool { return wordSet(`_ [] nameof dynamic var`) })

func extractCSharp(ctx context.Context, b *builder) {
	b.builtins = csBuiltins()
	w := &csWalker{builder: b}
	w.children(b.parse(ctx, cst.CSharp))
}

// declaration visits n if it declares something, and reports whether it does.
func (w *csWalker) declaration(n cst.Node) bool {
	switch n.Kind() {
	case "using_directive":
		w.using(n)
	case "namespace_declaration", "file_scoped_namespace_declaration":
		w.namespace(n)
	case "class_declaration", "record_declaration":
		w.typeDeclaration(Class, n)
	case "struct_declaration":
		w.typeDeclaration(Struct, n)
	case "interface_declaration":
		w.typeDeclaration(Interface, n)
	case "enum_declaration":
		w.typeDeclaration(Enum, n)
	case "enum_member_declaration":
		w.member(Symbol{Kind: EnumMember, Flags: Exported | Static}, n)
	case "delegate_declaration":
		w.member(Symbol{Kind: Type}, n)
	case "method_declaration":
		w.member(Symbol{Kind: Method}, n)
	case "local_function_statement":
		w.member(Symbol{Kind: Function}, n)
	case "constructor_declaration":
		w.member(Symbol{Kind: Constructor}, n)
	case "destructor_declaration":
		w.member(Symbol{Kind: Method, Name: "~" + n.Field("name").Text(), Flags: Entry}, n)
	case "operator_declaration", "conversion_operator_declaration":
		w.member(Symbol{Kind: Method, Name: "operator " + w.code(n.Field("operator").Or(n.Field("type"))), Flags: Entry}, n)
	case "indexer_declaration":
		w.member(Symbol{Kind: Method, Name: "this[]", Flags: Entry}, n)
	case "property_declaration", "event_declaration":
		w.member(Symbol{Kind: Field}, n)
	case "field_declaration", "event_field_declaration":
		w.fields(n)
	default:
		return false
	}
	return true
}

func (w *csWalker) using(n cst.Node) {
	imported := Import{From: typeName(n.Last().Text()), Name: All, Local: All, Global: n.Has("global")}
	if n.Has("=") {
		imported.Local, imported.Renamed = n.First().Text(), true
		if dot := strings.LastIndexByte(imported.From, '.'); dot >= 0 {
			imported.From, imported.Name = imported.From[:dot], imported.From[dot+1:]
		}
	}
	w.addImport(imported, n.Start())
}

func (w *csWalker) namespace(n cst.Node) {
	name, body := n.Field("name"), n.Field("body")
	w.file.Package = cmp.Or(w.file.Package, name.Text())
	id := w.declare(Symbol{Kind: Module, Flags: Exported, Signature: w.header(n.Start(), n, body)}, name, n)
	if !body.Exists() { // it holds the rest of the file
		w.in, w.symbol(id).EndLine = id, w.file.Lines
		return
	}
	defer w.leave(w.enter(id))
	w.children(body)
}

// declare adds a symbol with what its modifiers and attributes say.
func (w *csWalker) declare(s Symbol, name, n cst.Node) int {
	s.Flags |= when(w.symbol(w.in).Kind == Interface, Exported) | when(n.Has("explicit_interface_specifier"), Override)
	hasAccess := s.Flags.Has(Exported) || !w.symbol(w.in).Kind.IsType()
	for child := range n.Children() {
		if child.Kind() == "modifier" {
			s.Flags |= csModifier(child.Text())
			hasAccess = hasAccess || child.Text() == "internal"
		}
	}
	s.Flags |= when(!hasAccess && !s.Flags.Has(Exported), Private)
	for attribute := range attributesOf(n) {
		s.Flags |= annotationFlags(attributeName(attribute))
	}
	return w.builder.declare(s, name, n)
}

func csModifier(word string) Flags {
	switch word {
	case "public":
		return Exported
	case "protected":
		return Exported | Protected
	case "private":
		return Private
	case "static", "const":
		return Static
	case "async":
		return Async
	case "abstract":
		return Abstract
	case "override":
		return Override
	case "partial":
		return Partial
	}
	return 0
}

func (w *csWalker) typeDeclaration(kind Kind, n cst.Node) {
	name, body, params := n.Field("name"), n.Field("body"), n.Child("parameter_list")
	s := Symbol{Kind: kind, Signature: w.header(signatureStart(n), n, body), Params: w.params(params)}
	for base := range n.Child("base_list").Children() {
		parent := typeName(base.Text())
		own := LastName(parent)
		looksLikeInterface := len(own) > 2 && own[0] == 'I' && isCapitalized(own[1:]) && !isCapitalized(own[2:])
		switch {
		case parent == "" || kind == Enum:
		case kind == Interface || kind == Class && len(s.Extends)+len(s.Implements) == 0 && !looksLikeInterface:
			s.Extends = append(s.Extends, parent)
		default:
			s.Implements = append(s.Implements, parent)
		}
	}
	defer w.leave(w.enter(w.declare(s, name, n)))
	defer func(outer []string) { w.prefixes = outer }(w.prefixes)
	w.prefixes = routeTemplates(n)
	w.typeParams(n)
	w.attributes(n)
	if n.Kind() == "record_declaration" {
		for param := range params.Children() {
			field := Symbol{Kind: Field, Flags: Exported, Type: w.code(param.Field("type")), Signature: w.code(param)}
			if param.Kind() == "parameter" {
				w.yield(w.declare(field, param.Field("name"), param), w.typ(param.Field("type")))
			}
		}
	} else {
		w.bindParams(params, Unknown)
	}
	w.typ(n.Child("base_list"))
	w.children(body)
}

// eachCSParam calls found with each parameter. The grammar spreads a "params"
// parameter over the list itself, and then whole is no node.
func eachCSParam(list cst.Node, found func(name, typ, whole cst.Node)) {
	for n := range list.Children() {
		if n.Kind() == "parameter" {
			found(n.Field("name"), n.Field("type"), n)
		} else if n.FieldName() == "name" {
			found(n, n.Prev(), cst.Node{})
		}
	}
}

// after returns the node that follows a token of n, such as a default after "=".
func after(n cst.Node, token string) cst.Node {
	next := n.Child(token).Next()
	for next.IsComment() {
		next = next.Next()
	}
	return next
}

func (w *csWalker) params(list cst.Node) (params []Param) {
	eachCSParam(list, func(name, typ, whole cst.Node) {
		value := after(whole, "=")
		params = append(params, Param{
			Name: name.Text(), Type: w.code(typ), Default: w.oneLine(value.Text(), maxValueBytes), Optional: value.Exists(), Rest: !whole.Exists(),
		})
	})
	return params
}

func (w *csWalker) bindParams(list cst.Node, untyped Expr) {
	eachCSParam(list, func(name, typ, whole cst.Node) {
		w.attributes(whole)
		w.value(after(whole, "="))
		w.bindNode(name, w.typ(typ).or(untyped))
	})
}

// member declares a method, property, delegate or the like.
func (w *csWalker) member(s Symbol, n cst.Node) {
	name, typ, params := n.Field("name"), n.Field("returns").Or(n.Field("type")), n.Field("parameters")
	body, accessors, value := n.Field("body"), n.Field("accessors"), n.Field("value")
	s.Params, s.Type = w.params(params), w.code(typ)
	s.Signature = w.header(signatureStart(n), n, n.Child("constructor_initializer").Or(accessors).Or(body).Or(value))
	if accessors.Exists() {
		s.Signature += " {"
		for accessor := range accessors.Children() {
			s.Signature += " " + w.header(signatureStart(accessor), accessor, accessor.Field("body")) + ";"
		}
		s.Signature += " }"
	}
	if value.Kind() != "arrow_expression_clause" {
		s.Signature = w.withValue(s.Signature, value.Text())
	}
	if first := params.First(); first.Child("modifier").Text() == "this" {
		s.Flags, s.Container = s.Flags|Extension, strings.TrimSuffix(typeName(first.Field("type").Text()), "?")
	}
	s.Flags |= when(name.Text() == "Main", Entry) | when(w.symbol(w.in).Kind == Interface && s.Kind == Method && !body.Exists(), Abstract)
	controller := w.symbol(w.in).Name
	id := w.declare(s, name, n)
	defer w.leave(w.enter(id))
	w.local = true
	w.typeParams(n)
	w.attributes(n)
	w.typ(n.Child("explicit_interface_specifier"))
	result := w.typ(typ)
	w.yield(id, result)
	if w.bindParams(params, Unknown); accessors.Exists() {
		w.bind("value", result)
	}
	w.value(n.Child("constructor_initializer"))
	w.value(accessors)
	w.value(body)
	w.initializer(value, result)
	w.actionRoutes(n, controller, name.Text())
}

func (w *csWalker) fields(n cst.Node) {
	variables := n.Child("variable_declaration")
	model := Symbol{Kind: Field, Type: w.code(variables.Field("type"))}
	prefix := w.header(signatureStart(n), n, variables.Child("variable_declarator"))
	if strings.Contains(" "+prefix, " const ") {
		model.Kind = Constant
	}
	var declared Expr
	for declarator := range variables.Children() {
		if declarator.Kind() != "variable_declarator" {
			continue
		}
		s, name, value := model, declarator.Field("name"), after(declarator, "=")
		s.Signature = w.withValue(prefix+" "+name.Text(), value.Text())
		id := w.declare(s, name, n)
		outer := w.enter(id)
		if declared == "" {
			w.attributes(n)
			declared = w.typ(variables.Field("type"))
		}
		w.yield(id, declared)
		w.initializer(value, declared)
		w.leave(outer)
	}
}
