package research_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/tools"
)

func toolMachine(t *testing.T) *research.Machine {
	t.Helper()
	m, err := research.NewMachine(research.Options{CacheDir: t.TempDir(), ConfigDir: t.TempDir(), Offline: true, ProjectDir: testkit.Folder(t, map[string]string{
		"package.json":                       `{"dependencies": {"sprocket": "^2.0.0"}}`,
		"node_modules/sprocket/package.json": `{"name": "sprocket", "version": "2.7.1"}`,
		"node_modules/sprocket/retry.ts":     "/** Retries a task three times. */\nexport function retry() {}\n",
	})})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { m.Close() })
	return m
}

func invokeSearch(t *testing.T, tool tools.Tool, args string) (result research.Result) {
	t.Helper()
	out, err := tool.Invoke(t.Context(), json.RawMessage(args))
	if err == nil {
		err = json.Unmarshal(out, &result)
	}
	if err != nil {
		t.Fatalf("%s: %v", args, err)
	}
	return result
}

func TestSearchToolBoundToASession(t *testing.T) {
	m := toolMachine(t)
	first := invokeSearch(t, m.SearchTool(research.Request{}), `{"query": "how are tasks retried?", "package": "sprocket@2"}`)
	bound := m.SearchTool(research.Request{SessionID: first.SessionID})
	if strings.Contains(string(bound.InputSchema()), `"sessionId"`) {
		t.Error("a bound tool lets its caller choose the session")
	}
	if got := invokeSearch(t, bound, `{"query": "how many times?"}`); got.SessionID != first.SessionID || got.Metadata.Version != "2.7.1" {
		t.Errorf("the follow-up gave %+v", got)
	}
	cleared := invokeSearch(t, bound, `{"query": "retry in sprocket", "clearSession": true}`)
	if got := invokeSearch(t, bound, `{"query": "how many times?"}`); cleared.SessionID == first.SessionID || got.SessionID != cleared.SessionID {
		t.Errorf("sessions: %s, cleared to %s, then %s", first.SessionID, cleared.SessionID, got.SessionID)
	}
}

func TestToolsDoNotTrustTheirCaller(t *testing.T) {
	m := toolMachine(t)
	_, err := m.Run(t.Context(), research.Request{Query: "how do I retry?"})
	usersRun := searchdocs.AsError(err, "").Details.RunID
	elsewhere := testkit.Folder(t, map[string]string{"package.json": `{"name": "elsewhere", "version": "1.0.0"}`})
	quoted, _ := json.Marshal(elsewhere)
	search, parallel, grep := m.SearchTool(research.Request{}), m.ResearchTool(research.Request{}), m.CodeTools()[0]
	for _, tc := range []struct {
		tool tools.Tool
		args string
		want searchdocs.Code
	}{
		{search, `{"query": "sprocket", "runId": "` + usersRun + `"}`, searchdocs.CodeRunNotFound},
		{search, `{"query": "what is this?", "package": "http://127.0.0.1:1/acme/sprocket"}`, searchdocs.CodeInvalidURL},
		{grep, `{"pattern": ".", "package": "http://127.0.0.1:1/acme/sprocket"}`, searchdocs.CodeInvalidURL},
		{grep, `{"pattern": ".", "package": "file://` + string(quoted[1:]) + `}`, searchdocs.CodeInvalidURL},
		{grep, `{"pattern": ".", "package": ` + string(quoted) + `}`, ""},
		{search, `{"query": "what is this?", "package": ` + string(quoted) + `}`, ""},
		{parallel, `{"prompts": []}`, searchdocs.CodeInvalidInput},
		{parallel, `{"prompts": [` + strings.Repeat(`"a",`, limit.Prompts) + `"a"]}`, searchdocs.CodeLimitExceeded},
	} {
		if out, err := tc.tool.Invoke(t.Context(), json.RawMessage(tc.args)); err == nil || tc.want != "" && !searchdocs.HasCode(err, tc.want) {
			t.Errorf("%s %.80s: got %s, %v; want %s", tc.tool.Name(), tc.args, out, err, tc.want)
		}
	}
}
