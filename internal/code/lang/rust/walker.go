package rust

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

type walker struct {
	*extract.Builder
	// reparse reads a macro's arguments as items.
	reparse    func(cst.Node) cst.Node
	macroDepth int
}

var rustBuiltins = sync.OnceValue(func() map[string]bool {
	return extract.WordSet(`Some None Ok Err Option Vec String Box Send Sync Sized Fn FnMut FnOnce drop _
		bool char str u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64
		assert assert_eq assert_ne debug_assert debug_assert_eq format format_args matches panic print println eprintln
		unreachable unimplemented todo vec write writeln cfg`)
})

func walk(ctx context.Context, b *extract.Builder) {
	root := b.Parse(ctx, grammar())
	b.Builtins, b.File.Doc = rustBuiltins(), innerDoc(root)
	b.Style.LoneApostrophes = true
	b.Collections = collections
	w := &walker{Builder: b, reparse: func(n cst.Node) cst.Node { return n.Reparse(ctx) }}
	w.items(root)
}

// innerDoc returns the "//!" comments of a file or module.
func innerDoc(body cst.Node) string {
	var run []string
	for n := body.Head(); n.Exists(); n = n.Next() {
		if extract.IsComment(n) && strings.HasPrefix(n.Text(), "/*!") {
			return extract.CleanComment(n.Text())
		} else if extract.IsComment(n) && strings.HasPrefix(n.Text(), "//!") {
			run = append(run, strings.TrimRight(n.Text(), "\r\n"))
		}
	}
	return extract.CleanComment(strings.Join(run, "\n"))
}

func (w *walker) items(list cst.Node) {
	for n := range list.Children() {
		if strings.HasSuffix(n.Kind(), "_item") && w.Symbol(w.In).Kind != model.Impl && w.Symbol(w.In).Kind != model.Interface {
			w.Expose(n.Field("name").Text())
		}
	}
	w.children(list)
}

// item visits n if it is an item, and reports whether it is.
func (w *walker) item(n cst.Node) bool {
	switch n.Kind() {
	case "inner_attribute_item":
	case "attribute_item":
		w.attribute(n)
	case "use_declaration":
		w.useTree(n.Field("argument"), "", n.Child("visibility_modifier").Exists())
	case "extern_crate_declaration":
		name, alias := n.Field("name"), n.Field("alias")
		w.AddImport(model.Import{From: name.Text(), Name: model.All, Local: alias.Or(name).Text(), Renamed: alias.Exists(), Global: true}, n.Start())
	case "function_item", "function_signature_item":
		w.deriveMacro(n)
		w.function(n)
	case "struct_item", "union_item":
		w.container(model.Declaration{Kind: model.Struct}, n)
	case "enum_item":
		w.container(model.Declaration{Kind: model.Enum}, n)
	case "enum_variant":
		w.container(model.Declaration{Kind: model.EnumMember, Flags: model.Static, Signature: w.Code(n)}, n)
	case "trait_item":
		w.container(model.Declaration{Kind: model.Interface, Extends: traitNames(n.Field("bounds"))}, n)
	case "mod_item":
		w.container(moduleDeclaration(n), n)
	case "impl_item":
		w.impl(n)
	case "field_declaration":
		w.typed(model.Field, n)
	case "const_item":
		w.typed(model.Constant, n)
	case "static_item":
		w.typed(model.Variable, n)
	case "type_item", "associated_type":
		w.typed(model.Type, n)
	case "macro_definition":
		w.macroDefinition(n)
	default:
		return false
	}
	return true
}

func traitNames(bounds cst.Node) (names []string) {
	for bound := range bounds.Children() {
		if bound.Kind() != "lifetime" && bound.Kind() != "removed_trait_bound" {
			names = append(names, extract.TypeName(bound.Text()))
		}
	}
	return names
}

// declare adds the symbol of an item, whose attributes and comments are its earlier siblings.
func (w *walker) declare(s model.Declaration, name, n cst.Node) int {
	s.Name = cmp.Or(s.Name, name.Text())
	switch parent := w.Symbol(w.In); parent.Kind {
	case model.Impl:
		s.Container = parent.Name
		s.Flags |= extract.When(len(parent.Implements) > 0, model.Override|model.Exported)
	case model.Interface, model.Enum, model.EnumMember:
		s.Flags |= model.Exported
	}
	s.Flags |= extract.When(n.Child("visibility_modifier").Text() == "pub", model.Exported)
	first, doc := n, extract.Comment{}
	var lines []string
	for prev := n.Prev(); prev.Kind() == "attribute_item" || extract.IsComment(prev); prev = prev.Prev() {
		switch raw := strings.TrimRight(prev.Text(), "\r\n"); {
		case !extract.IsComment(prev):
			first = prev
			markRustAttribute(&s, prev.First())
		case strings.HasPrefix(raw, "///"):
			lines, doc.Start = append(lines, raw), prev.Start()
		}
	}
	slices.Reverse(lines)
	if doc.Text = extract.CleanComment(strings.Join(lines, "\n")); doc.Text == "" {
		doc = w.DocOf(first)
	}
	return w.Add(s, extract.Place{Name: name.Or(n).Start(), Start: first.Start(), End: n.End()}, doc)
}

