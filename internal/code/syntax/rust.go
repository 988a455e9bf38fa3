package syntax

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/syntax/cst"
)

type rustWalker struct {
	*builder
	// reparse reads a macro's arguments as items.
	reparse    func(cst.Node) cst.Node
	macroDepth int
}

var rustBuiltins = sync.OnceValue(func() map[string]bool {
	return wordSet(`Some None Ok Err Option Vec String Box Send Sync Sized Fn FnMut FnOnce drop _
		bool char str u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64
		assert assert_eq assert_ne debug_assert debug_assert_eq format format_args matches panic print println eprintln
		unreachable unimplemented todo vec write writeln cfg`)
})

func extractRust(ctx context.Context, b *builder) {
	root := b.parse(ctx, cst.Rust)
	b.builtins, b.file.Doc = rustBuiltins(), innerDoc(root)
	w := &rustWalker{builder: b, reparse: func(n cst.Node) cst.Node { return n.Reparse(ctx) }}
	w.items(root)
}

// innerDoc returns the "//!" comments of a file or module.
func innerDoc(body cst.Node) string {
	var run []string
	for n := body.Head(); n.Exists(); n = n.Next() {
		if isComment(n) && strings.HasPrefix(n.Text(), "/*!") {
			return cleanComment(n.Text())
		} else if isComment(n) && strings.HasPrefix(n.Text(), "//!") {
			run = append(run, strings.TrimRight(n.Text(), "\r\n"))
		}
	}
	return cleanComment(strings.Join(run, "\n"))
}

func (w *rustWalker) items(list cst.Node) {
	for n := range list.Children() {
		if strings.HasSuffix(n.Kind(), "_item") && w.symbol(w.in).Kind != Impl && w.symbol(w.in).Kind != Interface {
			w.expose(n.Field("name").Text())
		}
	}
	w.children(list)
}

// item visits n if it is an item, and reports whether it is.
func (w *rustWalker) item(n cst.Node) bool {
	switch n.Kind() {
	case "attribute_item", "inner_attribute_item":
	case "use_declaration":
		w.useTree(n.Field("argument"), "", n.Child("visibility_modifier").Exists())
	case "extern_crate_declaration":
		name, alias := n.Field("name"), n.Field("alias")
		w.addImport(Import{From: name.Text(), Name: All, Local: alias.Or(name).Text(), Renamed: alias.Exists()}, n.Start())
	case "function_item", "function_signature_item":
		w.function(n)
	case "struct_item", "union_item":
		w.container(Symbol{Kind: Struct}, n)
	case "enum_item":
		w.container(Symbol{Kind: Enum}, n)
	case "enum_variant":
		w.container(Symbol{Kind: EnumMember, Flags: Static, Signature: w.code(n)}, n)
	case "trait_item":
		w.container(Symbol{Kind: Interface, Extends: traitNames(n.Field("bounds"))}, n)
	case "mod_item":
		w.container(Symbol{Kind: Module}, n)
	case "impl_item":
		w.impl(n)
	case "field_declaration":
		w.typed(Field, n)
	case "const_item":
		w.typed(Constant, n)
	case "static_item":
		w.typed(Variable, n)
	case "type_item", "associated_type":
		w.typed(Type, n)
	case "macro_definition":
		w.declare(Symbol{Kind: Macro, Signature: "macro_rules! " + n.Field("name").Text()}, n.Field("name"), n)
	default:
		return false
	}
	return true
}

func traitNames(bounds cst.Node) (names []string) {
	for bound := range bounds.Children() {
		if bound.Kind() != "lifetime" && bound.Kind() != "removed_trait_bound" {
			names = append(names, typeName(bound.Text()))
		}
	}
	return names
}

// declare adds the symbol of an item, whose attributes and comments are its earlier siblings.
func (w *rustWalker) declare(s Symbol, name, n cst.Node) int {
	s.Name = cmp.Or(s.Name, name.Text())
	switch parent := w.symbol(w.in); parent.Kind {
	case Impl:
		s.Container = parent.Name
		s.Flags |= when(len(parent.Implements) > 0, Override|Exported)
	case Interface, Enum, EnumMember:
		s.Flags |= Exported
	}
	s.Flags |= when(n.Child("visibility_modifier").Text() == "pub", Exported)
	first, doc := n, comment{}
	var lines []string
	for prev := n.Prev(); prev.Kind() == "attribute_item" || isComment(prev); prev = prev.Prev() {
		switch raw := strings.TrimRight(prev.Text(), "\r\n"); {
		case !isComment(prev):
			first = prev
			markRustAttribute(&s, prev.First())
		case strings.HasPrefix(raw, "///"):
			lines, doc.start = append(lines, raw), prev.Start()
		}
	}
	slices.Reverse(lines)
	if doc.text = cleanComment(strings.Join(lines, "\n")); doc.text == "" {
		doc = w.docOf(first)
	}
	return w.add(s, place{name.Or(n).Start(), first.Start(), n.End()}, doc)
}

