package codetool

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/code/codebase"
	"github.com/searchdocs/searchdocs/internal/code/lsp"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

func exactFixture(t *testing.T, spec codebase.Spec, config lsp.Config) fixture {
	config.Scratch = t.TempDir()
	pool := codebase.NewPool(codebase.Config{CacheDir: t.TempDir(), Exact: &config})
	t.Cleanup(func() { pool.Close() })
	return fixture{t, spec.Dir, All(func(ctx context.Context, _ Selector) (*codebase.Codebase, error) { return pool.Open(ctx, spec) })}
}

// ask makes a query such as "get_callers A.run". It gives each result as
// file:line, with a callee's name before it and any tier but the exact one after
// it, and then the warnings.
func (f fixture) ask(query string) string {
	f.t.Helper()
	tool, target, _ := strings.Cut(query, " ")
	args := fmt.Sprintf(`{"name": %q}`, target)
	if tool != "get_callers" && tool != "get_callees" {
		tool, args = "ast_query", fmt.Sprintf(`{"queryType": %q, "target": %q}`, tool, target)
	}
	raw, _ := f.call(f.t.Context(), tool, args)
	var out struct {
		Results          []model.Result
		Callers, Callees []use
		Warnings         []string
	}
	if err := json.Unmarshal([]byte(raw), &out); err != nil {
		return raw
	}
	var found []string
	for _, r := range out.Results {
		found = append(found, r.Location.String()+"/"+r.Tier)
	}
	for _, u := range out.Callers {
		found = append(found, fmt.Sprintf("%s:%d/%s", u.File, u.Line, u.Tier))
	}
	for _, u := range out.Callees {
		found = append(found, fmt.Sprintf("%s@%s:%d/%s", u.Symbol.Name, u.File, u.Line, u.Tier))
	}
	return strings.ReplaceAll(strings.Join(slices.Concat(found, out.Warnings), " "), "/exact", "")
}

func TestBuiltInTierAnswersForAServerThatCannot(t *testing.T) {
	dir := newFixture(t, map[string]string{
		"a.py":   "def leaf(): ...\ndef trunk(): leaf()\n",
		"A.java": "class A {\nvoid inner() {}\nvoid outer() { inner(); } }",
	}).dir
	f := exactFixture(t, codebase.Spec{Dir: dir}, lsp.Config{Commands: map[string]string{"python": "no-such-server --stdio"}})
	const fellBack = "/builtin The built-in tier answered, not a language server: "
	for query, want := range map[string]string{
		"get_references leaf":  "a.py:2" + fellBack + "no-such-server is not installed. Install it, or give its command with --server-python.",
		"get_callers leaf":     "a.py:2" + fellBack + "no-such-server is not installed",
		"get_callees trunk":    "leaf@a.py:2" + fellBack + "no-such-server is not installed",
		"get_references inner": "A.java:3" + fellBack + "no language server is known for A.java",
		"get_callers nothing":  "TYPE_NOT_FOUND",
	} {
		if got := f.ask(query); !strings.HasPrefix(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", query, got, want)
		}
	}
	if got := f.ask("get_signature leaf"); got != "a.py:1/builtin" {
		t.Errorf("a signature needs no server, but got %s", got)
	}
}
