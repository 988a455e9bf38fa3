package codetool

import (
	"cmp"
	"context"
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/exact"
	"github.com/searchdocs/searchdocs/internal/code/index"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// use is an edge seen from one end: the symbol at the other, and where the use
// is written.
type use struct {
	Symbol symbolInfo `json:"symbol"`
	File   string     `json:"file"`
	Line   int        `json:"line"`
	Tier   index.Tier `json:"tier"`
}

// direction is one way to follow edges.
type direction struct {
	edges  func(*index.View, index.Symbol, ...index.EdgeKind) []index.Edge
	farEnd func(index.Edge) index.Symbol
}

func inward() direction {
	return direction{edges: (*index.View).Incoming, farEnd: func(e index.Edge) index.Symbol { return e.From }}
}

func outward() direction {
	return direction{edges: (*index.View).Outgoing, farEnd: func(e index.Edge) index.Symbol { return e.To }}
}

// follow returns the edges of one kind at any of the symbols.
func (d direction) follow(v *index.View, symbols []index.Symbol, kind index.EdgeKind) []use {
	var edges []index.Edge
	for _, s := range symbols {
		edges = append(edges, d.edges(v, s, kind)...)
	}
	return d.uses(edges)
}

// uses lists each symbol once a line, in the order of the text.
func (d direction) uses(edges []index.Edge) []use {
	uses, seen := []use{}, map[use]bool{}
	for _, e := range edges {
		u := use{infoOf(d.farEnd(e)), e.From.File, e.Line, e.Tier}
		if e.Kind == index.Contains {
			u.File = e.To.File
		}
		if !seen[u] {
			uses, seen[u] = append(uses, u), true
		}
	}
	slices.SortStableFunc(uses, func(a, b use) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	return uses
}

// neighbours are the distinct symbols at the far end of one kind of edge.
type neighbours struct {
	Edge  index.EdgeKind `json:"edge"`
	Total int            `json:"total"`
	Uses  []use          `json:"uses" jsonschema:"The first use for each symbol"`
}

func (d direction) neighbours(v *index.View, symbols []index.Symbol, limit int) (groups []neighbours, truncated bool) {
	groups = []neighbours{}
	for _, kind := range []index.EdgeKind{index.Contains, index.Extends, index.Implements, index.Calls, index.References, index.Imports, index.ReExports} {
		seen := map[symbolInfo]bool{}
		uses := slices.DeleteFunc(d.follow(v, symbols, kind), func(u use) bool {
			repeated := seen[u.Symbol]
			seen[u.Symbol] = true
			return repeated
		})
		if listed, cut := firstOf(uses, limit); len(uses) > 0 {
			groups, truncated = append(groups, neighbours{kind, len(uses), listed}), truncated || cut
		}
	}
	return groups, truncated
}

type symbolResult struct {
	Symbol    declaration   `json:"symbol"`
	Spans     []lineRange   `json:"spans" jsonschema:"Every part of a partial or merged declaration"`
	Overloads []declaration `json:"overloads,omitempty" jsonschema:"Others of that name, whose edges are included"`
	Outgoing  []neighbours  `json:"outgoing"`
	Incoming  []neighbours  `json:"incoming"`
	Truncated bool          `json:"truncated"`
}

func getSymbol(ctx context.Context, c *call, in symbolArgs) (out symbolResult, err error) {
	err = c.withSymbol(ctx, in, func(v *index.View, symbols []index.Symbol) {
		out = symbolResult{}
		doc := ""
		for _, part := range v.Parts(symbols[0]) {
			out.Spans, doc = append(out.Spans, lineRange{part.File, part.DocLine, part.EndLine}), cmp.Or(doc, part.Doc)
		}
		out.Symbol = declarationOf(symbols[0], doc)
		for _, s := range symbols[1:] {
			out.Overloads = append(out.Overloads, declarationOf(s, s.Doc))
		}
		var cutOut, cutIn bool
		out.Outgoing, cutOut = outward().neighbours(v, symbols, in.limitOr(defaultNeighbours))
		out.Incoming, cutIn = inward().neighbours(v, symbols, in.limitOr(defaultNeighbours))
		out.Truncated = cutOut || cutIn
	})
	return out, err
}

type callersResult struct {
	Symbol    symbolInfo `json:"symbol"`
	Callers   []use      `json:"callers"`
	Indirect  []use      `json:"indirect,omitempty" jsonschema:"Calls to a method that this one overrides or implements"`
	Possible  []use      `json:"possible,omitempty"`
	Truncated bool       `json:"truncated"`
	Warnings  []string   `json:"warnings,omitempty"`
}

func getCallers(ctx context.Context, c *call, in symbolArgs) (out callersResult, err error) {
	warnings := c.refine(ctx, in, withOverridden, (*exact.Tier).Uses)
	err = c.withSymbol(ctx, in, func(v *index.View, symbols []index.Symbol) {
		s := symbols[0]
		out = callersResult{Symbol: infoOf(s), Callers: inward().follow(v, symbols, index.Calls), Warnings: warnings}
		if s.Kind == model.Method {
			out.Indirect = inward().follow(v, overridden(v, s), index.Calls)
			out.Possible = inward().uses(v.Possible(s.Name))
		}
		room := in.limitOr(defaultCalls)
		for _, list := range []*[]use{&out.Callers, &out.Indirect, &out.Possible} {
			kept, cut := firstOf(*list, room)
			*list, room, out.Truncated = kept, room-len(kept), out.Truncated || cut
		}
	})
	return out, err
}

// overridden returns the methods of the same name that the parents of a method's type declare.
func overridden(v *index.View, method index.Symbol) []index.Symbol {
	var found []index.Symbol
	types := []index.Symbol{v.Container(method)}
	seen := map[string]bool{types[0].ID: true}
	for i := 0; i < len(types); i++ {
		kinds := []index.EdgeKind{index.Implements, index.Extends}
		if v.Facts(method.File).Language == model.Go { // where to embed is not to override
			kinds = kinds[:1]
		}
		for _, e := range v.Outgoing(types[i], kinds...) {
			if e.To.Foreign == "" && !seen[e.To.ID] {
				types, seen[e.To.ID] = append(types, e.To), true
				found = append(found, slices.DeleteFunc(v.Members(e.To), func(m index.Symbol) bool { return m.Name != method.Name })...)
			}
		}
	}
	return found
}

type calleesResult struct {
	Symbol    symbolInfo `json:"symbol"`
	Callees   []use      `json:"callees"`
	Truncated bool       `json:"truncated"`
	Warnings  []string   `json:"warnings,omitempty"`
}

func getCallees(ctx context.Context, c *call, in symbolArgs) (out calleesResult, err error) {
	out.Warnings = c.refine(ctx, in, asNamed, (*exact.Tier).Calls)
	err = c.withSymbol(ctx, in, func(v *index.View, symbols []index.Symbol) {
		out.Symbol = infoOf(symbols[0])
		out.Callees, out.Truncated = firstOf(outward().uses(callsWithin(v, symbols)), in.limitOr(defaultCalls))
	})
	return out, err
}

// callsWithin returns the calls written in the symbols, or in any that they enclose.
func callsWithin(v *index.View, symbols []index.Symbol) []index.Edge {
	inside := map[string]map[int]bool{}
	for _, s := range symbols {
		for _, part := range v.Parts(s) {
			if inside[part.File] == nil {
				inside[part.File] = map[int]bool{}
			}
			inside[part.File][part.Index] = true
		}
	}
	var calls []index.Edge
	for file, within := range inside {
		for i, s := range v.Facts(file).Symbols { // parents come first
			within[i] = within[i] || within[s.Parent]
		}
		calls = append(calls, slices.DeleteFunc(v.FileEdges(file, index.Calls), func(e index.Edge) bool { return !within[e.From.Index] })...)
	}
	return calls
}