func markRustAttribute(s *Symbol, attribute cst.Node) {
	switch name := LastName(typeName(attribute.First().Text())); name {
	case "test", "bench":
		s.Flags |= Test
	case "cfg":
		s.Flags |= when(attribute.Field("arguments").Text() == "(test)", Test)
	case "doc":
		s.Flags |= when(attribute.Field("arguments").Text() == "(hidden)", Hidden)
	case "deprecated":
		s.Flags |= Deprecated
	case "macro_export", "proc_macro", "proc_macro_derive", "proc_macro_attribute":
		s.Flags |= Exported
	case "no_mangle", "main":
		s.Flags |= Entry
	case "derive":
		for trait := range strings.SplitSeq(strings.Trim(attribute.Field("arguments").Text(), "()"), ",") {
			if trait = typeName(trait); trait != "" {
				s.Implements = append(s.Implements, trait)
			}
		}
	case "allow", "warn", "deny", "expect", "inline", "cold", "must_use", "cfg_attr", "repr", "non_exhaustive", "track_caller":
	default:
		s.Flags |= Decorated
	}
}

func (w *rustWalker) container(s Symbol, n cst.Node) {
	body := n.Field("body")
	isTuple := body.Kind() == "ordered_field_declaration_list"
	if isTuple {
		s.Signature = w.header(n.Start(), n, cst.Node{})
	}
	s.Signature = cmp.Or(s.Signature, w.header(n.Start(), n, body))
	id := w.declare(s, n.Field("name"), n)
	if module := w.symbol(id); s.Kind == Module && module.Doc == "" {
		module.Doc = innerDoc(body)
	}
	defer w.leave(w.enter(id))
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
		if value := w.typ(field); s.Kind == Struct {
			member := Symbol{Name: strconv.Itoa(index), Kind: Field, Flags: when(field.Prev().Text() == "pub", Exported), Type: w.code(field), Signature: w.code(field)}
			w.yield(w.builder.declare(member, field, field), value)
		}
		index++
	}
}

func (w *rustWalker) impl(n cst.Node) {
	target, trait, body := n.Field("type"), n.Field("trait"), n.Field("body")
	name := target
	for name.Field("type").Or(name.Field("name")).Or(name.Field("trait")).Exists() {
		name = name.Field("type").Or(name.Field("name")).Or(name.Field("trait"))
	}
	s := Symbol{Name: w.oneLine(name.Text(), maxExprBytes), Kind: Impl, Signature: w.header(n.Start(), n, body)}
	if s.Container = s.Name; trait.Exists() && !n.Has("!") {
		s.Implements = []string{typeName(trait.Text())}
	}
	id := w.declare(s, name, n)
	defer w.leave(w.enter(id))
	w.generics(n)
	w.typ(trait)
	w.yield(id, w.typ(target))
	w.items(body)
}

// typed declares an item that has a name, a type and perhaps a value.
func (w *rustWalker) typed(kind Kind, n cst.Node) {
	value := n.Field("value")
	s := Symbol{Kind: kind, Type: w.code(n.Field("type")), Signature: w.withValue(w.header(n.Start(), n, value), value.Text())}
	id := w.declare(s, n.Field("name"), n)
	defer w.leave(w.enter(id))
	w.generics(n)
	w.typ(n.Field("bounds"))
	w.yield(id, w.typ(n.Field("type")))
	w.value(value)
}

func (w *rustWalker) function(n cst.Node) {
	name, body, parent := n.Field("name"), n.Field("body"), w.symbol(w.in).Kind
	s := Symbol{Kind: Function, Signature: w.header(n.Start(), n, body), Type: w.code(n.Field("return_type"))}
	hasSelf := false
	for param := range n.Field("parameters").Children() {
		if pattern := param.Field("pattern"); param.Kind() == "self_parameter" || pattern.Kind() == "self" {
			hasSelf = true
		} else if pattern.Exists() {
			s.Params = append(s.Params, Param{Name: w.code(pattern), Type: w.code(param.Field("type"))})
		}
	}
	if parent == Impl || parent == Interface {
		s.Kind, s.Flags = Method, when(!hasSelf, Static)|when(!body.Exists(), Abstract)
	}
	s.Flags |= when(n.Child("function_modifiers").Has("async"), Async) | when(name.Text() == "main" && w.in == None, Entry)
	id := w.declare(s, name, n)
	defer w.leave(w.enter(id))
	w.local = true
	w.generics(n)
	w.yield(id, w.typ(n.Field("return_type")))
	w.bindParams(n.Field("parameters"), Unknown)
	w.value(body)
}

// useTree flattens one use declaration; prefix is the path of the braces around n.
func (w *rustWalker) useTree(n cst.Node, prefix string, public bool) {
	join := func(path string) string {
		return strings.Trim(prefix+"::"+w.oneLine(path, maxExprBytes), ":")
	}
	switch n.Kind() {
	case "scoped_use_list":
		if path := join(n.Field("path").Text()); len(path) < maxSignatureBytes {
			w.useTree(n.Field("list"), path, public)
		}
		return
	case "use_list":
		for part := range n.Children() {
			w.useTree(part, prefix, public)
		}
		return
	}
	path, alias := join(n.Text()), n.Field("alias")
	if alias.Exists() {
		path = join(n.Field("path").Text())
	}
	path = strings.TrimSuffix(path, "::self")
	imported := Import{From: path, Name: All, Local: path, Renamed: alias.Exists()}
	if last := strings.LastIndex(path, "::"); last >= 0 {
		imported.From, imported.Name, imported.Local = path[:last], path[last+2:], path[last+2:]
	}
	imported.Local = cmp.Or(alias.Text(), imported.Local)
	w.addImport(imported, n.Start())
	if public {
		w.addExport(Export{Name: imported.Local, Local: imported.Name, From: imported.From}, n.Start())
	}
}
