// Executor-step makes a langchaingo agent the machine's Research step. The
// machine still finds the version and checks the agent's citations.
//
//	go run ./examples/executor-step zai:glm-4.7 "How do I guard a transition in stateless?"
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/tmc/langchaingo/agents"
	"github.com/tmc/langchaingo/llms"

	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/research/langchain"
	"github.com/searchdocs/searchdocs/research/provider"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: executor-step PROVIDER:NAME QUESTION")
	}
	model, err := provider.New(os.Args[1], provider.Config{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := run(context.Background(), model, research.Options{ProjectDir: "."}, os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Findings)
}

func run(ctx context.Context, model llms.Model, options research.Options, question string) (research.Result, error) {
	agent := agents.NewOneShotAgent(model, langchain.Tools("search_code", "grep_search", "file_read"))
	options.Steps.Research = langchain.Research(agents.NewExecutor(agent, agents.WithMaxIterations(10)))
	m, err := research.NewMachine(options)
	if err != nil {
		return research.Result{}, err
	}
	defer m.Close()
	return m.Run(ctx, research.Request{Query: question})
}
