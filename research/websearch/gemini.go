package websearch

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
)

// DefaultGeminiModel is a current Flash model.
const DefaultGeminiModel = "gemini-3.7-flash"

const (
	geminiURL = "https://generativelanguage.googleapis.com"
	// geminiURLs is how many URL context takes in one request.
	geminiURLs = 20
)

// Gemini searches with Google Search grounding and URL context. Gemini sends no
// page text, and its terms bar fetching or storing its links, so a search gives
// an [Answer] and never hits.
type Gemini struct {
	APIKey string
	// Model is [DefaultGeminiModel] unless set.
	Model string
	// BaseURL replaces Gemini's address, as $GOOGLE_GEMINI_BASE_URL does.
	BaseURL string
	// Generate, if set, calls generateContent with those two tools in place of
	// plain HTTP, and returns the response. Package gemini does so with Google's SDK.
	Generate func(ctx context.Context, model, prompt string) (json.RawMessage, error)
}

type geminiPart struct {
	Text    string `json:"text"`
	Thought bool   `json:"thought,omitempty"`
}

type geminiContent struct {
	Parts []geminiPart `json:"parts"`
}

type geminiRequest struct {
	Contents []geminiContent       `json:"contents"`
	Tools    []map[string]struct{} `json:"tools"`
}

type geminiReply struct {
	Candidates    []geminiCandidate
	UsageMetadata struct{ PromptTokenCount, ToolUsePromptTokenCount, CandidatesTokenCount, ThoughtsTokenCount int }
}

type geminiCandidate struct {
	Content           geminiContent
	GroundingMetadata struct {
		WebSearchQueries  []string
		SearchEntryPoint  struct{ RenderedContent string }
		GroundingChunks   []struct{ Web struct{ URI, Title string } }
		GroundingSupports []struct {
			Segment               geminiSegment
			GroundingChunkIndices []int
		}
	}
}

// geminiSegment is a part of the answer: its text, or byte offsets into one part.
type geminiSegment struct {
	Text                            string
	PartIndex, StartIndex, EndIndex uint
}

// Name returns "Gemini".
func (Gemini) Name() string { return "Gemini" }

// Search has the model search and answer. An answer that no page supports is
// from its memory, and so counts as nothing found.
func (g Gemini) Search(ctx context.Context, query Query) (Results, error) {
	generate := g.Generate
	if generate == nil {
		generate = g.post
	}
	raw, err := generate(ctx, cmp.Or(g.Model, DefaultGeminiModel), geminiPrompt(query))
	if err != nil {
		if failure := searchdocs.AsError(err, searchdocs.TypeSearch); !failure.Retryable { // it refuses a bad key as a bad request
			err = failure.WithHint("Check GEMINI_API_KEY, and that the model exists and can search.")
		}
		return Results{}, err
	}
	var reply geminiReply
	if json.Unmarshal(raw, &reply) != nil {
		return Results{}, notJSON()
	}
	u := reply.UsageMetadata
	results := Results{Usage: searchdocs.Usage{InputTokens: u.PromptTokenCount + u.ToolUsePromptTokenCount, OutputTokens: u.CandidatesTokenCount + u.ThoughtsTokenCount, Steps: 1}}
	if len(reply.Candidates) > 0 {
		results.Answer = reply.Candidates[0].answer(g.Name())
	}
	return results, nil
}

func (g Gemini) post(ctx context.Context, model, prompt string) (json.RawMessage, error) {
	base := strings.TrimRight(cmp.Or(g.BaseURL, os.Getenv("GOOGLE_GEMINI_BASE_URL"), geminiURL), "/")
	return post[json.RawMessage](ctx, base+"/v1beta/models/"+url.PathEscape(model)+":generateContent", "X-Goog-Api-Key", g.APIKey, geminiRequest{
		Contents: []geminiContent{{Parts: []geminiPart{{Text: prompt}}}},
		Tools:    []map[string]struct{}{{"googleSearch": {}}, {"urlContext": {}}},
	})
}

func geminiPrompt(query Query) string {
	lines := []string{"Search the web, and answer from what you find, in short factual paragraphs. Prefer primary sources.", "Question: " + query.Text}
	if query.Language != "" {
		lines = append(lines, "Use sources in the language "+query.Language+", and answer in it.")
	}
	if len(query.URLs) > 0 {
		lines = append(lines, "Read these too: "+strings.Join(query.URLs[:min(len(query.URLs), geminiURLs)], " "))
	}
	return strings.Join(lines, "\n")
}

func (c geminiCandidate) answer(provider string) *Answer {
	grounding := c.GroundingMetadata
	answer := &Answer{Provider: provider, Queries: append([]string{}, grounding.WebSearchQueries...), Suggestions: grounding.SearchEntryPoint.RenderedContent}
	for _, part := range c.Content.Parts {
		if !part.Thought {
			answer.Text += part.Text
		}
	}
	isSupported := false
	for i, chunk := range grounding.GroundingChunks {
		link := Link{URL: chunk.Web.URI, Title: chunk.Web.Title, Claims: []string{}}
		for _, support := range grounding.GroundingSupports {
			claim := support.Segment.in(c.Content.Parts)
			if slices.Contains(support.GroundingChunkIndices, i) && claim != "" && strings.Contains(answer.Text, claim) {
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

func (s geminiSegment) in(parts []geminiPart) string {
	if s.Text != "" || s.PartIndex >= uint(len(parts)) || s.StartIndex > s.EndIndex || s.EndIndex > uint(len(parts[s.PartIndex].Text)) {
		return s.Text
	}
	return parts[s.PartIndex].Text[s.StartIndex:s.EndIndex]
}
