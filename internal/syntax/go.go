package syntax

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/text"
)

// goWalker reads Go with go/parser, which is faster than tree-sitter and knows
// the newest syntax.
type goWalker struct {
	*builder
	// shift turns a token.Pos into an offset in the file.
	shift int
	// framework is the router that the file imports, if any.
	framework string
}

// goBuiltins leaves out min, max and clear, which many packages declare for themselves.
var goBuiltins = sync.OnceValue(func() map[string]bool {
	return wordSet(`_ any append bool byte cap close comparable complex complex64 complex128 copy delete error
		false float32 float64 imag int int8 int16 int32 int64 iota len make new nil panic print println real
		recover rune string true uint uint8 uint16 uint32 uint64 uintptr`)
})

func extractGo(ctx context.Context, b *builder) {
	b.builtins = goBuiltins()
	w := &goWalker{builder: b}
	file, err := w.parse("", 0, len(b.source))
	b.file.Package, b.file.Doc = file.Name.Name, w.doc(file.Doc).text
	if err == nil {
		w.declarations(file)
		return
	}
	// One unclosed brace would swallow the rest, so each declaration is read alone.
	b.file.HasErrors = true
	for start, end := range goChunks(b.source) {
		if ctx.Err() != nil {
			return
		}
		prefix := "package p\n"
		if start == 0 && b.file.Package != "" {
			prefix = ""
		}
		file, _ = w.parse(prefix, start, end)
		w.declarations(file)
	}
}

func (w *goWalker) parse(prefix string, start, end int) (*ast.File, error) {
	files := token.NewFileSet()
	w.shift = start - len(prefix) - files.Base()
	// Without AllErrors the parser gives up after ten, which bounds the cost of garbage.
	return parser.ParseFile(files, "", prefix+w.source[start:end], parser.ParseComments|parser.SkipObjectResolution)
}

// goChunks yields the span of each top-level declaration, with its comment.
func goChunks(source string) func(yield func(start, end int) bool) {
	return func(yield func(start, end int) bool) {
		start, offset, afterCode := 0, 0, 0
		for line := range strings.Lines(source) {
			if hasAnyPrefix(line, "func ", "type ", "var ", "const ") && afterCode > start {
				if !yield(start, afterCode) {
					return
				}
				start = afterCode
			}
			offset += len(line)
			if !strings.HasPrefix(line, "//") {
				afterCode = offset
			}
		}
		yield(start, len(source))
	}
}

func (w *goWalker) offset(pos token.Pos) int { return min(max(int(pos)+w.shift, 0), len(w.source)) }

func (w *goWalker) between(start, end token.Pos) string {
	return w.source[w.offset(start):max(w.offset(start), w.offset(end))]
}

func (w *goWalker) written(n ast.Node) string {
	if n == nil {
		return ""
	}
	return w.oneLine(w.between(n.Pos(), n.End()), maxSignatureBytes)
}

// doc returns the first of the comments that says anything.
func (w *goWalker) doc(groups ...*ast.CommentGroup) comment {
	for _, group := range groups {
		if doc := strings.TrimSpace(group.Text()); doc != "" {
			return comment{text.Clip(doc, maxDocBytes), w.offset(group.Pos())}
		}
	}
	return comment{}
}

func (w *goWalker) declare(s Symbol, name *ast.Ident, whole ast.Node, doc comment) int {
	s.Name = name.Name
	s.Flags |= when(name.IsExported(), Exported)
	return w.add(s, place{w.offset(name.Pos()), w.offset(whole.Pos()), w.offset(whole.End())}, doc)
}

func (w *goWalker) declarations(file *ast.File) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			w.function(decl)
		case *ast.GenDecl:
			w.group(decl)
		}
	}
}

