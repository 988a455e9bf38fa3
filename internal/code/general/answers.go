package general

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

func (c *Checker) answer(query model.Query, group []model.Symbol) model.Answer {
	s := group[0]
	switch {
	case s.Foreign != "":
		answer := model.Answer{Warnings: []string{s.Name + " is declared in the package " + s.Foreign + "; ask there."}}
		if query == model.GetSignature || query == model.ResolveType {
			answer.Results = []model.Result{c.Describe(s)}
		}
		return answer
	case query == model.GetSignature:
		return model.Answer{Results: c.signatures(group)}
	}
	return c.resolveType(s)
}

// signatures gives a type's constructors.
func (c *Checker) signatures(group []model.Symbol) []model.Result {
	if group[0].Kind.IsType() {
		members, _ := c.members(group[0])
		own := slices.DeleteFunc(members, func(m model.Symbol) bool { return m.Kind != model.Constructor })
		if len(group[0].Params) == 0 { // else it is a record, with a constructor in its header
			group = own
		}
	}
	var results []model.Result
	for _, s := range group {
		if (s.Kind.IsCallable() || len(s.Params) > 0) && !s.Flags.Has(model.Implementation) {
			results = append(results, c.Describe(s))
		}
	}
	return results
}

// ancestors returns s and all that it extends or implements, nearest first.
func (c *Checker) ancestors(s model.Symbol) []model.Symbol {
	const most = 1000
	all := []model.Symbol{s}
	if s.Kind == model.Class {
		all = append(all, c.Lineage(s)[1:]...)
	}
	for i := 0; i < len(all) && i < most; i++ {
		if all[i].Foreign != "" {
			continue
		}
		parents := slices.Concat(c.Parents(all[i]))
		if all[i].Kind == model.Type || all[i].Kind == model.Field || all[i].Kind == model.Variable {
			parents = append(parents, c.Resolver.Resolve(all[i], all[i].Yields)...)
		}
		for _, parent := range parents {
			if !slices.ContainsFunc(all, parent.Same) {
				all = append(all, parent)
			}
		}
	}
	return all
}

// members returns s's members, inherited ones too, and the parents outside the source.
func (c *Checker) members(s model.Symbol) (members []model.Symbol, missing []string) {
	declaredBy := map[string]int{}
	for i, ancestor := range c.ancestors(s) {
		if ancestor.Foreign != "" {
			missing = append(missing, strings.TrimSuffix(ancestor.Name+" from "+ancestor.Foreign, " from ?"))
			continue
		}
		for _, m := range c.Members(ancestor) {
			isInherited := i == 0 || m.Kind != model.Constructor || c.rules.InheritsConstructors
			if by, known := declaredBy[m.Name]; isInherited && (!known || by == i) && !m.Flags.Has(model.Local|model.Option) {
				declaredBy[m.Name] = i
				members = append(members, m)
			}
		}
	}
	return members, missing
}

func (c *Checker) resolveType(s model.Symbol) model.Answer {
	r := c.Describe(s)
	extends, implements := c.Parents(s)
	r.Extends, r.Implements = withNames(r.Extends, extends), withNames(r.Implements, implements)
	members, missing := c.members(s)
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
		if owner := c.Container(m); !owner.Same(s) {
			p.From = owner.Name
		}
		if m.Source != c.Source() {
			p.Package, p.Version = m.Source.Package.Name, m.Source.Package.Version
		}
		r.Properties = append(r.Properties, p)
	}
	return model.Answer{Results: []model.Result{r}, Warnings: model.Warn(model.WarnNotListed, missing)}
}

// withNames adds the parents that are written elsewhere, as in an impl block.
func withNames(written []string, parents []model.Symbol) []string {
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
