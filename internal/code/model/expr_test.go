package model

import (
	"reflect"
	"strings"
	"testing"
)

func TestNestedExpressionsSplitAsTheyWereBuilt(t *testing.T) {
	pair := Expr("Pair").Of("K{}", Either("A{}", Unknown, "A{}"))
	call := Either(pair, "b").Member("get").CallWith(pair, Expr("x").CallWith().As("key"), Spread).NthResult(1)
	want := []Step{
		{Op: OpUnion, Args: []Expr{"Pair{K{},<A{}|?>}", "b"}},
		{Name: "get"},
		{Op: OpCall, Result: 1, Args: []Expr{pair, "key=x(:)", Spread}},
	}
	if got := call.Steps(); !reflect.DeepEqual(got, want) {
		t.Errorf("%s has the steps %+v", call, got)
	}
	if name, value := want[2].Args[1].Argument(); name != "key" || value.Callee() != "x" {
		t.Errorf("the argument is %q, %q", name, value)
	}
	if pair.Named() != "Pair" || (pair+",error{}").Result(1) != "error{}" {
		t.Errorf("%s is cut inside its brackets", pair)
	}
	if Expr("f").Call().Steps()[1].Args != nil || Expr("f").CallWith().Steps()[1].Args == nil {
		t.Error("a call with no arguments is not told from one whose arguments were not recorded")
	}
}

func FuzzExpr(f *testing.F) {
	f.Add("<a{b,c}|d>.e(:f,g=h)[]*", "x")
	f.Add("a(1:{<", strings.Repeat("long", 100))
	f.Fuzz(func(t *testing.T, a, b string) {
		x, y := Expr(a[:min(len(a), MaxExprBytes)]), Expr(b[:min(len(b), MaxExprBytes)])
		for _, e := range []Expr{x.Of(y, y), x.CallWith(y.As("k"), y), Either(x, y), x.NthResult(2), x.Named(), x.Callee(), x.Result(1)} {
			if e.Steps(); len(e) > MaxExprBytes {
				t.Errorf("%q is too long", e)
			}
		}
	})
}