func (w *goWalker) group(decl *ast.GenDecl) {
	var repeated *ast.ValueSpec // a constant without a value repeats the one before
	shared := w.doc(decl.Doc)
	for i, spec := range decl.Specs {
		var whole ast.Node = decl
		if decl.Lparen.IsValid() {
			whole = spec
		}
		// A group's comment describes each member, but stands above the first alone.
		docOf := func(own ...*ast.CommentGroup) comment {
			if doc := w.doc(own...); doc.text != "" && (whole == spec || shared.text == "") {
				return doc
			}
			if i > 0 {
				return comment{text.Clip(shared.text, maxSignatureBytes), len(w.source)}
			}
			return shared
		}
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			w.importSpec(spec)
		case *ast.TypeSpec:
			w.typeSpec(spec, whole, docOf(spec.Doc, spec.Comment))
		case *ast.ValueSpec:
			if len(spec.Values) > 0 || decl.Tok == token.VAR || repeated == nil {
				repeated = spec
			}
			w.valueSpec(decl.Tok, spec, w.written(repeated.Type), whole, docOf(spec.Doc, spec.Comment))
		}
	}
}

func (w *goWalker) importSpec(spec *ast.ImportSpec) {
	from, _ := unquote(spec.Path.Value)
	imported := Import{From: from, Name: All, Local: goPackageName(from)}
	if spec.Name != nil {
		imported.Local, imported.Renamed = spec.Name.Name, true
	}
	switch imported.Local {
	case "_":
		imported.Name, imported.Local = "", ""
	case ".":
		imported.Local = All
	}
	w.addImport(imported, w.offset(spec.Pos()))
	w.noteFramework(from)
}

// goPackageName guesses a package's name from its path, as goimports does.
func goPackageName(importPath string) string {
	name := path.Base(importPath)
	if len(name) > 1 && name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "" && name != importPath {
		name = path.Base(path.Dir(importPath))
	}
	name = strings.TrimPrefix(name, "go-")
	if end := strings.IndexAny(name, ".-"); end > 0 {
		return name[:end]
	}
	return name
}

func (w *goWalker) valueSpec(keyword token.Token, spec *ast.ValueSpec, typ string, whole ast.Node, doc comment) {
	kind := Variable
	if keyword == token.CONST {
		kind = Constant
	}
	var declared, value Expr
	for i, name := range spec.Names {
		s := Symbol{Kind: kind, Type: typ, Signature: strings.TrimSpace(keyword.String() + " " + name.Name + " " + typ)}
		if i < len(spec.Values) {
			s.Signature = w.withValue(s.Signature, w.between(spec.Values[i].Pos(), spec.Values[i].End()))
		}
		id := None
		if name.Name != "_" {
			id = w.declare(s, name, whole, doc)
			w.expose(name.Name)
		}
		outer := w.enter(id)
		if i == 0 {
			declared = w.typ(spec.Type)
		}
		if spec.Type == nil && typ != "" {
			declared = Expr(typeName(typ)).instance()
		}
		w.yield(id, declared)
		if i < len(spec.Values) {
			value = w.value(spec.Values[i])
			w.yield(id, value)
		} else {
			w.yield(id, value.nthResult(i))
		}
		w.leave(outer)
	}
}

func (w *goWalker) typeSpec(spec *ast.TypeSpec, whole ast.Node, doc comment) {
	s := Symbol{Kind: Type}
	end := spec.End()
	switch typ := spec.Type.(type) {
	case *ast.StructType:
		s.Kind, end = Struct, typ.Pos()+token.Pos(len("struct"))
	case *ast.InterfaceType:
		s.Kind, end = Interface, typ.Pos()+token.Pos(len("interface"))
	default:
		s.Type = w.written(typ)
	}
	s.Signature = "type " + w.oneLine(w.between(spec.Pos(), end), maxSignatureBytes)
	id := w.declare(s, spec.Name, whole, doc)
	w.expose(spec.Name.Name)
	defer w.leave(w.enter(id))
	w.typeParams(spec.TypeParams)
	switch typ := spec.Type.(type) {
	case *ast.StructType:
		w.fields(typ.Fields, 0)
	case *ast.InterfaceType:
		w.interfaceMembers(typ)
	default:
		w.yield(id, w.typ(typ))
	}
}

