package codetool

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/codebase"
	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/tools"
)

// fixture is a working folder with every tool on it.
type fixture struct {
	t     *testing.T
	dir   string
	tools []tools.Tool
}

func newFixture(t *testing.T, files map[string]string) fixture {
	dir := testkit.Folder(t, files)
	pool := codebase.NewPool(codebase.Config{CacheDir: t.TempDir()})
	t.Cleanup(func() { pool.Close() })
	return fixture{t, dir, All(func(ctx context.Context, _ Selector) (*codebase.Codebase, error) {
		return pool.Open(ctx, codebase.Spec{Dir: dir, Working: true})
	})}
}

// call returns a tool's JSON or its error's code, and the spans that it showed.
func (f fixture) call(ctx context.Context, name, args string) (result, shown string) {
	var spans []string
	ctx = Observe(ctx, func(s Span) {
		spans = append(spans, fmt.Sprintf("%d:%s:%d-%d", s.Source, s.File, s.StartLine, s.EndLine))
	})
	i := slices.IndexFunc(f.tools, func(tool tools.Tool) bool { return tool.Name() == name })
	if i < 0 {
		f.t.Fatalf("no tool %s", name)
	}
	out, err := f.tools[i].Invoke(ctx, json.RawMessage(args))
	if err != nil {
		out = []byte(searchdocs.AsError(err, "").Code)
	}
	return string(out), strings.Join(spans, " ")
}

func TestEveryToolKeepsTheConventions(t *testing.T) {
	properties := func(schema json.RawMessage) map[string]json.RawMessage {
		var object struct{ Properties map[string]json.RawMessage }
		if err := json.Unmarshal(schema, &object); err != nil {
			t.Fatal(err)
		}
		return object.Properties
	}
	for selector, all := range map[string][]tools.Tool{"source": All(nil), "package": ByPackage(nil)} {
		seen := map[string]bool{}
		for _, tool := range all {
			in := properties(tool.InputSchema())
			if seen[tool.Name()] || tool.Description() == "" || in["limit"] == nil || properties(tool.OutputSchema())["truncated"] == nil {
				t.Errorf("%s needs a name of its own, a description, limit and truncated", tool.Name())
			}
			if in[selector] == nil || in["source"] != nil && in["package"] != nil {
				t.Errorf("%s must select by %s alone", tool.Name(), selector)
			}
			seen[tool.Name()] = true
		}
	}
}
