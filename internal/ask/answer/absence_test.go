package answer_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/ask/answer"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

// expect checks that an answer holds each of says, or lacks those that start with "!".
func expect(t *testing.T, markdown string, says ...string) {
	t.Helper()
	for _, want := range append(says, "!does not exist", "!never mentions") {
		if phrase, never := strings.CutPrefix(want, "!"); strings.Contains(markdown, phrase) == never {
			t.Errorf("want %q, got:\n%s", want, markdown)
		}
	}
}

func TestTextBeyondTheIndexIsCited(t *testing.T) {
	const index = "/** Bakes the load. */\nexport function fire(plan) { return plan.as(FiringPlan) }\n"
	oversized := strings.Repeat("// ------------------------------------------------------------\n", limit.ParsedFileBytes/64+1)
	model := testkit.Gzip("{\n  \"GlazeOwner\": {\n    \"shape\": \"Potter\"\n  }\n}\n")
	minified := strings.Repeat("heat(1);", 5000)
	for _, c := range []struct {
		name, question string
		files          testkit.Files
		says           []string
	}{
		{"compressed JSON", "what is GlazeOwner?", testkit.Files{"model.json.gz": model}, []string{"[model.json.gz:2-4]\n```json", "Potter", "!not found"}},
		{
			"the file that the question names", "GlazeOwner of raku", testkit.Files{"a/m.json.gz": model, "b/m.json.gz": model, "raku/m.json.gz": model},
			[]string{"[raku/m.json.gz:2-4]"},
		},
		{
			"a large file", "createPyrometer", testkit.Files{"big.js": "use(createPyrometer);\n" + oversized + "\n/** Reads heat. */\nfunction createPyrometer() {\n  go();\n}\n"},
			[]string{"[big.js:65540-65543]", "only for exact names and messages: big.js (oversized)"},
		},
		{"a declaration whose uses are indexed", "what is FiringPlan?", testkit.Files{"types.d.ts": "export interface FiringPlan {\n  cone: number;\n}\n" + oversized}, []string{"[types.d.ts:1-3]"}},
		{"a plain word", "what is a pyrometer?", testkit.Files{"big.js": "class Pyrometer {}\n" + oversized}, []string{"[big.js:1-1]", "!Nothing"}},
		{"a message", "Error: the shelf 4 has cracked in the heat", testkit.Files{"big.js": "fail(`the shelf ${n} has cracked in the heat`);\n" + oversized}, []string{"holds the message [big.js:1-1]", "!No line"}},
		{"a long data file", "peakCone", testkit.Files{"data.yaml": strings.Repeat("filler: 1\n", 8000) + "peakCone: 10\n"}, []string{"[data.yaml:8001-8001]"}},
		{"a minified file", "soakTime", testkit.Files{"a.min.js": minified + "var soakTime=20;" + minified}, []string{"Line 1 of `a.min.js` is too long to cite. Around column 40004", "soakTime=20", "![a.min.js"}},
		{"a long line that the budget has room for", "soakTime", testkit.Files{"a.min.js": minified[:2400] + "var soakTime=20;" + minified[:800]}, []string{"[a.min.js:1-1]", "var soakTime=20"}},
		{"a use at the end of a long line", "soakTime", testkit.Files{"a.js": strings.Repeat("heat();\n", 4000) + minified[:8000] + "wait(soakTime);\n"}, []string{"Line 4001 of `a.js`", "wait(soakTime)"}},
		{"a declaration there", "soakTime", testkit.Files{"a.js": strings.Repeat("heat();\n", 4000) + minified[:8000] + "var soakTime=20;\n"}, []string{"Line 4001 of `a.js`", "soakTime=20"}},
		{
			"what cannot be searched is named", "soakTime", testkit.Files{"a.node": "\x00soakTime", "b.json.gz": model[:20], "a.js.map": `{"mappings": "", "names": ["soakTime"]}`},
			[]string{"`soakTime` was not found", "dependencies were not searched", "a.node (binary); a.js.map (source map); b.json.gz (unreadable)"},
		},
		{"a weak match names what is not ranked", "sourdough with walnuts", testkit.Files{"model.json.gz": model}, []string{"Dependencies were not searched", "model.json.gz (compressed)"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.files["index.js"] = index
			got := ask(t, c.files, c.question, answer.Options{})
			if expect(t, got.Markdown, c.says...); len(got.Markdown) > 2000 {
				t.Errorf("the answer has %d bytes", len(got.Markdown))
			}
		})
	}
}

func TestTheRestOfAQuestionIsAnswered(t *testing.T) {
	files := testkit.Files{"a.js": "/** Lets the glaze settle. */\nexport function anneal() {}\n\n/** Use it for effect. */\nexport function spray() {}\n"}
	for _, question := range []string{"anneal useEffect", "how do I anneal in useEffect?", "anneal useEffect useMemo", "React.useEffect anneal"} {
		expect(t, ask(t, files, question, answer.Options{}).Markdown, "`useEffect` was not found", "Function `anneal`")
	}
	expect(t, ask(t, files, "does kiln support useEffect?", answer.Options{}).Markdown, "`useEffect` was not found", "!a.js")
}

