package syntax

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/syntax/cst"
)

// builder collects one file's facts. Each language walks its tree once,
// declaring symbols and noting uses as it meets them; visiting an expression
// returns its [Expr], so that nothing is walked twice.
type builder struct {
	scopes
	file   *File
	source string
	lines  cst.Lines
	routes routeTable
	// lastDoc is the comment before lastDocumented.
	lastDoc        comment
	lastDocumented cst.Node
}

func newBuilder(language Language, content []byte) *builder {
	source := string(content)
	return &builder{
		scopes: newScopes(),
		file:   &File{Language: language, Lines: countLines(content)},
		source: source,
		lines:  cst.LinesOf(source),
	}
}

func countLines(content []byte) int {
	lines := bytes.Count(content, []byte("\n"))
	if len(content) > 0 && content[len(content)-1] != '\n' {
		lines++
	}
	return lines
}

// parse returns the file's tree, or no node if there is none to be had.
func (b *builder) parse(ctx context.Context, grammar cst.Grammar) cst.Node {
	root, err := cst.Parse(ctx, grammar, b.source)
	b.file.HasErrors = err != nil || root.HasError()
	return root
}

func (b *builder) finish() *File {
	slices.SortFunc(b.file.Refs, func(x, y Ref) int {
		return cmp.Or(cmp.Compare(x.Line, y.Line), cmp.Compare(x.Column, y.Column))
	})
	b.file.Endpoints = b.routes.endpoints()
	return b.file
}

func (b *builder) line(offset int) int {
	line, _ := b.lines.Position(min(offset, max(len(b.source)-1, 0)))
	return line
}

// place is where a declaration is, in byte offsets.
type place struct{ name, start, end int }

// add appends a symbol to the one being walked and returns its index. A
// declaration whose name was lost to a syntax error is dropped, and what it
// holds goes to its parent.
func (b *builder) add(s Symbol, at place, doc comment) int {
	if s.Name == "" {
		return b.in
	}
	s.Parent = b.in
	s.Line, s.Column = b.lines.Position(at.name)
	s.StartLine = min(b.line(at.start), s.Line)
	s.EndLine = max(b.line(max(at.start, at.end-1)), s.Line)
	s.Doc, s.DocLine = doc.text, s.StartLine
	if doc.text != "" {
		s.DocLine = min(b.line(doc.start), s.StartLine)
	}
	if isDeprecation(s.Doc) {
		s.Flags |= Deprecated
	}
	if b.local {
		s.Flags = s.Flags&^Exported | Local
	}
	b.file.Symbols = append(b.file.Symbols, s)
	return len(b.file.Symbols) - 1
}

// declare adds the symbol that whole declares, named by name unless s has a name.
func (b *builder) declare(s Symbol, name, whole cst.Node) int {
	s.Name = cmp.Or(s.Name, name.Text())
	return b.add(s, place{name.Or(whole).Start(), whole.Start(), whole.End()}, b.docOf(whole))
}

// symbol returns a symbol to read or amend, until the next is added. For None
// it returns a blank one.
func (b *builder) symbol(id int) *Symbol {
	if id == None {
		return &Symbol{Parent: None}
	}
	return &b.file.Symbols[id]
}

// yield records what a symbol gives, unless that is already known.
func (b *builder) yield(id int, value Expr) {
	if s := b.symbol(id); s.Yields == "" && !value.isShape() {
		s.Yields = value.orEmpty()
	}
}

// usage is how a name is used at one place.
type usage struct {
	kind RefKind
	args uint8
}

func asValue() usage { return usage{kind: RefValue} }
func asType() usage  { return usage{kind: RefType} }

func called(kind RefKind, args int) usage { return usage{kind, uint8(min(args, math.MaxUint8))} }

// use notes a bare name, unless it is local or built in, and returns its value.
func (b *builder) use(name string, offset int, how usage) Expr {
	switch bound, ok := b.lookup(name); {
	case name == "":
		return Unknown
	case ok && !bound.declared:
		return bound.value
	case ok || !b.builtins[name]:
		b.ref("", name, offset, how)
	}
	return Expr(name)
}

