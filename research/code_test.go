package research_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/research/researchtest"
	"github.com/searchdocs/searchdocs/tools"
)

// sailingProject is a project whose one function reaches two packages through a re-export.
func sailingProject(t *testing.T) string {
	return testkit.Folder(t, testkit.Files{
		"package.json":      `{"name":"harbour","private":true,"dependencies":{"tidewatch":"2.0.0"}}`,
		"package-lock.json": `{"lockfileVersion":3,"packages":{"":{"dependencies":{"tidewatch":"2.0.0"}},"node_modules/tidewatch":{"version":"2.0.0"},"node_modules/moonphase":{"version":"1.1.0"}}}`,
		".gitignore":        "node_modules\n",
		"src/plan.ts": "import { moon } from 'tidewatch'\n\n/** Picks the day to sail. */\nexport function sailingDay(guess: any) {\n" +
			"  moon().age()\n  moon().weight()\n  return guess.age()\n}\n",
		"node_modules/tidewatch/package.json": `{"name":"tidewatch","version":"2.0.0","types":"index.d.ts","dependencies":{"moonphase":"^1.0.0"}}`,
		"node_modules/tidewatch/index.d.ts":   "import { Moon } from 'moonphase'\nexport { moon } from 'moonphase'\n/** Follows the moon. */\nexport declare class Tide extends Moon {\n  height(): number\n}\n",
		"node_modules/tidewatch/index.js":     "const { Moon, moon } = require('moonphase')\nclass Tide extends Moon { height() { return 1 } }\nmodule.exports = { moon, Tide }\n",
		"node_modules/moonphase/package.json": `{"name":"moonphase","version":"1.1.0","types":"index.d.ts"}`,
		"node_modules/moonphase/index.d.ts":   "export declare class Moon {\n  /** Days since the new moon. */\n  age(): number\n}\nexport declare function moon(): Moon\n",
		"node_modules/moonphase/index.js":     "class Moon { age() { return 0 } }\nmodule.exports = { Moon, moon: () => new Moon() }\n",
	})
}

func TestAHostReadsTheGraphAsGoValues(t *testing.T) {
	m := researchtest.NewMachine(t, research.Options{ProjectDir: sailingProject(t), Source: searchdocs.SourceInstalled})
	code := testkit.Must(m.Open(t.Context(), research.Request{}))(t)
	defer code.Close()

	passages := testkit.Must(code.Search(t.Context(), "which day to sail", 1))(t)
	if len(passages) != 1 || passages[0].Title != "sailingDay" || !strings.Contains(passages[0].Text, "Picks the day") {
		t.Errorf("found %+v", passages)
	}
	age := research.Symbol{
		Ecosystem: searchdocs.NPM, Package: "moonphase", Version: "1.1.0", Module: "index", Name: "Moon.age", Kind: "method", File: "index.d.ts",
		StartLine: 3, EndLine: 3, Signature: "age(): number", Doc: "Days since the new moon.", Import: `import { Moon } from "moonphase";`,
	}
	if got := testkit.Must(code.Symbols(t.Context(), "Moon.age"))(t); !slices.Equal(got, []research.Symbol{age}) {
		t.Errorf("got %+v", got)
	}
	describe := func(uses []research.Use) (list string) {
		for _, use := range uses {
			list += fmt.Sprintf("%d %s: %d %v %v; ", use.Line, use.Name, len(use.Declarations), use.Missing, use.Unknown != "")
		}
		return list
	}
	contains(t, "the uses", describe(testkit.Must(code.Uses(t.Context(), "src/plan.ts"))(t)), "5 age: 1 false false", "6 weight: 0 true false", "7 age: 0 false true")
	if got := describe(testkit.Must(code.References(t.Context(), "Moon.age"))(t)); got != "5 age: 1 false false; 7 age: 0 false true; " {
		t.Errorf("the references are %s", got)
	}
	_, err := code.Uses(t.Context(), "../outside.ts")
	_ = failure(t, err, searchdocs.CodeInvalidInput)
	_, err = code.Search(t.Context(), "sail", 0)
	_ = failure(t, err, searchdocs.CodeInvalidInput)

	library := testkit.Must(m.Open(t.Context(), research.Request{Package: "tidewatch"}))(t)
	defer library.Close()
	if got := testkit.Must(library.Resolve(t.Context(), "Tide.age"))(t); !slices.Equal(got.Declarations, []research.Symbol{age}) {
		t.Errorf("an inherited member is %+v", got)
	}
	if got := testkit.Must(library.Resolve(t.Context(), "Tide.depth"))(t); !got.Missing {
		t.Errorf("a missing member is %+v", got)
	}
}

