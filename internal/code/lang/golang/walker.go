package golang

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/lang/golang/gotypes"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// walker reads Go with go/parser, which is faster than tree-sitter and knows
// the newest syntax.
type walker struct {
	*extract.Builder
	// shift turns a token.Pos into an offset in the file.
	shift int
}

// goBuiltins leaves out min, max and clear, which many packages declare for themselves.
var goBuiltins = sync.OnceValue(func() map[string]bool {
	return extract.WordSet(`_ any append bool byte cap close comparable complex complex64 complex128 copy delete error
		false float32 float64 imag int int8 int16 int32 int64 iota len make new nil panic print println real
		recover rune string true uint uint8 uint16 uint32 uint64 uintptr`)
})

func walk(ctx context.Context, b *extract.Builder) {
	b.Builtins = goBuiltins()
	w := &walker{Builder: b}
	file, err := w.parse("", b.Text, 0)
	b.File.Package, b.File.Doc = file.Name.Name, w.doc(file.Doc).Text
	if err == nil {
		w.declarations(file)
		return
	}
	w.recover(ctx)
}

// parse reads text, which stands at offset start of the file, after a prefix.
func (w *walker) parse(prefix, text string, start int) (*ast.File, error) {
	files := token.NewFileSet()
	w.shift = start - len(prefix) - files.Base()
	// Without AllErrors the parser gives up after ten, which bounds the cost of garbage.
	return parser.ParseFile(files, "", prefix+text, parser.ParseComments|parser.SkipObjectResolution)
}

func (w *walker) offset(pos token.Pos) int { return min(max(int(pos)+w.shift, 0), len(w.Text)) }

func (w *walker) between(start, end token.Pos) string {
	return w.Text[w.offset(start):max(w.offset(start), w.offset(end))]
}

func (w *walker) written(n ast.Node) string {
	if n == nil {
		return ""
	}
	return w.OneLine(w.between(n.Pos(), n.End()), extract.MaxSignatureBytes)
}

// doc returns the first of the comments that says anything.
func (w *walker) doc(groups ...*ast.CommentGroup) extract.Comment {
	for _, group := range groups {
		if doc := strings.TrimSpace(group.Text()); doc != "" {
			return extract.Comment{Text: text.Clip(doc, extract.MaxDocBytes), Start: w.offset(group.Pos())}
		}
	}
	return extract.Comment{}
}

func (w *walker) declare(s model.Declaration, name *ast.Ident, whole ast.Node, doc extract.Comment) int {
	s.Name = name.Name
	s.Flags |= extract.When(name.IsExported(), model.Exported)
	return w.Add(s, extract.Place{Name: w.offset(name.Pos()), Start: w.offset(whole.Pos()), End: w.offset(whole.End())}, doc)
}

func (w *walker) declarations(file *ast.File) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			w.function(decl)
		case *ast.GenDecl:
			w.group(decl)
		}
	}
}

func (w *walker) group(decl *ast.GenDecl) {
	var repeated *ast.ValueSpec // a constant without a value repeats the one before
	shared := w.doc(decl.Doc)
	for i, spec := range decl.Specs {
		var whole ast.Node = decl
		if decl.Lparen.IsValid() {
			whole = spec
		}
		// A group's comment describes each member, but stands above the first alone.
		docOf := func(own ...*ast.CommentGroup) extract.Comment {
			if doc := w.doc(own...); doc.Text != "" && (whole == spec || shared.Text == "") {
				return doc
			}
			if i > 0 {
				return extract.Comment{Text: text.Clip(shared.Text, extract.MaxSignatureBytes), Start: len(w.Text)}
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

func (w *walker) importSpec(spec *ast.ImportSpec) {
	from, _ := extract.Unquote(spec.Path.Value)
	imported := model.Import{From: from, Name: model.All, Local: gotypes.PackageName(from)}
	if spec.Name != nil {
		imported.Local, imported.Renamed = spec.Name.Name, true
	}
	switch imported.Local {
	case "_":
		imported.Name, imported.Local = "", ""
	case ".":
		imported.Local = model.All
	}
	w.AddImport(imported, w.offset(spec.Pos()))
	w.noteFramework(from)
}
