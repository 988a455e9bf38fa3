package codetool

import (
	"context"
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/exact"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

type callersResult struct {
	Symbol    symbolInfo `json:"symbol"`
	Callers   []use      `json:"callers"`
	Indirect  []use      `json:"indirect,omitempty" jsonschema:"Calls to a method that this one overrides or implements"`
	Possible  []use      `json:"possible,omitempty"`
	Truncated bool       `json:"truncated"`
	Warnings  []string   `json:"warnings,omitempty"`
}

type calleesResult struct {
	Symbol    symbolInfo    `json:"symbol"`
	Callees   []use         `json:"callees"`
	Unknown   []unknownCall `json:"unknown,omitempty" jsonschema:"Calls that could not be followed to a declaration"`
	Truncated bool          `json:"truncated"`
	Warnings  []string      `json:"warnings,omitempty"`
}

// unknownCall is a call that has no declaration to show.
type unknownCall struct {
	Name    string `json:"name"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Missing bool   `json:"missing,omitempty" jsonschema:"It is proved not to exist"`
	Reason  string `json:"reason,omitempty"`
}

func getCallers(ctx context.Context, c *call, in symbolArgs) (out callersResult, err error) {
	err = c.withUsedSymbol(ctx, in, func(g codeGraph, symbols []model.Symbol) {
		s := symbols[0]
		var overridden []model.Symbol
		if s.Kind == model.Method {
			overridden = g.Overridden(s)
		}
		out = callersResult{Symbol: g.infoOf(s), Warnings: c.refine(ctx, g, slices.Concat(symbols, overridden), (*exact.Tier).Uses)}
		direct, possible := g.UsesOf(g.SitesOf(symbols...)...)
		if out.Callers = g.users(direct, model.Calls); s.Kind == model.Method {
			indirect, _ := g.UsesOf(g.SitesOf(overridden...)...)
			out.Indirect, out.Possible = g.users(indirect, model.Calls), g.users(possible)
		} else {
			out.Possible = g.users(possible, model.Calls)
		}
		room := in.limitOr(defaultCalls)
		for _, list := range []*[]use{&out.Callers, &out.Indirect, &out.Possible} {
			kept, cut := firstOf(*list, room)
			*list, room, out.Truncated = kept, room-len(kept), out.Truncated || cut
		}
		out.Warnings = append(out.Warnings, g.damaged(s, out.Callers, out.Indirect, out.Possible)...)
	})
	return out, err
}

func getCallees(ctx context.Context, c *call, in symbolArgs) (out calleesResult, err error) {
	err = c.withSymbol(ctx, in, func(g codeGraph, symbols []model.Symbol) {
		s := symbols[0]
		out = calleesResult{Symbol: g.infoOf(s), Warnings: append(c.refine(ctx, g, symbols, (*exact.Tier).Calls), g.damaged(s)...)}
		home := g.Of(s.Source)
		var callees listing
		for _, s := range symbols {
			for _, u := range home.UsesIn(s, true) {
				if u.Kind != model.Calls {
					continue
				}
				if !u.Found() {
					out.Unknown = append(out.Unknown, unknownCall{u.Name, u.File, u.Line, u.Missing, u.Unknown})
					continue
				}
				for _, to := range home.Targets(u) {
					callees.add(use{g.infoOf(to), u.File, u.Line, u.Tier})
				}
			}
		}
		var cutCallees, cutUnknown bool
		out.Callees, cutCallees = firstOf(callees.sorted(), in.limitOr(defaultCalls))
		out.Unknown, cutUnknown = firstOf(out.Unknown, in.limitOr(defaultNeighbours))
		out.Truncated = cutCallees || cutUnknown
	})
	return out, err
}
