package java

import (
	"context"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

type walker struct {
	*extract.Builder
	// prefixes are the paths that the enclosing controller is mapped to.
	prefixes []string
}

var javaBuiltins = sync.OnceValue(func() map[string]bool {
	return extract.WordSet(`var String Object Class Integer Long Boolean Double Character System Math StringBuilder
		Exception RuntimeException Throwable IllegalArgumentException IllegalStateException Override Deprecated SuppressWarnings`)
})

func walk(ctx context.Context, b *extract.Builder) {
	root := b.Parse(ctx, grammar())
	b.Builtins = javaBuiltins()
	w := &walker{Builder: b}
	for n := range root.Children() {
		w.Expose(n.Field("name").Text())
	}
	w.children(root)
}

// declaration visits n if it declares something, and reports whether it does.
func (w *walker) declaration(n cst.Node) bool {
	switch n.Kind() {
	case "package_declaration":
		w.File.Package = w.Code(n.Last())
		if doc := n.Prev(); strings.HasPrefix(doc.Text(), "/**") {
			w.File.Doc = extract.CleanComment(doc.Text())
		}
	case "import_declaration":
		path := n.First()
		imported := model.Import{From: path.Field("scope").Text(), Name: path.Field("name").Text(), Local: path.Field("name").Text(), Column: path.Field("name").Column()}
		if n.Has("asterisk") {
			imported = model.Import{From: path.Text(), Name: model.All, Local: model.All}
		}
		w.AddImport(imported, n.Start())
	case "module_declaration":
	case "class_declaration", "record_declaration":
		w.typeDeclaration(model.Class, n)
	case "interface_declaration", "annotation_type_declaration":
		w.typeDeclaration(model.Interface, n)
	case "enum_declaration":
		w.typeDeclaration(model.Enum, n)
	case "method_declaration", "annotation_type_element_declaration":
		w.method(model.Method, n)
	case "constructor_declaration", "compact_constructor_declaration":
		w.method(model.Constructor, n)
	case "field_declaration", "constant_declaration":
		w.fields(n)
	case "enum_constant":
		s := model.Declaration{Kind: model.EnumMember, Flags: model.Exported | model.Static, Signature: w.Header(n.Field("name").Start(), n, n.Field("body")), Yields: model.Expr(w.Symbol(w.In).Name).Instance()}
		defer w.Leave(w.Enter(w.Declare(s, n.Field("name"), n)))
		w.value(n.Field("arguments"))
		w.anonymousClass(n, w.Symbol(w.Symbol(w.In).Parent).Name)
	default:
		return false
	}
	return true
}

// describe starts a symbol from a declaration's modifiers and header.
func (w *walker) describe(kind model.Kind, n, body cst.Node) model.Declaration {
	modifiers := n.Child("modifiers")
	inInterface := w.Symbol(w.In).Kind == model.Interface
	s := model.Declaration{Kind: kind}
	s.Flags = extract.When(modifiers.Has("public") || inInterface && !modifiers.Has("private"), model.Exported) |
		extract.When(modifiers.Has("protected"), model.Exported|model.Protected) | extract.When(modifiers.Has("private"), model.Private) |
		extract.When(modifiers.Has("static"), model.Static) | extract.When(modifiers.Has("abstract"), model.Abstract)
	start := n.Start()
	for annotation := range modifiers.Children() {
		s.Flags |= annotationFlags(model.LastName(annotation.Field("name").Text()))
		if strings.TrimSpace(w.Text[start:annotation.Start()]) == "" {
			start = annotation.End()
		}
	}
	s.Signature = w.Header(start, n, body)
	return s
}

func (w *walker) typeDeclaration(kind model.Kind, n cst.Node) {
	body := n.Field("body")
	s := w.describe(kind, n, body)
	if parent := n.Field("superclass").Last(); parent.Exists() {
		s.Extends = []string{extract.TypeName(parent.Text())}
	}
	for parent := range n.Child("extends_interfaces").First().Children() {
		s.Extends = append(s.Extends, extract.TypeName(parent.Text()))
	}
	for parent := range n.Field("interfaces").First().Children() {
		s.Implements = append(s.Implements, extract.TypeName(parent.Text()))
	}
	s.Params = w.params(n.Field("parameters"))
	defer w.Leave(w.Enter(w.Declare(s, n.Field("name"), n)))
	defer func(outer []string) { w.prefixes = outer }(w.prefixes)
	w.prefixes = nil
	for annotation := range n.Child("modifiers").Children() {
		if model.LastName(annotation.Field("name").Text()) == "RequestMapping" {
			w.prefixes = w.paths(annotation)
		}
	}
	w.typeParams(n)
	for part := range n.Children() {
		switch part.FieldName() {
		case "name", "type_parameters":
		case "parameters":
			w.recordComponents(part)
		case "superclass", "interfaces":
			w.parents(part)
		default:
			if part.Kind() == "extends_interfaces" {
				w.parents(part)
			} else {
				w.value(part)
			}
		}
	}
}

func (w *walker) recordComponents(list cst.Node) {
	for n := range list.Children() {
		if name, typ := javaParam(n); name.Exists() {
			value := w.typ(typ)
			if n.Has("...") {
				value = value.Collection()
			}
			w.Yield(w.Declare(model.Declaration{Kind: model.Field, Flags: model.Exported, Type: w.Code(typ), Signature: w.Code(n)}, name, n), value)
		}
	}
}

// anonymousClass declares the body of "new Base() {...}" or of an enum constant, if n has one.
func (w *walker) anonymousClass(n cst.Node, base string) {
	body := n.Child("class_body")
	if !body.Exists() {
		return
	}
	defer w.Leave(w.Block())
	w.Local = true
	w.In = w.Declare(model.Declaration{Name: "new " + base, Kind: model.Class, Extends: []string{base}, Signature: w.Header(n.Start(), n, body)}, n, n)
	w.children(body)
}

// javaParam returns a parameter's name and type, which a variadic one has no fields for.
func javaParam(n cst.Node) (name, typ cst.Node) {
	if declarator := n.Child("variable_declarator"); declarator.Exists() {
		return declarator.Field("name"), n.Child("...").Prev()
	}
	return n.Field("name"), n.Field("type")
}

func (w *walker) params(list cst.Node) (params []model.Param) {
	for n := range list.Children() {
		if name, typ := javaParam(n); name.Exists() {
			params = append(params, model.Param{Name: name.Text(), Type: w.Code(typ), Rest: n.Has("...")})
		}
	}
	return params
}

func (w *walker) method(kind model.Kind, n cst.Node) {
	name, body := n.Field("name"), n.Field("body")
	s := w.describe(kind, n, body)
	s.Params, s.Type = w.params(n.Field("parameters")), w.Code(n.Field("type"))
	s.Flags |= extract.When(!body.Exists() && w.Symbol(w.In).Kind == model.Interface, model.Abstract) | extract.When(name.Text() == "main" && s.Flags.Has(model.Static), model.Entry)
	id := w.Declare(s, name, n)
	defer w.Leave(w.Enter(id))
	w.Local = true
	w.typeParams(n)
	w.value(n.Child("modifiers"))
	w.Yield(id, withDimensions(w.typ(n.Field("type")), n))
	w.value(n.Field("parameters"))
	for i, p := range w.Symbol(id).Params {
		bound, _ := w.Lookup(p.Name)
		if p.Rest {
			bound.Value = bound.Value.Element()
		}
		w.Symbol(id).Params[i].Yields = bound.Value.OrEmpty()
	}
	w.value(n.Child("throws"))
	w.value(body)
	for annotation := range n.Child("modifiers").Children() {
		w.mapping(annotation, name.Text())
	}
}

func (w *walker) fields(n cst.Node) {
	shared := w.describe(model.Field, n, n.Field("declarator"))
	if shared.Type = w.Code(n.Field("type")); n.Kind() == "constant_declaration" || shared.Flags.Has(model.Static) && n.Child("modifiers").Has("final") {
		shared.Kind, shared.Flags = model.Constant, shared.Flags|model.Static
	}
	var declared model.Expr
	for declarator := range n.Children() {
		if declarator.FieldName() != "declarator" {
			continue
		}
		s, name, value := shared, declarator.Field("name"), declarator.Field("value")
		s.Signature = w.WithValue(s.Signature+" "+name.Text(), value.Text())
		id := w.Declare(s, name, n)
		if s.Kind == model.Constant && value.Exists() {
			w.SetValue(id, w.stringValue(value))
		}
		outer := w.Enter(id)
		if declared == "" {
			w.value(n.Child("modifiers"))
			declared = w.typ(n.Field("type"))
		}
		w.Yield(id, withDimensions(declared, declarator))
		w.value(value)
		w.Leave(outer)
	}
}
