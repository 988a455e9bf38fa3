package websearch_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"google.golang.org/genai"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/research/websearch"
	"github.com/searchdocs/searchdocs/research/websearch/gemini"
)

func searchers(t *testing.T, url, key string) map[string]websearch.Searcher {
	t.Helper()
	client, err := genai.NewClient(t.Context(), &genai.ClientConfig{APIKey: key, Backend: genai.BackendGeminiAPI, HTTPOptions: genai.HTTPOptions{BaseURL: url}})
	if err != nil {
		t.Fatal(err)
	}
	return map[string]websearch.Searcher{
		"SearXNG": websearch.SearXNG{URL: url + "/search/"}, "Exa": websearch.Exa{APIKey: key, BaseURL: url},
		"Gemini": websearch.Gemini{APIKey: key, BaseURL: url}, "Gemini SDK": gemini.New(client, ""),
	}
}

func TestEverySearcherFinds(t *testing.T) {
	web := testkit.NewWeb(t, testkit.WebOptions{Hits: func(query string) []string { return []string{"/docs/" + query} }})
	for name, searcher := range searchers(t, web.URL, testkit.WebKey) {
		got, err := searcher.Search(t.Context(), websearch.Query{Text: "a&b"})
		switch isGemini := searcher.Name() == "Gemini"; {
		case err != nil || isGemini != (got.Answer != nil) || isGemini != (len(got.Hits) == 0):
			t.Errorf("%s: %+v, %v", name, got, err)
		case isGemini:
			for i, claim := range testkit.GroundedClaims() {
				if got.Answer.Links[i].Claims[0] != claim || got.Usage.Tokens() != 18 || got.Answer.Suggestions == "" {
					t.Errorf("%s: %+v", name, got.Answer)
				}
			}
		case got.Hits[0].URL != web.URL+"/docs/a&b" || (got.Hits[0].Text != "") != (name == "Exa"):
			t.Errorf("%s: %+v", name, got.Hits)
		}
		out, err := websearch.Tool(searcher).Invoke(t.Context(), []byte(`{"query": "x"}`))
		if err != nil || !strings.Contains(string(out), "/docs/x") && !strings.Contains(string(out), "oldest entry") || strings.Contains(string(out), "/redirect/") {
			t.Errorf("%s as a tool: %s, %v", name, out, err)
		}
	}
}

func TestEverySearcherTypesItsFailures(t *testing.T) {
	const key = "a-secret-key"
	for status, want := range map[int]searchdocs.Code{
		200: "", 401: searchdocs.CodeAuthRequired, 402: searchdocs.CodeQuotaExceeded, 429: searchdocs.CodeRateLimited, 503: searchdocs.CodeNetwork,
	} {
		web := testkit.NewWeb(t, testkit.WebOptions{Wrap: func(w http.ResponseWriter, _ *http.Request) bool {
			w.WriteHeader(status)
			fmt.Fprintf(w, `{"error": {"code": %d, "message": %q}, "candidates": [{"content": {"parts": [{"text": "From memory."}]}}]}`, status, key)
			return true
		}})
		for name, searcher := range searchers(t, web.URL, key) {
			got, err := searcher.Search(t.Context(), websearch.Query{Text: "x"})
			if got.Answer != nil || len(got.Hits) > 0 || (err == nil) != (want == "") {
				t.Errorf("%s on %d: %+v, %v", name, status, got, err)
			} else if err != nil {
				if e := searchdocs.AsError(err, ""); e.Code != want || e.Retryable != (status >= 429) || strings.Contains(e.Message, key) {
					t.Errorf("%s on %d: %+v", name, status, e)
				}
			}
		}
	}
}

func TestAKeyFollowsNoRedirect(t *testing.T) {
	other := testkit.NewWeb(t, testkit.WebOptions{Hits: func(string) []string { return nil }})
	server := httptest.NewServer(http.RedirectHandler(other.URL+"/search", http.StatusTemporaryRedirect))
	defer server.Close()
	if _, err := (websearch.Exa{APIKey: testkit.WebKey, BaseURL: server.URL}).Search(t.Context(), websearch.Query{Text: "x"}); err == nil || other.Count("/") > 0 {
		t.Errorf("%v, after %d requests", err, other.Count("/"))
	}
}
