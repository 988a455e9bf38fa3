package syntax

import (
	"context"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/syntax/cst"
)

type javaWalker struct {
	*builder
	// prefixes are the paths that the enclosing controller is mapped to.
	prefixes []string
}

var javaBuiltins = sync.OnceValue(func() map[string]bool {
	return wordSet(`var String Object Class Integer Long Boolean Double Character System Math StringBuilder
		Exception RuntimeException Throwable IllegalArgumentException IllegalStateException Override Deprecated SuppressWarnings`)
})

func extractJava(ctx context.Context, b *builder) {
	root := b.parse(ctx, cst.Java)
	b.builtins = javaBuiltins()
	w := &javaWalker{builder: b}
	for n := range root.Children() {
		w.expose(n.Field("name").Text())
	}
	w.children(root)
}

// declaration visits n if it declares something, and reports whether it does.
func (w *javaWalker) declaration(n cst.Node) bool {
	switch n.Kind() {
	case "package_declaration":
		w.file.Package = w.code(n.Last())
		if doc := n.Prev(); strings.HasPrefix(doc.Text(), "/**") {
			w.file.Doc = cleanComment(doc.Text())
		}
	case "import_declaration":
		path := n.First()
		imported := Import{From: path.Field("scope").Text(), Name: path.Field("name").Text(), Local: path.Field("name").Text()}
		if n.Has("asterisk") {
			imported = Import{From: path.Text(), Name: All, Local: All}
		}
		w.addImport(imported, n.Start())
	case "module_declaration":
	case "class_declaration", "record_declaration":
		w.typeDeclaration(Class, n)
	case "interface_declaration", "annotation_type_declaration":
		w.typeDeclaration(Interface, n)
	case "enum_declaration":
		w.typeDeclaration(Enum, n)
	case "method_declaration", "annotation_type_element_declaration":
		w.method(Method, n)
	case "constructor_declaration", "compact_constructor_declaration":
		w.method(Constructor, n)
	case "field_declaration", "constant_declaration":
		w.fields(n)
	case "enum_constant":
		s := Symbol{Kind: EnumMember, Flags: Exported | Static, Signature: w.header(n.Field("name").Start(), n, n.Field("body")), Yields: Expr(w.symbol(w.in).Name).instance()}
		defer w.leave(w.enter(w.declare(s, n.Field("name"), n)))
		w.value(n.Field("arguments"))
		w.anonymousClass(n, w.symbol(w.symbol(w.in).Parent).Name)
	default:
		return false
	}
	return true
}

// describe starts a symbol from a declaration's modifiers and header.
func (w *javaWalker) describe(kind Kind, n, body cst.Node) Symbol {
	modifiers := n.Child("modifiers")
	inInterface := w.symbol(w.in).Kind == Interface
	s := Symbol{Kind: kind}
	s.Flags = when(modifiers.Has("public") || inInterface && !modifiers.Has("private"), Exported) |
		when(modifiers.Has("protected"), Exported|Protected) | when(modifiers.Has("private"), Private) |
		when(modifiers.Has("static"), Static) | when(modifiers.Has("abstract"), Abstract)
	start := n.Start()
	for annotation := range modifiers.Children() {
		s.Flags |= annotationFlags(LastName(annotation.Field("name").Text()))
		if strings.TrimSpace(w.source[start:annotation.Start()]) == "" {
			start = annotation.End()
		}
	}
	s.Signature = w.header(start, n, body)
	return s
}

// annotationFlags is what a Java annotation or C# attribute says of a symbol.
func annotationFlags(name string) Flags {
	switch name {
	case "Override":
		return Override
	case "Deprecated", "Obsolete":
		return Deprecated
	case "Test", "ParameterizedTest", "Before", "After", "BeforeEach", "AfterEach", "BeforeAll", "AfterAll",
		"Fact", "Theory", "TestCase", "TestMethod", "TestClass", "TestFixture", "SetUp", "TearDown":
		return Test
	case "SuppressWarnings", "SafeVarargs", "FunctionalInterface", "Nullable", "NonNull", "MethodImpl":
		return 0
	}
	return Decorated
}

