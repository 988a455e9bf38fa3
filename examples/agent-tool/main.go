// Agent-tool gives search_docs to a langchaingo agent.
//
//	go run ./examples/agent-tool zai:glm-4.7 "Write a guarded transition for stateless."
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/tmc/langchaingo/agents"
	"github.com/tmc/langchaingo/chains"
	"github.com/tmc/langchaingo/llms"
	"github.com/tmc/langchaingo/tools"

	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/research/provider"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: agent-tool PROVIDER:NAME TASK")
	}
	model, err := provider.New(os.Args[1], provider.Config{})
	if err != nil {
		log.Fatal(err)
	}
	answer, err := run(context.Background(), model, research.Options{ProjectDir: "."}, os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer)
}

// run gives the machine no model: the agent brings its own, and needs only the evidence.
func run(ctx context.Context, model llms.Model, options research.Options, task string) (string, error) {
	m, err := research.NewMachine(options)
	if err != nil {
		return "", err
	}
	defer m.Close()
	agent := agents.NewOneShotAgent(model, []tools.Tool{m.SearchTool(research.Request{})})
	return chains.Run(ctx, agents.NewExecutor(agent), task)
}
