package golang

import (
	"go/ast"
	"go/token"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

func (w *walker) statements(list []ast.Stmt) {
	for _, statement := range list {
		w.statement(statement)
	}
}

func (w *walker) statement(node ast.Stmt) {
	switch s := node.(type) {
	case nil:
	case *ast.ExprStmt:
		w.value(s.X)
	case *ast.AssignStmt:
		w.assignment(s)
	case *ast.ReturnStmt:
		w.values(s.Results...)
	case *ast.IncDecStmt:
		w.value(s.X)
	case *ast.SendStmt:
		w.values(s.Chan, s.Value)
	case *ast.GoStmt:
		w.value(s.Call)
	case *ast.DeferStmt:
		w.value(s.Call)
	case *ast.LabeledStmt:
		w.statement(s.Stmt)
	case *ast.DeclStmt:
		if decl, ok := s.Decl.(*ast.GenDecl); ok {
			w.localDeclaration(decl)
		}
	default:
		w.compound(node)
	}
}

// compound visits a statement that has a scope of its own.
func (w *walker) compound(node ast.Stmt) {
	defer w.Leave(w.Block())
	switch s := node.(type) {
	case *ast.BlockStmt:
		w.statements(s.List)
	case *ast.IfStmt:
		w.statement(s.Init)
		w.value(s.Cond)
		w.statement(s.Body)
		w.statement(s.Else)
	case *ast.ForStmt:
		w.statement(s.Init)
		w.value(s.Cond)
		w.statement(s.Post)
		w.statement(s.Body)
	case *ast.RangeStmt:
		element := w.value(s.X).Element()
		w.store(s.Key, s.Tok, model.Unknown)
		w.store(s.Value, s.Tok, element)
		w.statement(s.Body)
	case *ast.SwitchStmt:
		w.statement(s.Init)
		w.value(s.Tag)
		w.statement(s.Body)
	case *ast.TypeSwitchStmt:
		w.typeSwitch(s)
	case *ast.CaseClause:
		w.values(s.List...)
		w.statements(s.Body)
	case *ast.SelectStmt:
		w.statement(s.Body)
	case *ast.CommClause:
		w.statement(s.Comm)
		w.statements(s.Body)
	}
}

func (w *walker) assignment(s *ast.AssignStmt) {
	values := w.spread(s.Rhs, len(s.Lhs))
	for i, target := range s.Lhs {
		if w.File.Framework != "" && len(s.Rhs) == len(s.Lhs) {
			// The group is found first: its parent may have the same name.
			group := w.routerGroup(s.Rhs[i])
			var text model.String
			if s.Tok == token.DEFINE {
				text = w.stringValue(s.Rhs[i])
			}
			w.store(target, s.Tok, values[i])
			w.nameGroup(target, group)
			w.SetLocal(w.between(target.Pos(), target.End()), text)
			continue
		}
		w.store(target, s.Tok, values[i])
		w.SetLocal(w.between(target.Pos(), target.End()), nil)
	}
}

// spread visits the right side of an assignment and returns one value for each of n names.
func (w *walker) spread(right []ast.Expr, n int) []model.Expr {
	values := make([]model.Expr, max(n, len(right)))
	for i, node := range right {
		values[i] = w.value(node)
	}
	if len(right) == 1 {
		for i := range values {
			values[i] = values[0].NthResult(i)
		}
	}
	return values
}

// store declares or assigns to target. A variable keeps the type it was declared with.
func (w *walker) store(target ast.Expr, operator token.Token, value model.Expr) {
	name, isName := target.(*ast.Ident)
	if !isName || operator != token.DEFINE {
		w.value(target)
	} else if !w.BoundHere(name.Name) {
		w.Bind(name.Name, value)
	}
}

func (w *walker) localDeclaration(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			w.Bind(spec.Name.Name, model.Unknown)
			w.typeParams(spec.TypeParams)
			w.Assign(spec.Name.Name, w.typ(spec.Type).Named())
		case *ast.ValueSpec:
			declared, values := w.typ(spec.Type), w.spread(spec.Values, len(spec.Names))
			for i, name := range spec.Names {
				w.Bind(name.Name, declared.Or(values[i]))
				if decl.Tok == token.CONST && i < len(spec.Values) {
					w.SetLocal(name.Name, w.stringValue(spec.Values[i]))
				}
			}
		}
	}
}

// typeSwitch gives the switched variable the type of each case that names one.
func (w *walker) typeSwitch(s *ast.TypeSwitchStmt) {
	w.statement(s.Init)
	var variable ast.Expr
	subject := model.Unknown
	if assign, ok := s.Assign.(*ast.AssignStmt); ok && len(assign.Lhs) == 1 && len(assign.Rhs) == 1 {
		if assertion, ok := assign.Rhs[0].(*ast.TypeAssertExpr); ok {
			variable, subject = assign.Lhs[0], w.value(assertion.X)
		}
	} else {
		w.statement(s.Assign)
	}
	for _, node := range s.Body.List {
		clause, ok := node.(*ast.CaseClause)
		if !ok {
			continue
		}
		value := subject
		for _, typ := range clause.List {
			if narrowed := w.typ(typ); len(clause.List) == 1 {
				value = narrowed
			}
		}
		outer := w.Block()
		w.store(variable, token.DEFINE, value)
		w.statements(clause.Body)
		w.Leave(outer)
	}
}
