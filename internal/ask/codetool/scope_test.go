package codetool

import (
	"slices"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/tools"
)

func TestAnEmptyLookUpSaysWhatTheIndexLacks(t *testing.T) {
	f := newFixture(t, map[string]string{"a.js": "export function fire() {}\n", "b.min.js": "function soak(){}"})
	const scope = "b.min.js (minified)"
	for tool, args := range map[string]string{"search_code": `{"query":"soak"}`, "search_symbols": `{"query":"soak"}`, "lookup_symbol": `{"name":"soak"}`} {
		if got, _ := f.call(t.Context(), tool, args); !strings.Contains(got, scope) {
			t.Errorf("%s: got %s", tool, got)
		}
		if got, _ := f.call(t.Context(), tool, strings.Replace(args, "soak", "fire", 1)); strings.Contains(got, scope) {
			t.Errorf("%s found the name, and got %s", tool, got)
		}
	}
	for tool, args := range map[string]string{"get_callers": `{"name":"soak"}`, "find_similar": `{"name":"soak"}`} {
		at := slices.IndexFunc(f.tools, func(have tools.Tool) bool { return have.Name() == tool })
		_, err := f.tools[at].Invoke(t.Context(), []byte(args))
		if !searchdocs.HasCode(err, searchdocs.CodeTypeNotFound) || !strings.Contains(searchdocs.AsError(err, "").Hint, scope) {
			t.Errorf("%s: got %v", tool, err)
		}
	}
}
