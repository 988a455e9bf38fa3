package researchtest

import (
	"github.com/tmc/langchaingo/llms"

	"github.com/searchdocs/searchdocs/internal/testkit"
)

// Turn is one scripted reply of a [Model].
type Turn struct{ play testkit.Turn }

// Say is a turn that answers.
func Say(answer string) Turn { return Turn{testkit.Say(answer)} }

// Call is a turn that calls a tool with JSON arguments.
func Call(tool, arguments string) Turn { return Turn{testkit.Call(tool, arguments)} }

// Together is one turn that makes several calls.
func Together(turns ...Turn) Turn { return Turn{testkit.Together(plays(turns)...)} }

// Fail is a turn in which the model returns err.
func Fail(err error) Turn { return Turn{testkit.Fail(err)} }

// Model plays a script. It is safe for concurrent use.
type Model struct {
	llms.Model
	script *testkit.Model
}

// NewModel returns a model that plays the turns in order, and fails after them.
func NewModel(turns ...Turn) *Model {
	script := testkit.NewModel(plays(turns)...)
	return &Model{script, script}
}

// Prompts returns, for each turn so far, all the text that the model was given.
func (m *Model) Prompts() (texts []string) {
	for _, prompt := range m.script.Prompts() {
		texts = append(texts, prompt.Text())
	}
	return texts
}

func plays(turns []Turn) (all []testkit.Turn) {
	for _, turn := range turns {
		all = append(all, turn.play)
	}
	return all
}
