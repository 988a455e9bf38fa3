package report

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tmc/langchaingo/llms"

	"github.com/searchdocs/searchdocs/internal/ask/agent"
)

var (
	//go:embed prompts/gatherer.md
	gatherer string
	//go:embed prompts/analyzer.md
	analyzer string
	//go:embed prompts/synthesizer.md
	synthesizer string
	//go:embed prompts/supervisor.md
	supervisor string
)

// ask has the model play a role. The task goes as JSON, so that no page's text
// can pass for anything but a string in it, and the model has no tools. A reply
// that fails its schema or check is asked for once more.
func ask[Reply, Task any](ctx context.Context, m *Machine, j *job, role string, task Task, check func(Reply) error) (reply Reply, _ error) {
	if most := m.shared.Budget.Tokens; most > 0 && j.Usage.Tokens() >= most {
		return reply, fmt.Errorf("the budget of %d tokens was spent", most)
	}
	model := m.options.Model
	if cached, ok := model.(interface{ Uncached() llms.Model }); ok && len(j.Answers) > 0 {
		model = cached.Uncached() // its replies would quote the provider's answer
	}
	encoded, err := json.Marshal(task)
	if err != nil {
		return reply, err
	}
	reply, usage, err := agent.Structured(ctx, agent.Loop{Model: model}, role, string(encoded), check)
	j.Usage = j.Usage.Add(usage)
	if err != nil && ctx.Err() != nil {
		err = errors.New("time ran out")
	}
	return reply, err
}
