package golang

import (
	"go/ast"
	"go/token"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/golang/gotypes"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

func (w *walker) valueSpec(keyword token.Token, spec *ast.ValueSpec, typ string, whole ast.Node, doc extract.Comment) {
	kind := model.Variable
	if keyword == token.CONST {
		kind = model.Constant
	}
	var declared, value model.Expr
	for i, name := range spec.Names {
		s := model.Declaration{Kind: kind, Type: typ, Signature: strings.TrimSpace(keyword.String() + " " + name.Name + " " + typ)}
		if i < len(spec.Values) {
			s.Signature = w.WithValue(s.Signature, w.between(spec.Values[i].Pos(), spec.Values[i].End()))
		}
		id := model.None
		if name.Name != "_" {
			id = w.declare(s, name, whole, doc)
			w.Expose(name.Name)
		}
		if kind == model.Constant && i < len(spec.Values) {
			w.SetValue(id, w.stringValue(spec.Values[i]))
		}
		outer := w.Enter(id)
		if i == 0 {
			declared = w.typ(spec.Type)
		}
		if spec.Type == nil && typ != "" {
			declared = model.Expr(extract.TypeName(typ)).Instance()
		}
		w.Yield(id, declared)
		if i < len(spec.Values) {
			value = w.value(spec.Values[i])
			w.Yield(id, value)
		} else {
			w.Yield(id, value.NthResult(i))
		}
		w.Leave(outer)
	}
}

func (w *walker) typeSpec(spec *ast.TypeSpec, whole ast.Node, doc extract.Comment) {
	s := model.Declaration{Kind: model.Type}
	end := spec.End()
	switch typ := spec.Type.(type) {
	case *ast.StructType:
		s.Kind, end = model.Struct, typ.Pos()+token.Pos(len("struct"))
	case *ast.InterfaceType:
		s.Kind, end = model.Interface, typ.Pos()+token.Pos(len("interface"))
	default:
		s.Type = w.written(typ)
	}
	s.Signature = "type " + w.OneLine(w.between(spec.Pos(), end), extract.MaxSignatureBytes)
	id := w.declare(s, spec.Name, whole, doc)
	w.Expose(spec.Name.Name)
	defer w.Leave(w.Enter(id))
	w.typeParams(spec.TypeParams)
	switch typ := spec.Type.(type) {
	case *ast.StructType:
		w.fields(typ.Fields, 0)
	case *ast.InterfaceType:
		w.interfaceMembers(typ)
	default:
		w.Yield(id, w.typ(typ))
	}
}

func (w *walker) fields(list *ast.FieldList, marks model.Flags) {
	for _, field := range list.List {
		s := model.Declaration{Kind: model.Field, Flags: marks, Type: w.written(field.Type)}
		names, tag := field.Names, ""
		if name := gotypes.TypeName(field.Type); len(names) == 0 && name != nil {
			names, s.Flags = []*ast.Ident{name}, marks|model.Embedded
			w.extend(s.Type)
		}
		if field.Tag != nil {
			tag = " " + w.written(field.Tag)
		}
		var value model.Expr
		doc := w.doc(field.Doc, field.Comment)
		for i, name := range names {
			if s.Signature = s.Type + tag; len(field.Names) > 0 {
				s.Signature = name.Name + " " + s.Signature
			}
			id := w.declare(s, name, field, doc)
			if i == 0 {
				outer := w.Enter(id)
				value = w.typ(field.Type)
				w.Leave(outer)
			}
			w.Yield(id, value)
		}
	}
}

func (w *walker) extend(parent string) {
	s := w.Symbol(w.In)
	s.Extends = append(s.Extends, extract.TypeName(parent))
}

func (w *walker) interfaceMembers(typ *ast.InterfaceType) {
	for _, field := range typ.Methods.List {
		signature, isMethod := field.Type.(*ast.FuncType)
		if !isMethod || len(field.Names) == 0 {
			if gotypes.TypeName(field.Type) != nil {
				w.extend(w.written(field.Type))
			}
			w.typ(field.Type)
			continue
		}
		s := model.Declaration{Kind: model.Method, Flags: model.Abstract, Signature: w.written(field)}
		w.describe(&s, signature)
		id := w.declare(s, field.Names[0], field, w.doc(field.Doc, field.Comment))
		outer := w.Enter(id)
		w.Yield(id, w.signature(signature))
		w.Leave(outer)
	}
}

func (w *walker) function(decl *ast.FuncDecl) {
	name := decl.Name.Name
	s := model.Declaration{Kind: model.Function, Signature: w.OneLine(w.between(decl.Pos(), decl.Type.End()), extract.MaxSignatureBytes)}
	w.describe(&s, decl.Type)
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		s.Kind = model.Method
		if receiver := gotypes.TypeName(decl.Recv.List[0].Type); receiver != nil {
			s.Container = receiver.Name
		}
	} else {
		s.Flags = extract.When(name == "init" || name == "main" && w.File.Package == "main", model.Entry) | extract.When(isGoTest(name, s.Params), model.Test)
		w.Expose(name)
	}
	id := w.declare(s, decl.Name, decl, w.doc(decl.Doc))
	defer w.Leave(w.Enter(id))
	w.Local = true
	if s.Kind == model.Method {
		w.receiver(decl.Recv)
	}
	w.Yield(id, w.signature(decl.Type))
	if decl.Body != nil {
		w.statements(decl.Body.List)
	}
}

func isGoTest(name string, params []model.Param) bool {
	if len(params) == 0 {
		return strings.HasPrefix(name, "Example")
	}
	return len(params) == 1 && strings.HasPrefix(params[0].Type, "*testing.") && extract.HasAnyPrefix(name, "Test", "Benchmark", "Fuzz")
}

// describe fills in a function's parameters and results.
func (w *walker) describe(s *model.Declaration, typ *ast.FuncType) {
	if typ.Results != nil {
		s.Type = w.written(typ.Results)
	}
	if typ.Params == nil {
		return
	}
	for _, field := range typ.Params.List {
		var param model.Param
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