func (w *goWalker) fields(list *ast.FieldList, marks Flags) {
	for _, field := range list.List {
		s := Symbol{Kind: Field, Flags: marks, Type: w.written(field.Type)}
		names, tag := field.Names, ""
		if name := goTypeIdent(field.Type); len(names) == 0 && name != nil {
			names, s.Flags = []*ast.Ident{name}, marks|Embedded
			w.extend(s.Type)
		}
		if field.Tag != nil {
			tag = " " + w.written(field.Tag)
		}
		var value Expr
		for i, name := range names {
			if s.Signature = s.Type + tag; len(field.Names) > 0 {
				s.Signature = name.Name + " " + s.Signature
			}
			id := w.declare(s, name, field, w.doc(field.Doc, field.Comment))
			if i == 0 {
				outer := w.enter(id)
				value = w.typ(field.Type)
				w.leave(outer)
			}
			w.yield(id, value)
		}
	}
}

func (w *goWalker) extend(parent string) {
	s := w.symbol(w.in)
	s.Extends = append(s.Extends, typeName(parent))
}

func (w *goWalker) interfaceMembers(typ *ast.InterfaceType) {
	for _, field := range typ.Methods.List {
		signature, isMethod := field.Type.(*ast.FuncType)
		if !isMethod || len(field.Names) == 0 {
			if goTypeIdent(field.Type) != nil {
				w.extend(w.written(field.Type))
			}
			w.typ(field.Type)
			continue
		}
		s := Symbol{Kind: Method, Flags: Abstract, Signature: w.written(field)}
		w.describe(&s, signature)
		id := w.declare(s, field.Names[0], field, w.doc(field.Doc, field.Comment))
		outer := w.enter(id)
		w.yield(id, w.signature(signature))
		w.leave(outer)
	}
}

// goTypeIdent returns the name in a type such as *pkg.T[K], or nil.
func goTypeIdent(typ ast.Expr) *ast.Ident {
	for {
		switch t := typ.(type) {
		case *ast.Ident:
			return t
		case *ast.SelectorExpr:
			return t.Sel
		case *ast.StarExpr:
			typ = t.X
		case *ast.ParenExpr:
			typ = t.X
		case *ast.IndexExpr:
			typ = t.X
		case *ast.IndexListExpr:
			typ = t.X
		default:
			return nil
		}
	}
}

func (w *goWalker) function(decl *ast.FuncDecl) {
	name := decl.Name.Name
	s := Symbol{Kind: Function, Signature: w.oneLine(w.between(decl.Pos(), decl.Type.End()), maxSignatureBytes)}
	w.describe(&s, decl.Type)
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		s.Kind = Method
		if receiver := goTypeIdent(decl.Recv.List[0].Type); receiver != nil {
			s.Container = receiver.Name
		}
	} else {
		s.Flags = when(name == "init" || name == "main" && w.file.Package == "main", Entry) | when(isGoTest(name, s.Params), Test)
		w.expose(name)
	}
	id := w.declare(s, decl.Name, decl, w.doc(decl.Doc))
	defer w.leave(w.enter(id))
	w.local = true
	if s.Kind == Method {
		w.receiver(decl.Recv)
	}
	w.yield(id, w.signature(decl.Type))
	if decl.Body != nil {
		w.statements(decl.Body.List)
	}
}

func isGoTest(name string, params []Param) bool {
	if len(params) == 0 {
		return strings.HasPrefix(name, "Example")
	}
	return len(params) == 1 && strings.HasPrefix(params[0].Type, "*testing.") && hasAnyPrefix(name, "Test", "Benchmark", "Fuzz")
}

// describe fills in a function's parameters and results.
func (w *goWalker) describe(s *Symbol, typ *ast.FuncType) {
	if typ.Results != nil {
		s.Type = w.written(typ.Results)
	}
	if typ.Params == nil {
		return
	}
	for _, field := range typ.Params.List {
		var param Param
		param.Type, param.Rest = strings.CutPrefix(w.written(field.Type), "...")
		if len(field.Names) == 0 {
			s.Params = append(s.Params, param)
		}
		for _, name := range field.Names {
			param.Name = name.Name
			s.Params = append(s.Params, param)
		}
	}
}
