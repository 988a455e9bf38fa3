package research_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/research/researchtest"
)

const timeoutQuestion = "what is the default timeout of waitFor?"

// tidewatch is a library whose answer to timeoutQuestion depends on its version.
func tidewatch(version, timeout, more string) testkit.Files {
	return testkit.Files{
		"package.json": fmt.Sprintf(`{"name":"tidewatch","version":%q,"main":"src/index.ts","dependencies":{"moonphase":"^1.0.0","lostcause":"^1.0.0","driftwood":"^9.0.0"}}`, version),
		"src/index.ts": "export * from './wait';\nexport { lunarAge } from 'moonphase';\nexport { vanish } from 'lostcause';\nexport { floatBy } from 'driftwood';\n",
		"src/wait.ts": "/** Waits for high water. The default timeout is " + timeout + ". */\n" +
			"export function waitFor(port: string, timeout = " + timeout + ") {\n  return [port, timeout];\n}\n" + more,
		"src/secret.ts":   "const a = 1;\nconst b = 2;\n",
		"charts/depth.ts": "export const fathom = 6;\n",
	}
}

// world is a git host with three libraries, and a config folder that names them.
type world struct {
	*testing.T
	git               *testkit.GitServer
	url               string
	cacheDir, confDir string
}

func newWorld(t *testing.T) world {
	t.Helper()
	git := testkit.NewGitServer(t, testkit.GitOptions{})
	tide, moon, drift := git.Repo("acme/tidewatch"), git.Repo("acme/moonphase"), git.Repo("acme/driftwood")
	tide.Commit(tidewatch("1.4.0", "10000", "export function ebb() {}\n"), "v1.4.0")
	tide.Commit(tidewatch("2.0.0", "Infinity", "export function flow() {}\n"), "v2.0.0")
	for _, version := range []string{"1.1.0", "2.0.0"} {
		moon.Commit(testkit.Files{
			"package.json": `{"name":"moonphase","version":"` + version + `","main":"index.ts"}`,
			"index.ts":     "/** Days since the new moon, as of " + version + ". */\nexport function lunarAge(date: Date): number {\n  return 0;\n}\n",
		}, "v"+version)
	}
	drift.Commit(testkit.Files{"package.json": `{"name":"driftwood","version":"1.0.0"}`}, "v1.0.0")
	importMap, _ := json.Marshal(map[string]any{"aliases": map[string]string{"tidewatch": tide.URL, "moonphase": moon.URL, "driftwood": drift.URL}})
	return world{t, git, tide.URL, t.TempDir(), testkit.Folder(t, testkit.Files{"import-map.json": string(importMap)})}
}

func (w world) machine(options research.Options) *research.Machine {
	options.CacheDir, options.ConfigDir = w.cacheDir, w.confDir
	return researchtest.NewMachine(w.T, options)
}

// ask runs a request that must succeed, and returns the edges that it took.
func (w world) ask(m *research.Machine, request research.Request) (research.Result, string) {
	w.Helper()
	var recorder researchtest.Recorder
	request.OnEvent = recorder.Record
	result, err := m.Run(w.Context(), request)
	if err != nil {
		w.Fatalf("%q: %v, after %v", request.Query, err, recorder.Triggers())
	}
	return result, strings.Join(recorder.Triggers(), " ")
}

func pinned(version string) research.Request {
	return research.Request{Query: timeoutQuestion, Package: "tidewatch", Version: version, Ecosystem: searchdocs.NPM}
}

func failure(t *testing.T, err error, code searchdocs.Code) *searchdocs.Error {
	t.Helper()
	typed, ok := errors.AsType[*searchdocs.Error](err)
	if !ok || typed.Code != code {
		t.Fatalf("error %#v, want %s", err, code)
	}
	return typed
}

func contains(t *testing.T, what, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if unwanted, negated := strings.CutPrefix(part, "!"); strings.Contains(got, unwanted) == negated {
			t.Errorf("%s fails %q:\n%s", what, part, got)
		}
	}
}

func warnings(result research.Result) string { return strings.Join(result.Warnings, "\n") }
