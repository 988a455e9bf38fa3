package exact

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/graph"
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/lsp"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

func (p *pass) references(symbols []model.Symbol) ([]model.Result, error) {
	places, err := p.uses(symbols, false)
	results := make([]model.Result, len(places))
	for i, place := range places {
		line := p.server.Line(place.File, place.Line)
		results[i] = model.Result{
			Name: symbols[0].Name, Kind: model.KindReference, Tier: string(p.tier(place)),
			Location:  model.Span{File: place.File, Line: place.Line, Column: place.Column, EndLine: place.Line},
			Signature: model.LineAt([]byte(line), min(len(line), place.Column-1)),
		}
		if in := p.enclosing(place); in.Kind != model.WholeFile {
			results[i].Container = in.Qualified
		}
	}
	return results, err
}

// subtype is a type below another, or its Rust impl block, and the tier that showed it to be.
type subtype struct {
	model.Symbol
	tier graph.Tier
}

// subtypes returns the types that directly extend s or, with all set, those that
// are not interfaces and implement it in any way. For a method it returns their
// methods of that name.
func (p *pass) subtypes(s model.Symbol, all bool) ([]model.Result, error) {
	root := s
	if !s.Kind.IsType() {
		root = p.graph.Container(s)
	}
	var (
		found []subtype
		err   error
	)
	if all {
		found, err = p.implementers(root)
	} else {
		found, err = p.children(root, model.Extends)
	}
	if err != nil {
		return nil, err
	}
	var results []model.Result
	for _, sub := range found {
		symbols := slices.DeleteFunc(slices.Clone(p.graph.Members(sub.Symbol)), func(m model.Symbol) bool { return m.Name != s.Name })
		if s.Kind.IsType() {
			if symbols, err = p.typesOf(sub.Symbol); err != nil {
				return nil, err
			}
		}
		for _, symbol := range symbols {
			r := symbol.Describe()
			if r.Tier = string(sub.tier); !s.Kind.IsType() {
				r.Container = sub.Name
			}
			if !all || symbol.Kind != model.Interface {
				results = append(results, r)
			}
		}
	}
	return results, nil
}

// children returns the types that name parent in a clause of one of the kinds.
func (p *pass) children(parent model.Symbol, kinds ...model.EdgeKind) (found []subtype, err error) {
	places, err := p.uses([]model.Symbol{parent}, true)
	for _, place := range places {
		for _, c := range p.clausesAt(place) {
			if slices.Contains(kinds, c.kind) {
				found = append(found, subtype{c.child, p.tier(place)})
			}
		}
	}
	return found, err
}

// implementers joins the server's own list, which alone knows what fits without
// saying so, to the chains of clauses, which alone serve where it has no list.
func (p *pass) implementers(root model.Symbol) ([]subtype, error) {
	found := []subtype{{root, graph.Exact}}
	add := func(sub subtype) {
		if !slices.ContainsFunc(found, func(known subtype) bool { return placeOf(known.Symbol) == placeOf(sub.Symbol) }) {
			found = append(found, sub)
		}
	}
	language := lang.Of(root.File).Language
	// Of any other Go or Rust type, servers list its interfaces or its own impl blocks.
	if root.Kind == model.Interface {
		places, err := p.server.Implementations(p.ctx, placeOf(root))
		if err != nil {
			return nil, err
		}
		for _, place := range places {
			if s, ok := p.implementerAt(place); ok {
				add(subtype{s, graph.Exact})
			}
		}
	}
	if language.Promotes { // where to embed is not to implement
		unseen, err := p.unseen(p.graph.Incoming(root, model.Implements))
		return append(found[1:], unseen...), err
	}
	for i := 0; i < len(found); i++ {
		if found[i].Kind == model.Impl || found[i].Kind == model.Struct || found[i].Kind == model.Enum {
			continue
		}
		children, err := p.children(found[i].Symbol, model.Extends, model.Implements)
		if err != nil {
			return nil, err
		}
		for _, child := range children {
			if found[i].tier == graph.BuiltIn {
				child.tier = graph.BuiltIn
			}
			add(child)
		}
	}
	return found[1:], nil
}

// unseen returns the sources of the edges that the server's build leaves out.
func (p *pass) unseen(edges []graph.Edge) (found []subtype, err error) {
	for _, e := range edges {
		if ok, err := p.sees(e.From); err != nil {
			return nil, err
		} else if !ok {
			found = append(found, subtype{e.From, graph.BuiltIn})
		}
	}
	return found, nil
}

// implementerAt returns the type or the Rust impl block at a place.
func (p *pass) implementerAt(place lsp.Place) (model.Symbol, bool) {
	if s, ok := p.symbolAt(place); ok || place.File == "" {
		return s, ok && s.Kind.IsType()
	}
	in := p.enclosing(place)
	return in, in.Kind == model.Impl
}

// typesOf returns s, or the type that it adds to if it is an impl block of one of ours.
func (p *pass) typesOf(s model.Symbol) ([]model.Symbol, error) {
	if s.Kind != model.Impl {
		return []model.Symbol{s}, nil
	}
	definitions, err := p.server.Definitions(p.ctx, placeOf(s))
	if types := p.symbolsMeant(placeOf(s), definitions); len(types) > 0 {
		return types, nil
	}
	return []model.Symbol{p.graph.Container(s)}, err
}