func (w *javaWalker) typeDeclaration(kind Kind, n cst.Node) {
	body := n.Field("body")
	s := w.describe(kind, n, body)
	if parent := n.Field("superclass").Last(); parent.Exists() {
		s.Extends = []string{typeName(parent.Text())}
	}
	for parent := range n.Child("extends_interfaces").First().Children() {
		s.Extends = append(s.Extends, typeName(parent.Text()))
	}
	for parent := range n.Field("interfaces").First().Children() {
		s.Implements = append(s.Implements, typeName(parent.Text()))
	}
	s.Params = w.params(n.Field("parameters"))
	defer w.leave(w.enter(w.declare(s, n.Field("name"), n)))
	defer func(outer []string) { w.prefixes = outer }(w.prefixes)
	w.prefixes = nil
	for annotation := range n.Child("modifiers").Children() {
		if LastName(annotation.Field("name").Text()) == "RequestMapping" {
			w.prefixes = annotationValues(annotation, "value", "path")
		}
	}
	w.typeParams(n)
	for part := range n.Children() {
		switch part.FieldName() {
		case "name", "type_parameters":
		case "parameters":
			w.recordComponents(part)
		default:
			w.value(part)
		}
	}
}

func (w *javaWalker) recordComponents(list cst.Node) {
	for n := range list.Children() {
		s := Symbol{Kind: Field, Flags: Exported, Type: w.code(n.Field("type")), Signature: w.code(n)}
		if name := n.Field("name"); name.Exists() {
			w.yield(w.declare(s, name, n), w.typ(n.Field("type")))
		}
	}
}

// anonymousClass declares the body of "new Base() {...}" or of an enum constant, if n has one.
func (w *javaWalker) anonymousClass(n cst.Node, base string) {
	body := n.Child("class_body")
	if !body.Exists() {
		return
	}
	defer w.leave(w.block())
	w.local = true
	w.in = w.declare(Symbol{Name: "new " + base, Kind: Class, Extends: []string{base}, Signature: w.header(n.Start(), n, body)}, n, n)
	w.children(body)
}

// javaParam returns a parameter's name and type, which a variadic one has no fields for.
func javaParam(n cst.Node) (name, typ cst.Node) {
	if declarator := n.Child("variable_declarator"); declarator.Exists() {
		return declarator.Field("name"), n.Child("...").Prev()
	}
	return n.Field("name"), n.Field("type")
}

func (w *javaWalker) params(list cst.Node) (params []Param) {
	for n := range list.Children() {
		if name, typ := javaParam(n); name.Exists() {
			params = append(params, Param{Name: name.Text(), Type: w.code(typ), Rest: n.Has("...")})
		}
	}
	return params
}

func (w *javaWalker) method(kind Kind, n cst.Node) {
	name, body := n.Field("name"), n.Field("body")
	s := w.describe(kind, n, body)
	s.Params, s.Type = w.params(n.Field("parameters")), w.code(n.Field("type"))
	s.Flags |= when(!body.Exists() && w.symbol(w.in).Kind == Interface, Abstract) | when(name.Text() == "main" && s.Flags.Has(Static), Entry)
	id := w.declare(s, name, n)
	defer w.leave(w.enter(id))
	w.local = true
	w.typeParams(n)
	w.value(n.Child("modifiers"))
	w.yield(id, w.typ(n.Field("type")))
	w.value(n.Field("parameters"))
	w.value(n.Child("throws"))
	w.value(body)
	for annotation := range n.Child("modifiers").Children() {
		w.mapping(annotation, name.Text())
	}
}

func (w *javaWalker) fields(n cst.Node) {
	model := w.describe(Field, n, n.Field("declarator"))
	if model.Type = w.code(n.Field("type")); n.Kind() == "constant_declaration" || model.Flags.Has(Static) && n.Child("modifiers").Has("final") {
		model.Kind, model.Flags = Constant, model.Flags|Static
	}
	var declared Expr
	for declarator := range n.Children() {
		if declarator.FieldName() != "declarator" {
			continue
		}
		s, name, value := model, declarator.Field("name"), declarator.Field("value")
		s.Signature = w.withValue(s.Signature+" "+name.Text(), value.Text())
		id := w.declare(s, name, n)
		outer := w.enter(id)
		if declared == "" {
			w.value(n.Child("modifiers"))
			declared = w.typ(n.Field("type"))
		}
		w.yield(id, declared)
		w.value(value)
		w.leave(outer)
	}
}
