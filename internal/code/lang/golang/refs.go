package golang

import (
	"go/ast"
	"go/token"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/golang/gotypes"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// receiver binds a method's receiver and the type parameters that it names.
func (w *walker) receiver(list *ast.FieldList) {
	typ := ast.Unparen(list.List[0].Type)
	if pointer, ok := typ.(*ast.StarExpr); ok {
		typ = pointer.X
	}
	var params []ast.Expr
	switch generic := typ.(type) {
	case *ast.IndexExpr:
		params = []ast.Expr{generic.Index}
	case *ast.IndexListExpr:
		params = generic.Indices
	}
	for _, param := range params {
		if name, ok := param.(*ast.Ident); ok {
			w.Bind(name.Name, model.Unknown)
		}
	}
	w.bindFields(list, w.fieldTypes(list))
}

// typeParams binds each type parameter to its constraint, whose methods it has.
func (w *walker) typeParams(list *ast.FieldList) {
	if list == nil {
		return
	}
	w.bindFields(list, make([]model.Expr, len(list.List)))
	for i, constraint := range w.fieldTypes(list) {
		for _, name := range list.List[i].Names {
			if !w.Builtins[string(constraint.Named())] {
				w.Assign(name.Name, constraint.Named())
			}
		}
	}
}

func (w *walker) fieldTypes(list *ast.FieldList) []model.Expr {
	if list == nil {
		return nil
	}
	types := make([]model.Expr, len(list.List))
	for i, field := range list.List {
		types[i] = w.typ(field.Type)
	}
	return types
}

func (w *walker) bindFields(list *ast.FieldList, types []model.Expr) {
	for i, typ := range types {
		for _, name := range list.List[i].Names {
			w.Bind(name.Name, typ)
		}
	}
}

// signature binds a function's parameters and returns its results.
func (w *walker) signature(typ *ast.FuncType) model.Expr {
	w.typeParams(typ.TypeParams)
	// A parameter may share its type's name, so every type is read before any is bound.
	params, results := w.fieldTypes(typ.Params), w.fieldTypes(typ.Results)
	w.bindFields(typ.Params, params)
	w.bindFields(typ.Results, results)
	var each []string
	for i, result := range results {
		for range max(len(typ.Results.List[i].Names), 1) {
			each = append(each, string(result))
		}
	}
	return model.Expr(strings.Join(each, ","))
}

// typ visits a type and returns a value of it.
func (w *walker) typ(node ast.Expr) model.Expr {
	switch t := node.(type) {
	case nil:
	case *ast.Ident, *ast.SelectorExpr:
		return w.expr(t, extract.AsType()).Instance()
	case *ast.StarExpr:
		return w.typ(t.X)
	case *ast.ParenExpr:
		return w.typ(t.X)
	case *ast.IndexExpr:
		w.typ(t.Index)
		return w.typ(t.X)
	case *ast.IndexListExpr:
		for _, argument := range t.Indices {
			w.typ(argument)
		}
		return w.typ(t.X)
	case *ast.ArrayType:
		w.value(t.Len)
		return w.typ(t.Elt).Collection()
	case *ast.Ellipsis:
		return w.typ(t.Elt).Collection()
	case *ast.ChanType:
		return w.typ(t.Value).Collection()
	case *ast.MapType:
		w.typ(t.Key)
		return w.typ(t.Value).Collection()
	case *ast.FuncType:
		w.fieldTypes(t.Params)
		w.fieldTypes(t.Results)
	case *ast.InterfaceType:
		w.fieldTypes(t.Methods)
	case *ast.StructType:
		return w.anonymousStruct(t)
	case *ast.BinaryExpr:
		w.typ(t.X)
		w.typ(t.Y)
	case *ast.UnaryExpr:
		w.typ(t.X)
	default:
		w.value(t)
	}
	return model.Unknown
}

func (w *walker) anonymousStruct(typ *ast.StructType) model.Expr {
	if !w.Local && w.In != model.None {
		w.fields(typ.Fields, model.Option)
		return model.Unknown
	}
	s := extract.Shape{Fields: map[string]model.Expr{}}
	for i, value := range w.fieldTypes(typ.Fields) {
		field := typ.Fields.List[i]
		for _, name := range field.Names {
			s.Fields[name.Name] = value
		}
		if name := gotypes.TypeName(field.Type); name != nil && len(field.Names) == 0 {
			s.Fields[name.Name], s.Embedded = value, s.Embedded.Or(value)
		}
	}
	return w.AddShape(s).Instance()
}

func (w *walker) value(node ast.Expr) model.Expr { return w.expr(node, extract.AsValue()) }

func (w *walker) values(nodes ...ast.Expr) {
	for _, node := range nodes {
		w.value(node)
	}
}

// expr visits an expression and returns its value; how applies to its last name.
func (w *walker) expr(node ast.Expr, how extract.Usage) model.Expr {
	switch e := node.(type) {
	case *ast.Ident:
		return w.Use(e.Name, w.offset(e.Pos()), how)
	case *ast.SelectorExpr:
		receiver := w.value(e.X)
		if e.Sel.Name == "_" { // the parser's stand-in for a missing name
			return model.Unknown
		}
		return w.UseMember(receiver, e.Sel.Name, w.offset(e.Sel.Pos()), how)
	case *ast.CallExpr:
		return w.call(e)
	case *ast.CompositeLit:
		return w.literal(e, model.Unknown)
	case *ast.FuncLit:
		w.closure(e, func() {})
	case *ast.ParenExpr:
		return w.expr(e.X, how)
	case *ast.StarExpr:
		return w.expr(e.X, how)
	case *ast.UnaryExpr:
		if e.Op == token.ARROW {
			return w.value(e.X).Element()
		}
		return w.value(e.X)
	case *ast.BinaryExpr:
		left := w.value(e.X)
		if w.value(e.Y); e.Op.Precedence() > token.EQL.Precedence() {
			return left
		}
	case *ast.IndexExpr:
		w.value(e.Index)
		if how.Kind == model.RefCall { // most likely f[T](x)
			return w.expr(e.X, how)
		}
		return w.value(e.X).Element()
	case *ast.IndexListExpr:
		w.values(e.Indices...)
		return w.expr(e.X, how)
	case *ast.SliceExpr:
		w.values(e.Low, e.High, e.Max)
		return w.value(e.X)
	case *ast.TypeAssertExpr:
		w.value(e.X)
		return w.typ(e.Type)
	case *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.StructType, *ast.InterfaceType:
		w.typ(e)
	}
	return model.Unknown
}

// closure visits a function literal, calling bound once its parameters are.
func (w *walker) closure(literal *ast.FuncLit, bound func()) {
	defer w.Leave(w.Block())
	w.Local = true
	w.signature(literal.Type)
	bound()
	w.statements(literal.Body.List)
}

func (w *walker) call(call *ast.CallExpr) model.Expr {
	if name, ok := call.Fun.(*ast.Ident); ok && len(call.Args) > 0 && w.Index(name.Name) < 0 {
		switch name.Name {
		case "new", "make":
			w.values(call.Args[1:]...)
			return w.typ(call.Args[0])
		case "append":
			w.values(call.Args[1:]...)
			return w.value(call.Args[0])
		}
	}
	callee := w.expr(call.Fun, extract.Called(model.RefCall, len(call.Args)))
	if w.File.Framework == "" || !w.routeCall(call) {
		w.values(call.Args...)
	}
	return callee.Call()
}

// literal visits a composite literal; implied is its type if it leaves that out.
func (w *walker) literal(literal *ast.CompositeLit, implied model.Expr) model.Expr {
	value, keyed := implied, implied.IsCollection()
	switch literal.Type.(type) {
	case nil:
	case *ast.Ident, *ast.SelectorExpr:
		value = w.expr(literal.Type, extract.Called(model.RefNew, 0)).Instance()
	case *ast.MapType, *ast.ArrayType:
		value, keyed = w.typ(literal.Type), true
	default:
		value = w.typ(literal.Type)
	}
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			if field, ok := pair.Key.(*ast.Ident); ok && !keyed {
				w.UseMember(value, field.Name, w.offset(field.Pos()), extract.AsValue())
			} else {
				w.value(pair.Key)
			}
			element = pair.Value
		}
		if nested, ok := element.(*ast.CompositeLit); ok && nested.Type == nil {
			w.literal(nested, value.Element())
		} else {
			w.value(element)
		}
	}
	return value
}
