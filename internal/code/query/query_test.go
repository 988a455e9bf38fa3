package query_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/codebase"
	"github.com/searchdocs/searchdocs/internal/code/graph"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/query"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func open(t testing.TB, spec codebase.Spec) *query.Engine {
	t.Helper()
	pool := codebase.NewPool(codebase.Config{CacheDir: t.TempDir()})
	source, err := pool.Open(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(source.Close(), pool.Close()); err != nil {
			t.Error(err)
		}
	})
	return source.Queries()
}

func engineOf(t testing.TB, files testkit.Files) *query.Engine {
	t.Helper()
	return open(t, codebase.Spec{Dir: testkit.Folder(t, files)})
}

func mustQuery(t testing.TB, engine *query.Engine, kind model.Query, target string) query.Response {
	t.Helper()
	response, err := engine.Query(t.Context(), query.Request{QueryType: kind, Target: target})
	if err != nil {
		t.Fatal(err)
	}
	return response
}

const shelf = `/** Holds books. */
export class Shelf { add(title: string, at?: number): void {} }
export class Crate { add(): void {} }
`

func TestResponseHasTheDocumentedShape(t *testing.T) {
	got, err := json.Marshal(mustQuery(t, engineOf(t, testkit.Files{"index.ts": shelf}), model.GetSignature, "Shelf.add"))
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"results":[{"name":"add","kind":"method","location":{"file":"index.ts","line":2,"column":22,"endLine":2},` +
		`"signature":"add(title: string, at?: number): void","doc":"","parameters":[{"name":"title","type":"string","optional":false,"rest":false},` +
		`{"name":"at","type":"number","optional":true,"rest":false}],"returnType":"void","properties":[],"container":"Shelf","tier":"builtin"}],` +
		`"truncated":false,"warnings":[]}`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestFailures(t *testing.T) {
	engine := engineOf(t, testkit.Files{"index.ts": shelf, "other.ts": "export {}"})
	for _, test := range []struct {
		request query.Request
		code    searchdocs.Code
		hint    string
	}{
		{query.Request{QueryType: "find_all"}, searchdocs.CodeInvalidInput, "find_functions"},
		{query.Request{QueryType: model.GetSignature}, searchdocs.CodeInvalidInput, "Type.member"},
		{query.Request{QueryType: model.ResolveType, Target: "Shlef"}, searchdocs.CodeTypeNotFound, "Shelf"},
		{query.Request{QueryType: model.GetSignature, Target: "Shelf.ad"}, searchdocs.CodeTypeNotFound, "Shelf.add"},
		{query.Request{QueryType: model.ResolveType, Target: "Shelf", File: "other.ts"}, searchdocs.CodeTypeNotFound, "index.ts:2#Shelf"},
		{query.Request{QueryType: model.GetSignature, Target: "add"}, searchdocs.CodeAmbiguous, "index.ts:2#Shelf.add"},
		{query.Request{QueryType: model.FindExports, File: "indx.ts"}, searchdocs.CodeFileNotFound, ""},
		{query.Request{QueryType: model.FindClasses, Target: "src/gone.ts"}, searchdocs.CodeFileNotFound, ""},
		{query.Request{QueryType: model.GetReferences, Target: strings.Repeat("a", 5000)}, searchdocs.CodeLimitExceeded, ""},
	} {
		_, err := engine.Query(t.Context(), test.request)
		if failure, ok := errors.AsType[*searchdocs.Error](err); !ok || failure.Code != test.code || !strings.Contains(failure.Hint, test.hint) {
			t.Errorf("%.60v: got %#v, want %s with %q in its hint", test.request, err, test.code, test.hint)
		}
	}
}

func TestEveryCandidatePicksItsDeclaration(t *testing.T) {
	engine := engineOf(t, testkit.Files{"index.ts": shelf, "a.go": "package a\nfunc add() {}", "b.py": "def add(): pass"})
	_, err := engine.Query(t.Context(), query.Request{QueryType: model.GetSignature, Target: "add", File: "index.ts"})
	candidates := searchdocs.AsError(err, searchdocs.TypeAST).Details.Candidates
	if len(candidates) != 2 {
		t.Fatalf("got %v, want two candidates", err)
	}
	for _, candidate := range candidates {
		if r := mustQuery(t, engine, model.GetSignature, candidate.Value).Results[0]; r.Location.String()+"#"+r.Qualified() != candidate.Value {
			t.Errorf("%s picked %v", candidate.Value, r)
		}
	}
}

func TestACapitalizedGetterIsNoClass(t *testing.T) {
	engine := engineOf(t, testkit.Files{"index.js": "module.exports = { get URL() { this.kept = 1; return this.kept } }"})
	if got := mustQuery(t, engine, model.FindClasses, "").Results; len(got) != 0 {
		t.Errorf("got %v", got)
	}
}

func TestADefaultFunctionNeedsNoNameOrBody(t *testing.T) {
	engine := engineOf(t, testkit.Files{"index.d.ts": "export default function (a: string): number;\nexport declare const b: 1;\n"})
	got := mustQuery(t, engine, model.GetSignature, "default").Results
	if len(got) != 1 || got[0].ReturnType != "number" || got[0].Location.EndLine != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestReferencesOfALocalVariableKeepToItsScope(t *testing.T) {
	engine := engineOf(t, testkit.Files{"a.ts": `export function sum(items: number[]) {
  let total = 0
  for (const item of items) total += item
  items.map((total) => total * 2)
  return { total }
}
`})
	var lines []int
	for _, result := range mustQuery(t, engine, model.GetReferences, "total").Results {
		lines = append(lines, result.Location.Line)
	}
	if !slices.Equal(lines, []int{3, 5}) {
		t.Errorf("total is used on lines %v, want 3 and 5", lines)
	}
}

func TestLimit(t *testing.T) {
	response, err := engineOf(t, testkit.Files{"index.ts": shelf}).Query(t.Context(), query.Request{QueryType: model.FindClasses, Limit: 1})
	if err != nil || len(response.Results) != 1 || !response.Truncated {
		t.Errorf("got %+v, %v", response, err)
	}
}

func TestWorkingFolderIsNeverStale(t *testing.T) {
	dir := testkit.Folder(t, testkit.Files{"a.ts": "export function f(one) {}", "a.go": "package a\nfunc G(one int) {}"})
	engine := open(t, codebase.Spec{Dir: dir, Working: true})
	for _, name := range []string{"one", "two", "six"} { // equal sizes, within one tick of a coarse clock
		testkit.Write(t, dir, testkit.Files{"a.ts": "export function f(" + name + ") {}", "a.go": "package a\nfunc G(" + name + " int) {}"})
		for _, target := range []string{"f", "G"} {
			if got := mustQuery(t, engine, model.GetSignature, target).Results[0].Parameters[0].Name; got != name {
				t.Errorf("%s takes %s, want %s", target, got, name)
			}
		}
	}
}

func TestExactTier(t *testing.T) {
	engine := engineOf(t, testkit.Files{"index.ts": shelf})
	for _, test := range []struct {
		handled  bool
		err      error
		tier     string
		warnings int
	}{{true, nil, "exact", 0}, {false, nil, "builtin", 0}, {true, errors.New("crashed"), "builtin", 1}} {
		response, err := engine.Query(t.Context(), query.Request{
			QueryType: model.ResolveType, Target: "Shelf",
			Exact: func(_ context.Context, _ *graph.Graph, _ model.Query, about model.Result) ([]model.Result, bool, error) {
				return []model.Result{about}, test.handled, test.err
			},
		})
		if err != nil || response.Results[0].Tier != test.tier || len(response.Warnings) != test.warnings {
			t.Errorf("%+v: got %+v, %v", test, response, err)
		}
	}
}

// countdown is a context that ends after so many looks at it.
type countdown struct {
	context.Context
	mu   sync.Mutex
	left int
}

func (c *countdown) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellationAtAnyPointLeavesNoDamage(t *testing.T) {
	dir := testkit.Folder(t, testkit.Files{
		"a.ts": "export class A { run() {} }", "b.ts": "import {A} from './a'\nnew A().run()",
		"go.mod": "module m.example/m", "p/p.go": "package p\ntype P struct{}\nfunc (P) Run() {}",
		"q/q.go": "package q\nimport \"m.example/m/p\"\nfunc init() { p.P{}.Run() }",
	})
	for _, target := range []string{"A.run", "P.Run"} {
		for looks := 0; ; looks++ {
			engine := open(t, codebase.Spec{Dir: dir})
			first, err := engine.Query(&countdown{Context: t.Context(), left: looks}, query.Request{QueryType: model.GetReferences, Target: target})
			if err != nil && !errors.Is(err, context.Canceled) || err == nil && len(first.Results) != 1 {
				t.Fatalf("%s, cancelled at look %d: got %+v, %v", target, looks, first, err)
			}
			if again := mustQuery(t, engine, model.GetReferences, target); len(again.Results) != 1 {
				t.Fatalf("%s, after a cancellation at look %d: got %+v", target, looks, again)
			}
			if err == nil {
				break
			}
		}
	}
}

func TestConcurrentQueriesAgree(t *testing.T) {
	engine := engineOf(t, testkit.Files{"index.ts": shelf + "new Shelf().add('a')"})
	var group sync.WaitGroup
	for range 16 {
		group.Go(func() {
			response, err := engine.Query(t.Context(), query.Request{QueryType: model.GetReferences, Target: "Shelf.add"})
			if err != nil || len(response.Results) != 1 {
				t.Errorf("got %+v, %v", response, err)
			}
		})
	}
	group.Wait()
}

func TestEncodings(t *testing.T) {
	const source = "// café\r\n\r\nexport function brew(cups: number) {}\r\n"
	utf16 := []byte{0xFF, 0xFE}
	for _, r := range source {
		utf16 = append(utf16, byte(r), byte(r>>8))
	}
	for name, content := range map[string]string{"BOM": "\ufeff" + source, "UTF-16": string(utf16), "Latin-1": strings.Replace(source, "é", "\xe9", 1)} {
		results := mustQuery(t, engineOf(t, testkit.Files{"my src/a.ts": content}), model.GetSignature, "brew").Results
		if !slices.ContainsFunc(results, func(r model.Result) bool { return r.Location.String() == "my src/a.ts:3" }) {
			t.Errorf("%s: got %+v", name, results)
		}
	}
}
