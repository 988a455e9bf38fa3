package syntax

import (
	"go/ast"
	"go/token"
	"strings"
)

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
		if name := GoTypeName(field.Type); len(names) == 0 && name != nil {
			names, s.Flags = []*ast.Ident{name}, marks|Embedded
			w.extend(s.Type)
		}
		if field.Tag != nil {
			tag = " " + w.written(field.Tag)
		}
		var value Expr
		doc := w.doc(field.Doc, field.Comment)
		for i, name := range names {
			if s.Signature = s.Type + tag; len(field.Names) > 0 {
				s.Signature = name.Name + " " + s.Signature
			}
			id := w.declare(s, name, field, doc)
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
			if GoTypeName(field.Type) != nil {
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

// GoTypeName returns the name in a type such as *pkg.T[K], or nil.
func GoTypeName(typ ast.Expr) *ast.Ident {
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
		if receiver := GoTypeName(decl.Recv.List[0].Type); receiver != nil {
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
