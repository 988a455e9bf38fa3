package langchain

import (
	"context"
	"fmt"
	"slices"

	lctools "github.com/tmc/langchaingo/tools"

	"github.com/searchdocs/searchdocs/internal/ask/codetool"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/tools"
)

type toolsKey struct{}

// Tools returns the code tools with the given names, or all of them, for the
// agent that is passed to [Research]. They read the sources of whichever run
// calls that agent, so one executor serves every run.
func Tools(names ...string) []lctools.Tool {
	var chosen []lctools.Tool
	for _, tool := range codetool.All(nil) {
		if len(names) == 0 || slices.Contains(names, tool.Name()) {
			chosen = append(chosen, runTool{tool})
		}
	}
	return chosen
}

// runTool stands for the tool of the same name in the calling run's task.
type runTool struct{ like tools.Tool }

func (t runTool) Name() string { return t.like.Name() }

// Description holds the schema, for which langchaingo's agents have no other place.
func (t runTool) Description() string {
	return fmt.Sprintf("%s Its input is JSON: %s", t.like.Description(), t.like.InputSchema())
}

func (t runTool) Call(ctx context.Context, input string) (string, error) {
	offered, _ := ctx.Value(toolsKey{}).([]tools.Tool)
	for _, tool := range offered {
		if tool.Name() == t.Name() {
			return tool.Call(ctx, input)
		}
	}
	return "", limit.InvalidInput("%s has no source to read", t.Name()).
		WithHint("Run its agent as a machine's step, through langchain.Research.")
}