func (w *walker) container(s model.Declaration, n cst.Node) {
	body := n.Field("body")
	isTuple := body.Kind() == "ordered_field_declaration_list"
	if isTuple {
		s.Signature = w.Header(n.Start(), n, cst.Node{})
	}
	s.Signature = cmp.Or(s.Signature, w.Header(n.Start(), n, body))
	id := w.declare(s, n.Field("name"), n)
	if module := w.Symbol(id); s.Kind == model.Module && module.Doc == "" {
		module.Doc = innerDoc(body)
	}
	defer w.Leave(w.Enter(id))
	w.generics(n)
	w.typ(n.Field("bounds"))
	w.value(n.Field("value"))
	if !isTuple {
		w.items(body)
		return
	}
	index := 0
	for field := range body.Children() {
		if field.FieldName() != "type" {
			continue
		}
		// The fields of a struct have numbers for names, as in "self.0".
		if value := w.typ(field); s.Kind == model.Struct {
			member := model.Declaration{Name: strconv.Itoa(index), Kind: model.Field, Flags: extract.When(field.Prev().Text() == "pub", model.Exported), Type: w.Code(field), Signature: w.Code(field)}
			w.Yield(w.Declare(member, field, field), value)
		}
		index++
	}
}

func (w *walker) impl(n cst.Node) {
	target, trait, body := n.Field("type"), n.Field("trait"), n.Field("body")
	name := target
	for name.Field("type").Or(name.Field("name")).Or(name.Field("trait")).Exists() {
		name = name.Field("type").Or(name.Field("name")).Or(name.Field("trait"))
	}
	s := model.Declaration{Name: w.OneLine(name.Text(), model.MaxExprBytes), Kind: model.Impl, Signature: w.Header(n.Start(), n, body)}
	if s.Container = s.Name; trait.Exists() && !n.Has("!") {
		s.Implements = []string{extract.TypeName(trait.Text())}
	}
	id := w.declare(s, name, n)
	defer w.Leave(w.Enter(id))
	w.generics(n)
	if parent := w.typ(trait); parent != parent.Named().Instance() && parent.Named().Known() {
		w.Symbol(id).GenericParents = []model.Expr{parent}
	}
	w.Yield(id, w.typ(target))
	w.items(body)
}

// typed declares an item that has a name, a type and perhaps a value.
func (w *walker) typed(kind model.Kind, n cst.Node) {
	value := n.Field("value")
	s := model.Declaration{Kind: kind, Type: w.Code(n.Field("type")), Signature: w.WithValue(w.Header(n.Start(), n, value), value.Text())}
	id := w.declare(s, n.Field("name"), n)
	defer w.Leave(w.Enter(id))
	w.generics(n)
	w.typ(n.Field("bounds"))
	w.Yield(id, w.typ(n.Field("type")))
	if value.Exists() && !n.Has("mutable_specifier") {
		w.SetValue(id, w.stringValue(value))
	}
	w.value(value)
}

func (w *walker) function(n cst.Node) {
	name, body, parent := n.Field("name"), n.Field("body"), w.Symbol(w.In).Kind
	s := model.Declaration{Kind: model.Function, Signature: w.Header(n.Start(), n, body), Type: w.Code(n.Field("return_type"))}
	hasSelf := false
	for param := range n.Field("parameters").Children() {
		if pattern := param.Field("pattern"); param.Kind() == "self_parameter" || pattern.Kind() == "self" {
			hasSelf = true
		} else if pattern.Exists() {
			s.Params = append(s.Params, model.Param{Name: w.Code(pattern), Type: w.Code(param.Field("type"))})
		}
	}
	if parent == model.Impl || parent == model.Interface {
		s.Kind, s.Flags = model.Method, extract.When(!hasSelf, model.Static)|extract.When(!body.Exists(), model.Abstract)
	}
	s.Flags |= extract.When(n.Child("function_modifiers").Has("async"), model.Async) | extract.When(name.Text() == "main" && w.In == model.None, model.Entry)
	id := w.declare(s, name, n)
	defer w.Leave(w.Enter(id))
	w.attributeRoutes(n)
	w.Local = true
	w.generics(n)
	w.Yield(id, w.typ(n.Field("return_type")))
	w.bindParams(n.Field("parameters"), model.Unknown)
	w.value(body)
}
