package graph

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Edge is one use, at Line and Column of From's file. Either end may be a whole
// file. To may lie in a dependency, or be foreign if that could not be read.
type Edge struct {
	Kind         model.EdgeKind
	From, To     model.Symbol
	Line, Column int
	Tier         Tier
}

// In returns the symbol that a use is written in, or else its file.
func (g *Graph) In(use Use) model.Symbol {
	f := g.File(use.File)
	s := f.Symbol(f.Enclosing(use.Use, f.Refs))
	if s.Kind == model.Impl && use.Kind == model.Implements {
		return g.Container(s)
	}
	return s
}

// Targets returns the symbols that a use refers to, each once.
func (g *Graph) Targets(use Use) []model.Symbol {
	if !use.Found() && use.Import != "" {
		return []model.Symbol{model.ForeignSymbol(use.Import, strings.TrimPrefix(use.Name, use.Import))}
	}
	var targets []model.Symbol
	for _, site := range use.Sites {
		if s := g.SymbolAt(site); !slices.ContainsFunc(targets, s.Same) {
			targets = append(targets, s)
		}
	}
	return targets
}

// edges returns those of the wanted kinds, or of all, that a use makes to the targets.
func (g *Graph) edges(use Use, targets []model.Symbol, kinds []model.EdgeKind) (edges []Edge) {
	made := []model.EdgeKind{use.Kind}
	if (use.Kind == model.Extends || use.Kind == model.Implements) && use.Found() {
		made = append(made, model.References)
	}
	for _, kind := range made {
		for _, to := range targets {
			if wants(kinds, kind) {
				edges = append(edges, Edge{kind, g.In(use), to, use.Line, use.Column, use.Tier})
			}
		}
	}
	return edges
}

func wants(kinds []model.EdgeKind, kind model.EdgeKind) bool {
	return len(kinds) == 0 || slices.Contains(kinds, kind)
}

// FileEdges returns the edges written in a file, by line, of the given kinds or else of all.
func (g *Graph) FileEdges(file string, kinds ...model.EdgeKind) (edges []Edge) {
	for _, use := range g.Uses(file, nil) {
		edges = append(edges, g.edges(use, g.Targets(use), kinds)...)
	}
	return edges
}

// UsesIn returns the uses that are written in a symbol of the source, with all
// its parts. With nested set, that includes the symbols which it encloses.
func (g *Graph) UsesIn(s model.Symbol, nested bool) (uses []Use) {
	for _, part := range g.Parts(s) {
		f := g.File(part.File)
		for _, use := range g.Uses(part.File, g.writtenIn(part)) {
			in := f.Enclosing(use.Use, f.Refs)
			for nested && in > part.Index { // parents come first
				in = f.Symbols[in].Parent
			}
			if in == part.Index {
				uses = append(uses, use)
			}
		}
	}
	return uses
}

// writtenIn accepts the names in a symbol's text, so that the rest of its file opens no dependency.
func (g *Graph) writtenIn(s model.Symbol) func(name string) bool {
	lines := text.Lines(string(g.Source().Read(s.File)))
	if s.Index == model.None || s.StartLine < 1 || s.EndLine > len(lines) {
		return nil
	}
	body := strings.Join(lines[s.StartLine-1:s.EndLine], "\n")
	return func(name string) bool { return strings.Contains(body, name) }
}

// Outgoing returns the edges that leave s, of the given kinds or else of all.
func (g *Graph) Outgoing(s model.Symbol, kinds ...model.EdgeKind) (edges []Edge) {
	if s.Source == nil {
		return nil
	}
	g = g.Of(s.Source)
	if wants(kinds, model.Contains) {
		for _, member := range g.Members(s) {
			edges = append(edges, Edge{model.Contains, s, member, member.Line, member.Column, BuiltIn})
		}
	}
	uses := g.UsesIn(s, false)
	for _, impl := range g.Impls(s) {
		uses = append(uses, slices.DeleteFunc(g.Of(impl.Source).UsesIn(impl, false), func(use Use) bool { return use.Kind != model.Implements })...)
	}
	for _, use := range uses {
		if wants(kinds, use.Kind) || wants(kinds, model.References) {
			edges = append(edges, g.edges(use, g.Targets(use), kinds)...)
		}
	}
	if matcher, ok := g.matcher(s); ok && wants(kinds, model.Implements) && s.Kind != model.Interface {
		contracts, _ := matcher.Implemented(g.ctx, s.Site()) // the error is the context's
		for _, contract := range contracts {
			edges = append(edges, Edge{model.Implements, s, g.SymbolAt(contract), s.Line, s.Column, BuiltIn})
		}
	}
	return edges
}

// Incoming returns the source's edges that reach s, of the given kinds or else of
// all. s may lie in a dependency.
func (g *Graph) Incoming(s model.Symbol, kinds ...model.EdgeKind) (edges []Edge) {
	if s.Source == nil {
		return nil
	}
	if s.Index != model.None && wants(kinds, model.Contains) {
		edges = append(edges, Edge{model.Contains, g.Container(s), s, s.Line, s.Column, BuiltIn})
	}
	uses, _ := g.UsesOf(g.SitesOf(s)...)
	for _, use := range uses {
		edges = append(edges, g.edges(use, []model.Symbol{s}, kinds)...)
	}
	if matcher, ok := g.matcher(s); ok && wants(kinds, model.Implements) && s.Kind == model.Interface {
		implementers, _ := matcher.Implementers(g.ctx, s.Site()) // the error is the context's
		for _, site := range implementers {
			edges = append(edges, Edge{model.Implements, g.SymbolAt(site), s, site.Line, site.Column, BuiltIn})
		}
	}
	return edges
}

func (g *Graph) matcher(s model.Symbol) (model.Matcher, bool) {
	if !s.Kind.IsType() {
		return nil, false
	}
	matcher, ok := g.typed(lang.Of(s.File).Language).(model.Matcher)
	return matcher, ok
}