func TestToolsAndAnswersCrossIntoDependencies(t *testing.T) {
	m := researchtest.NewMachine(t, research.Options{ProjectDir: sailingProject(t), Source: searchdocs.SourceInstalled})
	call := func(name, arguments string) string {
		all := m.CodeTools()
		reply, err := all[slices.IndexFunc(all, func(tool tools.Tool) bool { return tool.Name() == name })].Call(t.Context(), arguments)
		return fmt.Sprint(reply, err)
	}
	contains(t, "callees", call("get_callees", `{"name":"sailingDay"}`), `"name":"Moon.age"`, `"package":"moonphase","version":"1.1.0"`, `"name":"weight"`, `"missing":true`)
	contains(t, "callers", call("get_callers", `{"name":"Moon.age"}`), `"name":"sailingDay"`, `"line":5`, `"possible"`)
	contains(t, "references", call("ast_query", `{"queryType":"get_references","target":"Moon.age"}`), `"file":"src/plan.ts","line":5`, `"package":"moonphase","version":"1.1.0"`)
	contains(t, "a re-export", call("ast_query", `{"queryType":"get_signature","target":"moon","package":"tidewatch"}`), `"returnType":"Moon"`, `import { moon } from \"tidewatch\";`, `"package":"moonphase","version":"1.1.0"`)
	contains(t, "a missing member", call("ast_query", `{"queryType":"get_signature","target":"Tide.depth","package":"tidewatch"}`), "Tide.depth does not exist")

	ask := func(question string) string {
		return testkit.Must(m.Run(t.Context(), research.Request{Query: question, Package: "tidewatch"}))(t).Findings
	}
	contains(t, "an inherited member", ask("does it have Tide.age()?"), "from moonphase@1.1.0", "Days since the new moon", "!does not exist")
	contains(t, "a missing member", ask("does it have Tide.depthAt()?"), "`Tide.depthAt` does not exist in tidewatch@2.0.0", "!does not prove")
	contains(t, "the asker's own variable", ask("does it have boat.depthAt()?"), "!does not exist")
	nested := testkit.Folder(t, testkit.Files{"quay/__init__.py": "", "quay/contrib/tools.py": "def hoist(): ..."})
	source := testkit.Must(m.Open(t.Context(), research.Request{Dir: nested}))(t)
	defer source.Close()
	contains(t, "a folder with no __init__", testkit.Must(source.Symbols(t.Context(), "hoist"))(t)[0].Import, "from quay.contrib.tools import hoist")
	contains(t, "the import line", ask("Tide"), "import it with `import { Tide } from \"tidewatch\";`")
}

func TestADependencysNameIsFoundThroughItsRenames(t *testing.T) {
	m := researchtest.NewMachine(t, research.Options{Source: searchdocs.SourceInstalled, ProjectDir: testkit.Folder(t, testkit.Files{
		"package.json":                    `{"dependencies":{"knots":"1.0.0"}}`,
		".gitignore":                      "node_modules\n",
		"a.ts":                            "import { tie } from 'knots'\ntie()\n",
		"b.ts":                            "import { tie as moor } from 'knots'\nmoor()\n",
		"node_modules/knots/package.json": `{"name":"knots","version":"1.0.0","types":"index.d.ts"}`,
		"node_modules/knots/index.d.ts":   "export { bowline as tie } from './knot'\n",
		"node_modules/knots/knot.d.ts":    "export declare function bowline(): void\n",
	})})
	all := m.CodeTools()
	reply, err := all[slices.IndexFunc(all, func(tool tools.Tool) bool { return tool.Name() == "ast_query" })].
		Call(t.Context(), `{"queryType":"get_references","target":"tie"}`)
	contains(t, "references", fmt.Sprint(reply, err), `"file":"a.ts","line":2`, `"file":"b.ts","line":2`)
	for _, name := range []string{"moor", "tie"} {
		code := testkit.Must(m.Open(t.Context(), research.Request{}))(t)
		var calls []string
		for _, use := range testkit.Must(code.References(t.Context(), name))(t) {
			if use.Kind == "calls" {
				calls = append(calls, use.File)
			}
		}
		if code.Close(); !slices.Equal(calls, []string{"a.ts", "b.ts"}) {
			t.Errorf("%s is called in %q", name, calls)
		}
	}
}

func TestOnlyADeclaredDependencyIsFetchedForAnInheritedMember(t *testing.T) {
	m := researchtest.NewMachine(t, research.Options{Source: searchdocs.SourceInstalled, ProjectDir: testkit.Folder(t, testkit.Files{
		"package.json":                                     `{"dependencies":{"yawl":"1.0.0","keel":"2.0.0"}}`,
		"node_modules/yawl/package.json":                   `{"name":"yawl","version":"1.0.0","types":"index.d.ts","dependencies":{"hull":"1.0.0"}}`,
		"node_modules/yawl/index.d.ts":                     "import { Hull } from 'hull'\nexport declare class Boat extends Hull {}\n",
		"node_modules/hull/package.json":                   `{"name":"hull","version":"1.0.0","types":"index.d.ts","dependencies":{"keel":"1.0.0"}}`,
		"node_modules/hull/index.d.ts":                     "import { Keel } from 'keel'\nexport declare class Hull extends Keel {}\n",
		"node_modules/keel/package.json":                   `{"name":"keel","version":"2.0.0","types":"index.d.ts"}`,
		"node_modules/keel/index.d.ts":                     "export declare class Keel { draught(metres: boolean): number }\n",
		"node_modules/hull/node_modules/keel/package.json": `{"name":"keel","version":"1.0.0","types":"index.d.ts"}`,
		"node_modules/hull/node_modules/keel/index.d.ts":   "export declare class Keel { draught(): number }\n",
	})})
	got := testkit.Must(m.Run(t.Context(), research.Request{Query: "does it have Boat.draught()?", Package: "yawl"}))(t).Findings
	contains(t, "the answer", got, "from keel@1.0.0", "!keel@2.0.0")
}
