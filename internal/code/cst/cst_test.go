package cst_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/code/cst"
)

// TestCopyMatchesTheBinding guards the C declarations in flatten.c against an upgrade.
func TestCopyMatchesTheBinding(t *testing.T) {
	const source = "// é\nexport class A<T> extends B {\n  m(a?: T) { return [a, /* c */ 1] }\n}\nlet = ;"
	got, err := cst.Parse(t.Context(), cst.TypeScript, source)
	if err != nil {
		t.Fatal(err)
	}
	want, err := sitter.ParseCtx(context.Background(), []byte(source), typescript.GetLanguage())
	if err != nil {
		t.Fatal(err)
	}
	compare(t, got, want)
}

func compare(t *testing.T, got cst.Node, want *sitter.Node) {
	if got.Kind() != want.Type() || got.Start() != int(want.StartByte()) || got.End() != int(want.EndByte()) ||
		got.Line() != int(want.StartPoint().Row)+1 || got.Column() != int(want.StartPoint().Column)+1 ||
		got.IsNamed() != want.IsNamed() || got.HasError() != want.HasError() {
		t.Fatalf("got %s at %d, want %s at %d", got, got.Start(), want, want.StartByte())
	}
	child, prev := got.Head(), cst.Node{}
	for i := range int(want.ChildCount()) {
		if child.Parent() != got || child.Prev() != prev {
			t.Fatalf("%s is linked wrongly", child)
		}
		compare(t, child, want.Child(i))
		child, prev = child.Next(), child
	}
	if child.Exists() {
		t.Fatalf("%s has an extra child %s", got, child)
	}
}

func TestNewerSyntaxParses(t *testing.T) {
	for source, grammar := range map[string]cst.Grammar{
		"export default function (a: { b: C; }): D;\nlet e;":                                               cst.TypeScript,
		"class A : B;\r\ninterface I;\npublic class C(int d) : B(d);\n#region R\nclass E {}\n#endregion\n": cst.CSharp,
		`export type * from "a";`:                                    cst.TypeScript,
		`interface A<in out T, out U> {}`:                            cst.TypeScript,
		`export { a } from "a" with { type: "json" };`:               cst.JavaScript,
		`import defer * as a from "a";`:                              cst.TSX,
		`type A = import("a").B<T>[];`:                               cst.TypeScript,
		`f<typeof import("a")>();`:                                   cst.TypeScript,
		`interface A { f(using: B): C }`:                             cst.TypeScript,
		"interface A {\n  <T>(a: T): B\n  // c\n  <T>(b: T): C\n}":   cst.TypeScript,
		"class A { int[] a = []; int[] b = [.. a, 1]; }":             cst.CSharp,
		"class A\n#if X\n : B\n#else\n : C\n#endif\n{ void F() {} }": cst.CSharp,
	} {
		root, err := cst.Parse(t.Context(), grammar, source)
		if err != nil || root.HasError() || root.Text() != source {
			t.Errorf("%s\ngave %s, %v", source, root, err)
		}
	}
}

func TestBounds(t *testing.T) {
	deep := strings.Repeat("[", 2*limit.SyntaxDepth) + strings.Repeat("]", 2*limit.SyntaxDepth)
	if root, err := cst.Parse(t.Context(), cst.JavaScript, deep); err != nil || !root.HasError() {
		t.Errorf("a tree that was cut short passes for a whole one: %v", err)
	}
	if _, err := cst.Parse(t.Context(), cst.JavaScript, strings.Repeat(" ", limit.ParsedFileBytes+1)); !errors.Is(err, cst.ErrTooCostly) {
		t.Errorf("an oversized file gave %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if _, err := cst.Parse(ctx, cst.JavaScript, strings.Repeat("f();", limit.ParsedFileBytes/4)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a parse past its deadline gave %v", err)
	}
}
