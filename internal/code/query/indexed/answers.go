package indexed

import (
	"fmt"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/index"
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

func (g graph) answer(query model.Query, group []index.Symbol) model.Answer {
	s := group[0]
	switch {
	case s.Foreign != "":
		answer := model.Answer{Warnings: []string{s.Name + " is declared in the package " + s.Foreign + "; ask there."}}
		if query == model.GetSignature || query == model.ResolveType {
			answer.Results = []model.Result{g.describe(s)}
		}
		return answer
	case query == model.GetSignature:
		return model.Answer{Results: g.signatures(group)}
	case query == model.ResolveType:
		return g.resolveType(s)
	case query == model.GetReferences:
		return model.Answer{Results: g.references(group), Warnings: g.doubts(s)}
	}
	return model.Answer{Results: g.descendants(s, query == model.GetImplementations)}
}

// signatures gives a type's constructors.
func (g graph) signatures(group []index.Symbol) []model.Result {
	if group[0].Kind.IsType() {
		members, _ := g.members(group[0])
		own := slices.DeleteFunc(members, func(m index.Symbol) bool { return m.Kind != model.Constructor && m.Name != "__init__" })
		if len(group[0].Params) == 0 { // else it is a record, with a constructor in its header
			group = own
		}
	}
	var results []model.Result
	for _, s := range group {
		if (s.Kind.IsCallable() || len(s.Params) > 0) && !s.Flags.Has(model.Implementation) {
			results = append(results, g.describe(s))
		}
	}
	return results
}

// ancestors returns s and all that it extends or implements, nearest first.
func (g graph) ancestors(s index.Symbol) []index.Symbol {
	const most = 1000
	all := []index.Symbol{s}
	for i := 0; i < len(all) && i < most; i++ {
		if all[i].Foreign != "" {
			continue
		}
		parents := slices.Concat(g.Parents(all[i]))
		if all[i].Kind == model.Type || all[i].Kind == model.Field || all[i].Kind == model.Variable {
			parents = append(parents, g.Resolve(all[i], all[i].Yields)...)
		}
		for _, parent := range parents {
			if !slices.ContainsFunc(all, func(known index.Symbol) bool { return known.ID == parent.ID && known.Name == parent.Name }) {
				all = append(all, parent)
			}
		}
	}
	return all
}

// members returns s's members, inherited ones too, and the parents outside the source.
func (g graph) members(s index.Symbol) (members []index.Symbol, missing []string) {
	declaredBy := map[string]int{}
	for i, ancestor := range g.ancestors(s) {
		if ancestor.Foreign != "" {
			missing = append(missing, strings.TrimSuffix(ancestor.Name+" from "+ancestor.Foreign, " from ?"))
			continue
		}
		for _, m := range g.Members(ancestor) {
			isInherited := i == 0 || m.Kind != model.Constructor || lang.NameOf(m.File) == model.Python
			if by, known := declaredBy[m.Name]; isInherited && (!known || by == i) && !m.Flags.Has(model.Local|model.Option) {
				declaredBy[m.Name] = i
				members = append(members, m)
			}
		}
	}
	return members, missing
}

func (g graph) resolveType(s index.Symbol) model.Answer {
	r := g.describe(s)
	extends, implements := g.Parents(s)
	r.Extends, r.Implements = withNames(r.Extends, extends), withNames(r.Implements, implements)
	members, missing := g.members(s)
	seen := map[string]bool{}
	for _, m := range members {
		if seen[m.Name] || m.Kind == model.Constructor || m.Kind.IsType() {
			continue
		}
		seen[m.Name] = true
		p := model.Property{Name: m.Name, Type: m.Type, Optional: m.Flags.Has(model.Optional), Doc: model.Summary(m.Doc)}
		if m.Kind.IsCallable() {
			p.Type = m.Signature
		}
		if owner := g.Container(m); owner.ID != s.ID {
			p.From = owner.Name
		}
		r.Properties = append(r.Properties, p)
	}
	return model.Answer{Results: []model.Result{r}, Warnings: model.Warn(model.WarnNotListed, missing)}
}

// withNames adds the parents that are written elsewhere, as in a Rust impl block.
func withNames(written []string, parents []index.Symbol) []string {
	names := slices.Clone(written)
	for _, parent := range parents {
		if !slices.ContainsFunc(names, func(name string) bool {
			return name == parent.Name || strings.HasSuffix(name, "."+parent.Name) || strings.HasSuffix(name, ":"+parent.Name)
		}) {
			names = append(names, parent.Name)
		}
	}
	return names
}

func (g graph) references(group []index.Symbol) []model.Result {
	var results []model.Result
	lines := map[string][]string{}
	for _, s := range group {
		for _, edge := range g.Incoming(s, index.Calls, index.References, index.Extends, index.Implements) {
			file := edge.From.File
			if lines[file] == nil {
				lines[file] = text.Lines(string(g.source.Read(file)))
			}
			r := model.Result{
				Name: s.Name, Kind: model.KindReference, Tier: string(edge.Tier),
				Location: model.Span{File: file, Line: edge.Line, Column: edge.Column, EndLine: edge.Line},
			}
			if edge.From.Kind != index.WholeFile {
				r.Container = edge.From.Qualified
			}
			if 0 < edge.Line && edge.Line <= len(lines[file]) {
				line := lines[file][edge.Line-1]
				r.Signature = model.LineAt([]byte(line), min(len(line), max(0, edge.Column-1)))
			}
			results = append(results, r)
		}
	}
	return results
}

// doubts warns of the uses of a member's name that could not be tied to any type.
func (g graph) doubts(s index.Symbol) []string {
	if s.Kind != model.Method && s.Kind != model.Field {
		return nil
	}
	possible := g.Possible(s.Name)
	if len(possible) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The name %s has %d more uses on values of unknown type, as at %s:%d; grep_search finds them.",
		s.Name, len(possible), possible[0].From.File, possible[0].Line)}
}

// descendants returns the types that directly extend s or, with all set, those
// that are not interfaces and reach it by any chain. For a method it returns
// their methods of that name.
func (g graph) descendants(s index.Symbol, all bool) []model.Result {
	root, kinds := s, []index.EdgeKind{index.Extends}
	if s.Kind.IsCallable() {
		root = g.Container(s)
	}
	if all {
		kinds = append(kinds, index.Implements)
	}
	var results []model.Result
	seen := map[string]bool{root.ID: true}
	for pending := []index.Symbol{root}; len(pending) > 0; pending = pending[1:] {
		for _, edge := range g.Incoming(pending[0], kinds...) {
			child := edge.From
			if child.Kind == model.Impl {
				child = g.Container(child)
			}
			if seen[child.ID] {
				continue
			}
			if seen[child.ID] = true; all {
				pending = append(pending, child)
			}
			if s.Kind.IsCallable() {
				results = append(results, g.overrides(child, s.Name)...)
			} else if !all || child.Kind != model.Interface {
				results = append(results, g.describe(child))
			}
		}
	}
	return results
}

func (g graph) overrides(owner index.Symbol, name string) []model.Result {
	var results []model.Result
	for _, m := range g.Members(owner) {
		if m.Name == name {
			results = append(results, g.describe(m))
		}
	}
	return results
}
