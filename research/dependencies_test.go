package research_test

import (
	"context"
	"encoding/json"
	"slices"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/discovery"
	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/tools"
)

// harbour is a project that calls moonphase through tidewatch, with nothing installed.
func harbour(t *testing.T) string {
	return testkit.Folder(t, testkit.Files{
		"package.json": `{"dependencies": {"tidewatch": "1.4.0"}}`,
		"dock.ts":      "import { lunarAge, waitFor } from 'tidewatch';\nexport function moor() {\n  waitFor('a');\n  lunarAge(new Date());\n}\n",
	})
}

func calleesOfMoor(t *testing.T, among []tools.Tool) string {
	t.Helper()
	tool := among[slices.IndexFunc(among, func(tool tools.Tool) bool { return tool.Name() == "get_callees" })]
	return string(testkit.Must(tool.Invoke(t.Context(), json.RawMessage(`{"name": "moor"}`)))(t))
}

func TestToolsFetchDependenciesThroughTheSteps(t *testing.T) {
	w, project := newWorld(t), harbour(t)
	offline := w.machine(research.Options{ProjectDir: project, Offline: true})
	contains(t, "offline", calleesOfMoor(t, offline.CodeTools()), "tidewatch@1.4.0 is not installed", "!src/wait.ts")

	type discover = research.Step[discovery.Want, research.Discovery]
	var wanted []string
	m := w.machine(research.Options{ProjectDir: project, Steps: research.Steps{Discover: func(next discover) discover {
		return func(ctx context.Context, want discovery.Want) (research.Discovery, error) {
			if wanted = append(wanted, want.Package+"@"+want.Version); !want.Untrusted {
				t.Errorf("%s is trusted", want.Package)
			}
			return next(ctx, want)
		}
	}}})
	for _, tool := range m.CodeTools() {
		if tool.Name() == "get_callers" || tool.Name() == "get_symbol" {
			testkit.Must(tool.Invoke(t.Context(), json.RawMessage(`{"name": "moor"}`)))(t)
		}
	}
	if len(wanted) > 0 {
		t.Errorf("the uses of the project's own function cost %v", wanted)
	}
	for range 2 {
		contains(t, "the callees", calleesOfMoor(t, m.CodeTools()), "src/wait.ts", `"1.4.0"`, "moonphase", `"1.1.0"`)
	}
	if !slices.Equal(wanted, []string{"tidewatch@1.4.0", "moonphase@^1.0.0"}) {
		t.Errorf("fetched %v", wanted)
	}

	testkit.Write(t, project, testkit.Files{
		"node_modules/tidewatch/package.json": `{"name": "tidewatch", "version": "1.4.0", "types": "built.d.ts"}`,
		"node_modules/tidewatch/built.d.ts":   "export declare function waitFor(port: string): void;\n",
	})
	contains(t, "after an install", calleesOfMoor(t, m.CodeTools()), "built.d.ts", "!src/wait.ts")
}

func TestTheCallersOfADependencysFunctionFetchIt(t *testing.T) {
	all := newWorld(t).machine(research.Options{ProjectDir: harbour(t)}).CodeTools()
	callers := all[slices.IndexFunc(all, func(tool tools.Tool) bool { return tool.Name() == "get_callers" })]
	contains(t, "the callers", string(testkit.Must(callers.Invoke(t.Context(), json.RawMessage(`{"name": "waitFor"}`)))(t)), "moor", `"1.4.0"`)
}

func TestOnlyTheProjectMayCauseDownloads(t *testing.T) {
	w, project := newWorld(t), harbour(t)
	m := w.machine(research.Options{ProjectDir: t.TempDir()})
	folder := testkit.Must(m.Fetch(t.Context(), research.Request{Dir: project}))(t)
	defer folder.Close()
	contains(t, "another folder", calleesOfMoor(t, m.SourceTools(folder)), "is not installed", "!fetched")

	installed := w.machine(research.Options{ProjectDir: project, Source: searchdocs.SourceInstalled})
	contains(t, "only what is installed", calleesOfMoor(t, installed.CodeTools()), "is not installed", "!fetched")
}
