// Package gemini searches with Gemini's Google Search grounding and URL context,
// through Google's SDK. It is a package of its own so that only hosts who want
// it link that SDK.
//
// Gemini sends no page text, and its terms bar fetching or storing its links. A
// search therefore gives a [websearch.Answer], never hits.
package gemini

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"google.golang.org/genai"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/web"
	"github.com/searchdocs/searchdocs/research/websearch"
)

// DefaultModel is a current Flash model.
const DefaultModel = "gemini-3.7-flash"

// maxURLs is how many URL context takes in one request.
const maxURLs = 20

// Searcher is a [websearch.Searcher]. It needs only a key.
type Searcher struct {
	APIKey string
	// Model is [DefaultModel] unless set.
	Model string
	// BaseURL replaces Gemini's address, as $GOOGLE_GEMINI_BASE_URL does.
	BaseURL string
}

// Name returns "Gemini".
func (Searcher) Name() string { return "Gemini" }

// Search has the model search and answer. An answer that no page supports is
// from its memory, and so counts as nothing found.
func (s Searcher) Search(ctx context.Context, query websearch.Query) (websearch.Results, error) {
	client, err := genai.NewClient(ctx, &genai.ClientConfig{
		APIKey: s.APIKey, Backend: genai.BackendGeminiAPI, HTTPOptions: genai.HTTPOptions{BaseURL: s.BaseURL},
		// A redirect would carry the key's header to another host.
		HTTPClient: &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	})
	if err != nil { // its text may hold the key
		return websearch.Results{}, searchdocs.Errorf(searchdocs.TypeSearch, searchdocs.CodeAuthRequired, "Gemini needs a key").WithHint("Set GEMINI_API_KEY.")
	}
	response, err := client.Models.GenerateContent(ctx, cmp.Or(s.Model, DefaultModel), genai.Text(prompt(query)), &genai.GenerateContentConfig{
		Tools: []*genai.Tool{{GoogleSearch: &genai.GoogleSearch{}}, {URLContext: &genai.URLContext{}}},
	})
	if err != nil {
		return websearch.Results{}, failure(err)
	}
	var results websearch.Results
	if u := response.UsageMetadata; u != nil {
		results.Usage = searchdocs.Usage{
			InputTokens: int(u.PromptTokenCount + u.ToolUsePromptTokenCount), OutputTokens: int(u.CandidatesTokenCount + u.ThoughtsTokenCount), Steps: 1,
		}
	}
	if len(response.Candidates) > 0 && response.Candidates[0] != nil {
		results.Answer = s.answer(response.Candidates[0])
	}
	return results, nil
}

func prompt(query websearch.Query) string {
	lines := []string{"Search the web, and answer from what you find, in short factual paragraphs. Prefer primary sources.", "Question: " + query.Text}
	if query.Language != "" {
		lines = append(lines, "Use sources in the language "+query.Language+", and answer in it.")
	}
	if len(query.URLs) > 0 {
		lines = append(lines, "Read these too: "+strings.Join(query.URLs[:min(len(query.URLs), maxURLs)], " "))
	}
	return strings.Join(lines, "\n")
}

func (s Searcher) answer(candidate *genai.Candidate) *websearch.Answer {
	grounding := candidate.GroundingMetadata
	if grounding == nil || candidate.Content == nil {
		return nil
	}
	answer := &websearch.Answer{Provider: s.Name(), Queries: append([]string{}, grounding.WebSearchQueries...)}
	for _, part := range candidate.Content.Parts {
		if part != nil && !part.Thought {
			answer.Text += part.Text
		}
	}
	if grounding.SearchEntryPoint != nil {
		answer.Suggestions = grounding.SearchEntryPoint.RenderedContent
	}
	isSupported := false
	for i, chunk := range grounding.GroundingChunks {
		if chunk == nil || chunk.Web == nil {
			continue
		}
		link := websearch.Link{URL: chunk.Web.URI, Title: chunk.Web.Title, Claims: []string{}}
		for _, support := range grounding.GroundingSupports {
			if support == nil || !slices.Contains(support.GroundingChunkIndices, int32(i)) {
				continue
			}
			if claim := claimOf(support.Segment, candidate.Content.Parts); claim != "" && strings.Contains(answer.Text, claim) {
				link.Claims, isSupported = append(link.Claims, claim), true
			}
		}
		answer.Links = append(answer.Links, link)
	}
	if !isSupported {
		return nil
	}
	return answer
}

// claimOf returns a segment's text, which may be given only as byte offsets into one part.
func claimOf(segment *genai.Segment, parts []*genai.Part) string {
	if segment == nil {
		return ""
	}
	index, start, end := int(segment.PartIndex), int(segment.StartIndex), int(segment.EndIndex)
	if segment.Text != "" || index < 0 || index >= len(parts) || parts[index] == nil || start < 0 || start > end || end > len(parts[index].Text) {
		return segment.Text
	}
	return parts[index].Text[start:end]
}

// failure leaves out what the server said, which may quote the key.
func failure(err error) error {
	refusal, refused := errors.AsType[genai.APIError](err)
	switch {
	case !refused:
		return web.Unreachable(err)
	case refusal.Code == http.StatusBadRequest && strings.Contains(refusal.Message, "API key"):
		return web.Refused(http.StatusUnauthorized, "").WithHint("Check GEMINI_API_KEY.")
	case refusal.Code == http.StatusBadRequest || refusal.Code == http.StatusNotFound:
		return web.Refused(refusal.Code, "").WithHint("Check that the model exists and can search.")
	}
	return web.Refused(refusal.Code, "")
}
