package syntax

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/base/text"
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
	imported := Import{From: from, Name: All, Local: GoPackageName(from)}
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

// GoPackageName guesses a package's name from its path, as goimports does.
func GoPackageName(importPath string) string {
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
