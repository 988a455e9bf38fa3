package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/research/report"
)

// chat plays a report's roles at Gemini's chat endpoint.
func chat(w http.ResponseWriter, r *http.Request) bool {
	var asked struct {
		Model    string
		Messages []struct{ Content string }
	}
	if r.URL.Path != "/chat/completions" || json.NewDecoder(r.Body).Decode(&asked) != nil || !strings.Contains(asked.Model, "flash") {
		return false
	}
	reply := testkit.PlayRole(asked.Messages[0].Content + asked.Messages[1].Content)
	fmt.Fprintf(w, `{"choices": [{"message": {"role": "assistant", "content": %q}}]}`, reply)
	return true
}

func TestWhichServicesAReportUses(t *testing.T) {
	for _, c := range []struct {
		env, flags string
		want       string // the kind of source and whether it is a digest, or the error
	}{
		{"GEMINI_API_KEY=KEY", "", "provider false"},
		{"GEMINI_API_KEY=KEY", "--model none", "NO_RESULTS"},
		{"GEMINI_API_KEY=KEY SEARCH_DOCS_SEARXNG_URL=URL", "", "page false"},
		{"SEARCH_DOCS_SEARXNG_URL=URL", "", "page true"},
		{"SEARCH_DOCS_SEARXNG_URL=URL SEARCH_DOCS_ALLOW_HOSTS=", "", "NO_RESULTS"},
		{"GEMINI_API_KEY=KEY SEARCH_DOCS_SEARXNG_URL=URL", "--offline", "NO_RESULTS"},
		{"EXA_API_KEY=KEY", "", "NO_RESULTS"},
		{"EXA_API_KEY=KEY", "--exa", "page true"},
		{"", "--exa", "INVALID_INPUT"},
	} {
		t.Run(c.env+" "+c.flags, func(t *testing.T) {
			web := testkit.NewWeb(t, testkit.WebOptions{Wrap: chat, Hits: func(string) []string { return []string{"/docs/one", "/docs/two"} }})
			const base = "ZAI_API_KEY= GEMINI_API_KEY= EXA_API_KEY= SEARCH_DOCS_MODEL= SEARCH_DOCS_SEARXNG_URL= SEARCH_DOCS_ALLOW_HOSTS=127.0.0.1 " +
				"SEARCH_DOCS_BASE_URL=URL SEARCH_DOCS_EXA_URL=URL GOOGLE_GEMINI_BASE_URL=URL SEARCH_DOCS_CACHE_DIR=DIR SEARCH_DOCS_CONFIG_DIR=DIR "
			for setting := range strings.FieldsSeq(base + c.env) {
				name, value, _ := strings.Cut(setting, "=")
				t.Setenv(name, strings.NewReplacer("KEY", testkit.WebKey, "URL", web.URL, "DIR", t.TempDir()).Replace(value))
			}
			var out, diagnostics bytes.Buffer
			a := &app{stdout: &out, stderr: &diagnostics}
			a.run(t.Context(), append([]string{"report", "widget cache eviction", "--json", "--project", t.TempDir()}, strings.Fields(c.flags)...))
			var got struct {
				report.Report
				Error struct{ Code string }
			}
			err := json.Unmarshal(out.Bytes(), &got)
			outcome := got.Error.Code
			if got.Verdict.Passed {
				outcome = fmt.Sprint(got.Sources[0].Kind, " ", got.Digest)
			}
			if err != nil || outcome != c.want {
				t.Errorf("want %s of %s%s", c.want, &out, &diagnostics)
			}
			var hasTool bool
			m, err := a.machine(func(o *research.Options) { hasTool = o.WebSearch != nil })
			if err != nil || m.Close() != nil || hasTool != (web.Count("/") > 0) {
				t.Errorf("web_search is offered: %t, and the report made %d requests; %v", hasTool, web.Count("/"), err)
			}
		})
	}
}
