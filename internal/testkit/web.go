package testkit

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// WebKey is the only key that a [Web] takes.
const WebKey = "web-test-key"

// GroundedClaims are the sentences of the answer that a [Web] gives as Gemini.
// Each has a link of its own, under /redirect/.
func GroundedClaims() []string {
	return []string{"A widget cache évicts its oldest entry first.", "Widget cache eviction runs on every write.", "A full widget cache never blocks on eviction."}
}

// Web is a site of articles on widget caches, under /docs/ and /blog/, with
// SearXNG, Exa and Gemini's grounding on the same loopback address.
type Web struct {
	URL string

	mu       sync.Mutex
	requests []string
}

// WebOptions configure a [Web].
type WebOptions struct {
	// Hits returns the paths that a query finds.
	Hits func(query string) []string
	// Wrap, if set, sees each request first, and reports whether it has answered it.
	Wrap func(w http.ResponseWriter, r *http.Request) bool
}

// Article returns the two paragraphs of the page at a path. They differ with its last part.
func Article(path string) (first, second string) {
	name := path[strings.LastIndexByte(path, '/')+1:]
	return strings.ReplaceAll("The @ widget cache evicts the @ entry that was used least. Eviction in @ runs whenever @ grows past its bound.", "@", name),
		strings.ReplaceAll("By default the @ widget cache holds 128 @ entries. A larger @ cache trades memory for fewer @ evictions.", "@", name)
}

// NewWeb serves until the test ends.
func NewWeb(t testing.TB, options WebOptions) *Web {
	t.Helper()
	web, mux := &Web{}, http.NewServeMux()
	mux.HandleFunc("GET /search", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("format") != "json" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		web.results(w, options.Hits(r.FormValue("q")), false)
	})
	mux.HandleFunc("POST /search", func(w http.ResponseWriter, r *http.Request) {
		var asked struct {
			Query      string
			NumResults int
			Contents   struct{ Text json.RawMessage }
		}
		if json.NewDecoder(r.Body).Decode(&asked) != nil || r.Header.Get("X-Api-Key") != WebKey {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		hits := options.Hits(asked.Query)
		web.results(w, hits[:min(len(hits), asked.NumResults)], asked.Contents.Text != nil)
	})
	mux.HandleFunc("POST /v1beta/models/", web.ground)
	mux.HandleFunc("POST /v1/models/", web.ground) // the SDK's default
	for _, folder := range []string{"/docs/", "/blog/"} {
		mux.HandleFunc(folder, func(w http.ResponseWriter, r *http.Request) {
			first, second := Article(r.URL.Path)
			fmt.Fprintf(w, "<html lang=en><title>About %s</title><article><h2>Policy</h2><p>%s</p><h2>Size</h2><p>%s</p></article>", r.URL.Path[len(folder):], first, second)
		})
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		web.mu.Lock()
		web.requests = append(web.requests, r.URL.Path)
		web.mu.Unlock()
		if options.Wrap == nil || !options.Wrap(w, r) {
			mux.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	web.URL = server.URL
	return web
}

// Count returns how many requests there were for paths that start with prefix.
func (web *Web) Count(prefix string) int {
	web.mu.Lock()
	defer web.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(web.requests), func(path string) bool { return !strings.HasPrefix(path, prefix) }))
}

func (web *Web) results(w io.Writer, paths []string, withText bool) {
	var results []string
	for _, path := range paths {
		first, second := Article(path)
		extra := `"content": "A snippet."`
		if withText {
			extra = fmt.Sprintf(`"author": null, "text": %q`, first+"\n\n## Size\n\n"+second)
		}
		results = append(results, fmt.Sprintf(`{"url": %q, "title": %q, "publishedDate": null, %s}`, web.URL+path, path, extra))
	}
	fmt.Fprintf(w, `{"results": [%s], "unresponsive_engines": []}`, strings.Join(results, ","))
}

// ground gives its segments by byte offsets alone, and leaves out one that is zero, as Gemini may.
func (web *Web) ground(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if r.Header.Get("X-Goog-Api-Key") != WebKey || !strings.Contains(string(body), `"googleSearch":{}`) || !strings.Contains(string(body), `"urlContext":{}`) {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, `{"error": {"code": 400, "message": "API key %s not valid"}}`, r.Header.Get("X-Goog-Api-Key"))
		return
	}
	var answer string
	var chunks, supports []string
	for i, claim := range GroundedClaims() {
		chunks = append(chunks, fmt.Sprintf(`{"web": {"uri": "%s/redirect/%d", "title": "docs.site%d.example"}}`, web.URL, i, i))
		segment := strings.TrimPrefix(fmt.Sprintf(`"startIndex": %d, "endIndex": %d`, len(answer), len(answer)+len(claim)), `"startIndex": 0, `)
		supports = append(supports, fmt.Sprintf(`{"segment": {%s}, "groundingChunkIndices": [%d]}`, segment, i))
		answer += claim + " "
	}
	fmt.Fprintf(w, `{"candidates": [{"content": {"role": "model", "parts": [{"text": %q}]}, "groundingMetadata": {"webSearchQueries": ["widget cache"],
		"searchEntryPoint": {"renderedContent": "<a class=chip>widget cache</a>"}, "groundingChunks": [%s], "groundingSupports": [%s]}}],
		"usageMetadata": {"promptTokenCount": 11, "candidatesTokenCount": 7}}`, answer, strings.Join(chunks, ","), strings.Join(supports, ","))
}
