package astquery

import (
	"context"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/astquery/check"
	"github.com/searchdocs/searchdocs/internal/code/astquery/indexed"
	"github.com/searchdocs/searchdocs/internal/code/astquery/typescript"
	"github.com/searchdocs/searchdocs/internal/code/index"
	"github.com/searchdocs/searchdocs/internal/code/syntax"
)

// place returns the file or folder that name stands for, "." if it is empty.
func (e *Engine) place(name string) (string, error) {
	if name == "" {
		return ".", nil
	}
	if _, err := e.tree.Stat(name); err != nil {
		return "", err
	}
	return e.tree.Clean(name)
}

// list answers the find queries.
func (e *Engine) list(ctx context.Context, c *checkers, request Request) (answer check.Answer, err error) {
	if _, err := e.place(request.Target); request.File == "" && (err == nil || strings.ContainsAny(request.Target, `/\`) || familyOf(request.Target) != "") {
		request.File, request.Target = request.Target, ""
	} else if err == nil && len(c.filesIn(request.Target)) > 0 && strings.ContainsAny(request.Target, "./") {
		request.Target = "" // a path given twice
	}
	place, err := e.place(request.File)
	if err != nil {
		return answer, err
	}
	switch main := c.main(place); {
	case main == nil:
		answer.Warnings = []string{"There is no code in a supported language in " + place + ", or it is ignored."}
	case request.QueryType == check.FindExports:
		answer, err = main.Exports(ctx, place)
		slices.SortStableFunc(answer.Results, func(a, b check.Result) int { return strings.Compare(a.Name, b.Name) })
	default:
		answer.Results, err = e.declarations(ctx, c, place, request.QueryType)
	}
	part := strings.ToLower(strings.Trim(request.Target, "*"))
	answer.Results = slices.DeleteFunc(answer.Results, func(r check.Result) bool { return !strings.Contains(strings.ToLower(r.Qualified()), part) })
	for i := range answer.Results {
		answer.Results[i].Doc = check.Summary(answer.Results[i].Doc)
	}
	return answer, err
}

func kindsFor(query check.Query) []syntax.Kind {
	switch query {
	case check.FindFunctions:
		return []syntax.Kind{syntax.Function, syntax.Method, syntax.Constructor}
	case check.FindClasses:
		return []syntax.Kind{syntax.Class, syntax.Struct}
	case check.FindInterfaces:
		return []syntax.Kind{syntax.Interface}
	default:
		return []syntax.Kind{syntax.Type, syntax.Enum}
	}
}

// declarations lists from the files' facts: parsed here for a few files, else the index's.
func (e *Engine) declarations(ctx context.Context, c *checkers, place string, query check.Query) ([]check.Result, error) {
	const few = 16
	files := slices.DeleteFunc(slices.Clone(c.filesIn(place)), func(file string) bool { return familyOf(file) == "" })
	var results []check.Result
	collect := func(factsOf func(file string) *syntax.File) error {
		results = nil
		for _, file := range files {
			results = append(results, declaredIn(file, factsOf(file), query)...)
		}
		results = typescript.WithoutBuilds(inOrder(results, query))
		return ctx.Err()
	}
	if len(files) <= few {
		err := collect(func(file string) *syntax.File { return syntax.Parse(ctx, file, c.source.Read(file)) })
		return results, err
	}
	ix, err := e.index(ctx)
	if err == nil {
		err = ix.Read(ctx, index.Symbols, func(v *index.View) error { return collect(v.Facts) })
	}
	return results, err
}

func declaredIn(file string, facts *syntax.File, query check.Query) []check.Result {
	kinds := kindsFor(query)
	if query == check.FindTypes && facts.Language == syntax.Go { // there "type" declares them all
		kinds = append(kinds, syntax.Struct, syntax.Interface)
	}
	var results []check.Result
	for _, symbol := range facts.Symbols {
		if !slices.Contains(kinds, symbol.Kind) || symbol.Flags.Has(syntax.Local|syntax.Option|syntax.Implementation) {
			continue
		}
		r := indexed.Describe(file, symbol)
		if r.Container == "" && symbol.Parent != syntax.None {
			r.Container = facts.Symbols[symbol.Parent].Name
		}
		results = append(results, r)
	}
	return results
}