// useMember notes receiver.name and returns its value.
func (b *builder) useMember(receiver Expr, name string, offset int, how usage) Expr {
	if name == "" {
		return Unknown
	}
	if receiver.isShape() {
		var found bool
		if receiver, found = b.shapeMember(receiver, name); found {
			return receiver
		}
	}
	b.ref(cmp.Or(receiver, Unknown), name, offset, how)
	return receiver.member(name)
}

// typeParamKey keeps a type parameter apart from a variable of the same name.
func typeParamKey(name string) string { return "<" + name }

// useType notes a type's name, which no variable hides.
func (b *builder) useType(name cst.Node, how usage) Expr {
	if param, ok := b.lookup(typeParamKey(name.Text())); ok {
		return param.value
	}
	if name.Text() == "" {
		return Unknown
	}
	if bound, _ := b.lookup(name.Text()); bound.declared || !b.builtins[name.Text()] {
		b.ref("", name.Text(), name.Start(), how)
	}
	return Expr(name.Text())
}

func (b *builder) bindNode(name cst.Node, value Expr) { b.bind(name.Text(), value) }

func (b *builder) useNode(name cst.Node, how usage) Expr {
	return b.use(name.Text(), name.Start(), how)
}

func (b *builder) useMemberNode(receiver Expr, name cst.Node, how usage) Expr {
	return b.useMember(receiver, name.Text(), name.Start(), how)
}

func (b *builder) ref(receiver Expr, name string, offset int, how usage) {
	if b.file.Refs == nil {
		const usualBytesPerRef = 36
		b.file.Refs = make([]Ref, 0, len(b.source)/usualBytesPerRef)
	}
	line, column := b.lines.Position(offset)
	b.file.Refs = append(b.file.Refs, Ref{
		Name: name, Receiver: receiver, Line: int32(line), Column: int32(column),
		In: int32(b.in), Kind: how.kind, Args: how.args,
	})
}

// addImport records an import, whose name hides a local or built-in one.
func (b *builder) addImport(imported Import, offset int) {
	imported.Line, imported.In = b.line(offset), b.in
	b.file.Imports = append(b.file.Imports, imported)
	b.expose(imported.Local)
}

func (b *builder) addExport(export Export, offset int) {
	export.Line, export.In = b.line(offset), b.in
	b.file.Exports = append(b.file.Exports, export)
}

// memberKey names a symbol among its siblings.
type memberKey struct {
	parent int
	name   string
}

// markImplementations flags the body that follows overload signatures, and
// takes the Overload mark from a signature that stands alone.
func (b *builder) markImplementations() {
	signatures, all := map[memberKey]int{}, map[memberKey]int{}
	for _, s := range b.file.Symbols {
		if key := (memberKey{s.Parent, s.Name}); s.Kind.IsCallable() {
			all[key]++
			if s.Flags.Has(Overload) {
				signatures[key]++
			}
		}
	}
	for i := range b.file.Symbols {
		switch s, key := &b.file.Symbols[i], (memberKey{b.file.Symbols[i].Parent, b.file.Symbols[i].Name}); {
		case !s.Kind.IsCallable():
		case all[key] == 1:
			s.Flags &^= Overload
		case signatures[key] > 0 && !s.Flags.Has(Overload):
			s.Flags |= Implementation
		}
	}
}

// when returns marks if they apply.
func when(applies bool, marks Flags) Flags {
	if applies {
		return marks
	}
	return 0
}

func count(list cst.Node) (n int) {
	for range list.Children() {
		n++
	}
	return n
}

// quietly returns what visit does, for syntax whose facts are already noted.
func (b *builder) quietly(visit func() Expr) Expr {
	refs, symbols := len(b.file.Refs), len(b.file.Symbols)
	value := visit()
	b.file.Refs, b.file.Symbols = b.file.Refs[:refs], b.file.Symbols[:symbols]
	return value
}
