package lang

import "testing"

func TestCurrentSyntaxParses(t *testing.T) {
	for _, test := range []struct{ path, source string }{
		{".cs", "class A : B;\r\ninterface I;\npublic class C(int d) : B(d);\n#region R\nclass E {}\n#endregion\n"},
		{".cs", "class A { int[] a = []; int[] b = [.. a, 1]; }"},
		{".cs", "class A\n#if X\n : B\n#else\n : C\n#endif\n{ void F() {} }"},
		{".cs", "class A { void F(params List<int> a) {} }"},
		{".js", `export { a } from "a" with { type: "json" };`},
		{".tsx", `import defer * as a from "a";`},
		{".ts", "export default function (a: { b: C; }): D;\nlet e;"},
		{".ts", `export type * from "a";`},
		{".ts", `interface A<in out T, out U> {}`},
		{".ts", `type A = import("a").B<T>[];`},
		{".ts", `f<typeof import("a")>();`},
		{".ts", `interface A { f(using: B): C }`},
		{".ts", "interface A {\n  <T>(a: T): B\n  // c\n  <T>(b: T): C\n}"},
	} {
		if Parse(t.Context(), test.path, []byte(test.source)).HasErrors {
			t.Errorf("%s does not parse:\n%s", test.path, test.source)
		}
	}
}
