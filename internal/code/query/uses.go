package query

import (
	"context"
	"maps"
	"slices"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/general"
	"github.com/searchdocs/searchdocs/internal/code/graph"
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// builtIn answers a query about a declaration with no language server.
func (c *checkers) builtIn(ctx context.Context, match model.Match, query model.Query) (model.Answer, error) {
	language := lang.In(c.Source(), match.Location.File).Language
	_, isLinker := c.Checker(language).(model.Linker)
	hasChecker := language.Checker != nil
	switch {
	case query == model.GetSignature || query == model.ResolveType || len(match.Sites) == 0:
	case query == model.GetReferences && (isLinker || !hasChecker):
		return c.references(match), nil
	case !hasChecker || match.Sites[0].Source != c.Source():
		var answer model.Answer
		for _, s := range c.Subtypes(c.SymbolAt(match.Sites[0]), query == model.GetImplementations) {
			answer.Results = append(answer.Results, general.New(c.Resolver, nil, general.Rules{}).Describe(s))
		}
		return answer, nil
	}
	return match.Answer(ctx, query)
}

func (c *checkers) references(match model.Match) (answer model.Answer) {
	uses, possible := c.UsesOf(match.Sites...)
	for _, use := range match.LocalUses {
		uses = append(uses, graph.Use{Use: use, File: match.Location.File, Tier: graph.BuiltIn})
	}
	places := map[string][]string{}
	for _, use := range uses {
		if use.Excluded != "" {
			warning := "These files use the name but are " + use.Excluded
			places[warning] = append(places[warning], use.File)
		}
	}
	answer.Results = References(c.Graph, slices.DeleteFunc(uses, func(use graph.Use) bool { return use.Excluded != "" }))
	for i := range answer.Results {
		answer.Results[i] = answer.Results[i].From(match.Sites[0].Source, c.Source())
	}
	for _, use := range possible {
		warning := model.WarnUnresolved + ", since " + use.Unknown
		places[warning] = append(places[warning], model.Span{File: use.File, Line: use.Line}.String())
	}
	for _, warning := range slices.Sorted(maps.Keys(places)) {
		answer.Warnings = append(answer.Warnings, model.Warn(warning, places[warning])...)
	}
	return answer
}

// References returns uses as results, without those that only import or export.
func References(g *graph.Graph, uses []graph.Use) (results []model.Result) {
	var (
		file  string
		lines []string
	)
	for _, use := range uses {
		if use.Kind == model.Imports || use.Kind == model.ReExports {
			continue
		}
		if use.File != file {
			file, lines = use.File, text.Lines(string(g.Source().Read(use.File)))
		}
		r := model.Result{
			Name: use.Name, Kind: model.KindReference, Tier: string(use.Tier),
			Location: model.Span{File: file, Line: use.Line, Column: use.Column, EndLine: use.Line},
		}
		in := g.In(use)
		for in.Flags.Has(model.Local|model.Option) && !in.Kind.IsCallable() && !in.Kind.IsType() && in.Parent != model.None {
			in = g.File(in.File).Symbol(in.Parent)
		}
		if in.Kind != model.WholeFile {
			r.Container = in.Qualified
		}
		if 0 < use.Line && use.Line <= len(lines) {
			line := lines[use.Line-1]
			r.Signature = model.LineAt([]byte(line), min(len(line), max(0, use.Column-1)))
		}
		results = append(results, r)
	}
	return results
}

// imported returns the declarations in dependencies that the source uses under a
// name. Each is described by the checker of its own package.
func (c *checkers) imported(ctx context.Context, name string) (matches []model.Match, _ error) {
	for _, s := range c.Imported(name) {
		if slices.ContainsFunc(matches, func(m model.Match) bool { return slices.Contains(m.Sites, s.Site()) }) {
			continue // an overload
		}
		found, err := c.Of(s.Source).Checker(lang.In(s.Source, s.File).Language).Lookup(ctx, s.Qualified, s.File)
		if err != nil {
			return nil, err
		}
		match := model.Match{Result: s.Describe(), Answer: func(context.Context, model.Query) (model.Answer, error) {
			return model.Answer{Results: []model.Result{s.Describe()}}, nil
		}}
		if len(found) > 0 {
			match = found[0]
		}
		match.Sites = text.AppendDistinct(c.SitesOf(s), match.Sites...)
		matches = append(matches, match.From(s.Source, c.Source()))
	}
	return matches, nil
}
