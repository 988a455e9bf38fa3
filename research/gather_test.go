package research_test

import (
	"testing"

	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/research"
)

func TestAnOptionIsFoundInTheDependencyThatItIsPassedTo(t *testing.T) {
	w := newWorld(t)
	w.git.Repo("acme/moonphase").Commit(testkit.Files{
		"package.json": `{"name":"moonphase","version":"1.2.0","main":"index.ts"}`,
		"index.ts":     "export function lunarAge(options) {\n  return options.southernSky ? -1 : 1;\n}\n",
	}, "v1.2.0")
	files := tidewatch("3.0.0", "1", "")
	files["src/spring.ts"] = "import { lunarAge } from 'moonphase';\n\nexport function springTide(options) {\n  return lunarAge(options);\n}\n"
	w.git.Repo("acme/tidewatch").Commit(files, "v3.0.0")

	request := pinned("3")
	request.Query = "does springTide support southernSky?"
	result, _ := w.ask(w.machine(research.Options{}), request)
	contains(t, "the findings", result.Findings, "`southernSky` was found in the code of moonphase@1.2.0", "[moonphase@1.2.0/index.ts:1-3]", "[src/spring.ts:3-5]")
}