func TestANameIsFollowedIntoADependency(t *testing.T) {
	opts := answer.Options{DependsOn: func(name string) bool { return slices.Contains([]string{"stamp", "clay", "mixer"}, name) }}
	script := testkit.Files{"index.js": "var mix = require('mixer');\nvar stamp = require('stamp');\nvar os = require('os');\n\n" +
		"/** Marks a pot. */\nexports.stamp = function (options) {\n  return stamp.press(os.EOL, mix({}, options));\n};\n"}
	class := testkit.Files{"kiln/queue.py": "from clay.queue import Queue as Base\n\n\nclass FiringQueue(Base):\n    \"\"\"Holds loads.\"\"\"\n"}
	for _, c := range []struct {
		files                testkit.Files
		ecosystem            searchdocs.Ecosystem
		question, name, from string
	}{
		{script, searchdocs.NPM, "does kiln.stamp support inkColour", "inkColour", "stamp"},
		{class, searchdocs.PyPI, "does kiln have FiringQueue.add_load", "add_load", "clay"},
	} {
		own := askOf(t, searchdocs.Metadata{Package: "kiln", Version: "2.0.0", Ecosystem: c.ecosystem}, c.files, c.question, opts)
		if expect(t, own.Markdown, "dependencies, such as `"+c.from+"`", "!`os`"); !slices.Equal(own.Guesses, []string{c.from}) {
			t.Fatalf("%s: guessed %q", c.question, own.Guesses)
		}
		merged := func(content string) string {
			other := askOf(t, searchdocs.Metadata{Package: c.from, Version: "1.0.0"}, testkit.Files{"other.js": content}, c.question, answer.Options{})
			return answer.Render(answer.Merge([]answer.Findings{own.Findings, other.Findings}, answer.Options{}), nil)
		}
		expect(t, merged("export function "+c.name+"() {}\n"), "`"+c.name+"` was found in the code of "+c.from+"@1.0.0", "other.js", "!not searched")
		expect(t, merged("export function stamp() {}\nexport class FiringQueue {}\n"), "kiln@2.0.0 or "+c.from+"@1.0.0", "other dependencies were not searched", "!other.js")
	}
}

func TestOnlyALineThatCouldPrintAMessageHoldsIt(t *testing.T) {
	for _, c := range []struct {
		statement, message string
		holds              bool
	}{
		{"throw new Error(`shelf ${n} is too hot to load`)", "Error: shelf 4 is too hot to load", true},
		{"throw new Error('door is open', 'E_DOOR')", "I get \"Error: door is open\" each time that the morning shift starts", true},
		{"throw new Error('the load is far too heavy. Take a few pots out and then try once more')", "Error: the load is far too heavy", true},
		{"throw new Error('cannot read properties of the glaze')", "TypeError: Cannot read properties of undefined (reading 'map')\n    at show (app.js:1:2)", false},
		{"throw new Error('cone must be a number')", "TypeError: port must be a number", false},
		{"}\nclass Cone {\n  constructor() { throw new Error('cone got no unexpected keyword argument') }\n}\nfunction make() {\n  return new Cone()", "TypeError: main() got an unexpected keyword argument 'name'", false},
		{"throw new Error('is not ready')", "Error: the database connection pool is not ready for new queries", false},
		{"throw new Error(`failed to load ${pot} into the kiln`)", "Error: failed to load config from disk", false},
	} {
		got := ask(t, testkit.Files{"a.js": "export function load(n) {\n  " + c.statement + "\n}\n"}, c.message, answer.Options{}).Markdown
		if c.holds {
			expect(t, got, "holds the message [", "!No line")
		} else {
			expect(t, got, " found in kiln@2.0.0", "!holds the message", "!raises")
		}
	}
}

func TestOnlyAMemberIsSaidNotToExist(t *testing.T) {
	files := testkit.Files{
		"package.json": `{"name":"kiln","version":"2.0.0","type":"module","main":"index.js"}`,
		"index.js":     "export class Oven { fire() { log('kiln.access') } }\n",
	}
	answerTo := func(question string) string {
		return askOf(t, searchdocs.Metadata{Package: "kiln", Version: "2.0.0", Ecosystem: searchdocs.NPM}, files, question, answer.Options{}).Markdown
	}
	for _, question := range []string{
		"how do I fire in kiln.js?", "what goes in `kiln.config.ts`", "Where is kiln.toml.", "see kiln.dev/docs for Oven", "what is in Oven.tsx", "how do I silence `kiln.access`",
	} {
		expect(t, answerTo(question))
	}
	for _, question := range []string{"is there a kiln.glaze", "does it have kiln.json()", "is kiln.glaze in kiln.js"} {
		if got := answerTo(question); !strings.Contains(got, "does not exist") {
			t.Errorf("%s: got\n%s", question, got)
		}
	}
}
