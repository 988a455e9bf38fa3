package syntax

import (
	"go/ast"
	"go/token"
)

func (w *goWalker) statements(list []ast.Stmt) {
	for _, statement := range list {
		w.statement(statement)
	}
}

func (w *goWalker) statement(node ast.Stmt) {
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
func (w *goWalker) compound(node ast.Stmt) {
	defer w.leave(w.block())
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
		element := w.value(s.X).element()
		w.store(s.Key, s.Tok, Unknown)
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

func (w *goWalker) assignment(s *ast.AssignStmt) {
	values := w.spread(s.Rhs, len(s.Lhs))
	for i, target := range s.Lhs {
		if w.framework != "" && len(s.Rhs) == len(s.Lhs) {
			// The group is found first: its parent may have the same name.
			group := w.routerGroup(s.Rhs[i])
			w.store(target, s.Tok, values[i])
			w.nameGroup(target, group)
			continue
		}
		w.store(target, s.Tok, values[i])
	}
}

// spread visits the right side of an assignment and returns one value for each of n names.
func (w *goWalker) spread(right []ast.Expr, n int) []Expr {
	values := make([]Expr, max(n, len(right)))
	for i, node := range right {
		values[i] = w.value(node)
	}
	if len(right) == 1 {
		for i := range values {
			values[i] = values[0].nthResult(i)
		}
	}
	return values
}

// store declares or assigns to target. A variable keeps the type it was declared with.
func (w *goWalker) store(target ast.Expr, operator token.Token, value Expr) {
	name, isName := target.(*ast.Ident)
	if !isName || operator != token.DEFINE {
		w.value(target)
	} else if !w.boundHere(name.Name) {
		w.bind(name.Name, value)
	}
}

func (w *goWalker) localDeclaration(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			w.bind(spec.Name.Name, Unknown)
			w.typeParams(spec.TypeParams)
			w.assign(spec.Name.Name, w.typ(spec.Type).named())
		case *ast.ValueSpec:
			declared, values := w.typ(spec.Type), w.spread(spec.Values, len(spec.Names))
			for i, name := range spec.Names {
				w.bind(name.Name, declared.or(values[i]))
			}
		}
	}
}

// typeSwitch gives the switched variable the type of each case that names one.
func (w *goWalker) typeSwitch(s *ast.TypeSwitchStmt) {
	w.statement(s.Init)
	var variable ast.Expr
	subject := Unknown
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
		outer := w.block()
		w.store(variable, token.DEFINE, value)
		w.statements(clause.Body)
		w.leave(outer)
	}
}
