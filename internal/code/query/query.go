// Package query answers the ten queries of ast_query about one source.
//
// It finds the declaration that a request means and leaves the rest to the
// checker of its language: package golang (go/types), package typescript (our
// own), or package indexed (the code graph) for every other. The first two read
// files directly, so they never wait for the index.
package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/query/indexed"
	"github.com/searchdocs/searchdocs/internal/source/files/tree"
)

// The tiers that can give a result.
const (
	TierBuiltin = "builtin"
	TierExact   = "exact"
)

const defaultLimit = 100

// Request is one query.
type Request struct {
	QueryType model.Query
	// Target is Name or Type.member, or file#Name as candidates are spelled. For
	// the find queries it is a path, or else part of the names wanted.
	Target string
	// File is the file or folder to list, or the one where Target is declared.
	File  string
	Limit int
	// Exact, if set, is asked first. If it fails, the built-in tier answers.
	Exact ExactTier
}

// ExactTier answers a query about a declaration that the built-in tier has
// found. It returns false for a query or a language that it leaves to that tier.
type ExactTier func(ctx context.Context, query model.Query, about model.Result) (results []model.Result, handled bool, err error)

// Response is the answer to a [Request].
type Response struct {
	Results   []model.Result `json:"results"`
	Truncated bool           `json:"truncated"`
	// Warnings say what may be missing from the results, and where to find it.
	Warnings []string `json:"warnings"`
}

// Engine answers queries about one source. It is safe for concurrent use, and
// holds nothing that needs closing.
type Engine struct {
	tree  *tree.Tree
	index indexed.Opener
	// turn guards current, whose checkers take one call at a time.
	turn    chan struct{}
	current *checkers
}

// New returns an engine that has read nothing yet. It calls index only for
// languages and queries that need one.
func New(files *tree.Tree, index indexed.Opener) *Engine {
	return &Engine{tree: files, index: index, turn: make(chan struct{}, 1)}
}

// Query answers a request. Every error is a [*searchdocs.Error].
func (e *Engine) Query(ctx context.Context, request Request) (Response, error) {
	request.Target = strings.TrimSpace(request.Target)
	if len(request.Target) > limit.PatternBytes {
		return Response{}, limit.Exceeded(searchdocs.TypeInput, "the target", limit.PatternBytes, "bytes", "Give one name, such as Type.member.")
	}
	var answer model.Answer
	err := e.with(ctx, func(c *checkers) (err error) {
		answer, err = e.answer(ctx, c, request)
		return err
	})
	if err != nil {
		return Response{}, err
	}
	return respond(answer, cmp.Or(max(0, request.Limit), defaultLimit)), nil
}

func (e *Engine) answer(ctx context.Context, c *checkers, request Request) (model.Answer, error) {
	switch request.QueryType {
	case model.FindFunctions, model.FindClasses, model.FindInterfaces, model.FindTypes, model.FindExports:
		return e.list(ctx, c, request)
	case model.GetSignature, model.ResolveType, model.GetReferences, model.GetImplementations, model.GetExtensions:
		match, err := e.target(ctx, c, request)
		if err != nil {
			return model.Answer{}, err
		}
		return ask(ctx, match, request)
	}
	return model.Answer{}, limit.InvalidInput("%q is not a query type", request.QueryType).WithHint("Use find_functions, find_classes, find_interfaces, " +
		"find_types, find_exports, get_signature, resolve_type, get_references, get_implementations or get_extensions.")
}

func ask(ctx context.Context, match model.Match, request Request) (model.Answer, error) {
	var warnings []string
	if request.Exact != nil {
		results, handled, err := request.Exact(ctx, request.QueryType, match.Result)
		if err != nil {
			warnings = []string{FellBack(err)}
		} else if handled {
			for i := range results {
				results[i].Tier = cmp.Or(results[i].Tier, TierExact)
			}
			return model.Answer{Results: inOrder(results, request.QueryType)}, nil
		}
	}
	answer, err := match.Answer(ctx, request.QueryType)
	if len(answer.Results) == 0 && request.QueryType == model.GetSignature {
		answer.Warnings = append(answer.Warnings, match.Qualified()+" is not known to be callable; it is declared at "+
			match.Location.String()+" as: "+match.Signature)
	}
	return model.Answer{Results: inOrder(answer.Results, request.QueryType), Warnings: append(warnings, answer.Warnings...)}, err
}

// FellBack returns the warning for a failure of the exact tier.
func FellBack(err error) string {
	cause := searchdocs.AsError(err, searchdocs.TypeAST)
	return strings.TrimSpace("The built-in tier answered, not a language server: " + cause.Message + ". " + cause.Hint)
}

// inOrder sorts by place, with tests and examples last. Overloads keep their
// order, which decides the one that a call gets.
func inOrder(results []model.Result, query model.Query) []model.Result {
	if query == model.GetSignature {
		return results
	}
	rank := func(r model.Result) int {
		if model.IsAuxiliary(r.Location.File) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(results, func(a, b model.Result) int {
		if a.Location.File != b.Location.File {
			return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Location.File, b.Location.File))
		}
		return cmp.Or(a.Location.Line-b.Location.Line, a.Location.Column-b.Location.Column)
	})
	return slices.CompactFunc(results, func(a, b model.Result) bool { return a.Location == b.Location && a.Qualified() == b.Qualified() })
}

func respond(answer model.Answer, most int) Response {
	response := Response{
		Results:   append([]model.Result{}, answer.Results[:min(most, len(answer.Results))]...),
		Truncated: len(answer.Results) > most,
		Warnings:  append([]string{}, answer.Warnings...),
	}
	for i := range response.Results {
		r := &response.Results[i]
		r.Tier = cmp.Or(r.Tier, TierBuiltin)
		r.Parameters, r.Properties = append([]model.Parameter{}, r.Parameters...), append([]model.Property{}, r.Properties...)
	}
	return response
}

// API lists the public API of the package in a folder of the source, "." for all of it.
func (e *Engine) API(ctx context.Context, dir string) (entries []model.APIEntry, err error) {
	err = e.with(ctx, func(c *checkers) error {
		if dir != "." {
			c = e.newCheckers(&model.Source{Paths: c.source.Under(dir), Read: c.source.Read})
		}
		if main := c.main(dir); main != nil {
			entries, err = main.API(ctx)
		}
		return err
	})
	return entries, err
}
