package langchain_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tmc/langchaingo/agents"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/research/langchain"
	"github.com/searchdocs/searchdocs/research/researchtest"
)

func ExampleResearch() {
	model := researchtest.NewModel() // any llms.Model
	agent := agents.NewOneShotAgent(model, langchain.Tools("search_code", "file_read"))
	m, err := research.NewMachine(research.Options{
		Steps: research.Steps{Research: langchain.Research(agents.NewExecutor(agent))},
	})
	fmt.Println(err, m.Close())
	// Output: <nil> <nil>
}

func executor(replies ...string) (*agents.Executor, *researchtest.Model) {
	var turns []researchtest.Turn
	for _, reply := range replies {
		turns = append(turns, researchtest.Say(reply))
	}
	model := researchtest.NewModel(turns...)
	return agents.NewExecutor(agents.NewOneShotAgent(model, langchain.Tools())), model
}

func TestExecutorsAsFourSteps(t *testing.T) {
	files := func(version string) researchtest.Files {
		return researchtest.Files{"package.json": `{"name":"gong","version":"` + version + `"}`, "index.js": "// " + version + "\nexport function strike() {}\n"}
	}
	url := researchtest.Repository(t, researchtest.Release{Tag: "v1.0.0", Files: files("1.0.0")}, researchtest.Release{Tag: "v2.0.0", Files: files("2.0.0")})
	planner, _ := executor(`Final Answer: {"package":"--flag","ecosystem":"npm"}`, `Final Answer: {"package":"gong","ecosystem":"npm","version":"1"}`)
	scout, _ := executor(`Final Answer: {"url":"` + url + `"}`)
	reader, readerModel := executor("Action: grep_search\nAction Input: {\"pattern\":\"strike\"}", "Final Answer: Strike it [index.js:2-2].")
	writer, writerModel := executor("Final Answer: Use strike [index.js:2-2] [package.json:1-1].")
	m := researchtest.NewMachine(t, research.Options{AllowHosts: []string{"127.0.0.1"}, Steps: research.Steps{
		Plan: langchain.Plan(planner), Discover: langchain.Discover(scout), Research: langchain.Research(reader), Synthesize: langchain.Synthesize(writer),
	}})

	result, err := m.Run(t.Context(), research.Request{Query: "how do I sound the old one?"})
	if err != nil || result.Metadata.Label() != "gong@1.0.0" || result.Findings != "Use strike [index.js:2-2]." || result.Usage.Steps != 5 {
		t.Fatalf("%+v, %v", result, err)
	}
	if !strings.Contains(readerModel.Prompts()[1], "// 1.0.0") || !strings.Contains(writerModel.Prompts()[0], "Strike it") {
		t.Errorf("the reader read %q, and the writer %q", readerModel.Prompts()[1], writerModel.Prompts()[0])
	}
}

func TestAnExecutorsURLIsNotTrusted(t *testing.T) {
	scout, _ := executor(`Final Answer: {"url":"` + researchtest.Repository(t) + `"}`)
	m := researchtest.NewMachine(t, research.Options{Steps: research.Steps{Discover: langchain.Discover(scout)}})
	if _, err := m.Run(t.Context(), research.Request{Query: "why?", Package: "gong"}); !searchdocs.HasCode(err, searchdocs.CodeInvalidURL) {
		t.Error(err)
	}
}
