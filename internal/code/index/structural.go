package index

import (
	"slices"
	"strings"
	"unicode"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// A Go type implements an interface without saying so, and any file can change
// whether it does. Those edges are therefore found when asked for, by comparing
// methods as they are written.

// implementers returns an edge from each Go type that has the methods of iface.
func (v *View) implementers(iface Symbol) []Edge {
	wanted, complete := v.methodSet(iface)
	if len(wanted) == 0 || !complete {
		return nil
	}
	var edges []Edge
	for _, owner := range v.owners(v.rarest(wanted)) {
		if have, _ := v.methodSet(owner); owner.Kind != model.Interface && covers(have, wanted) {
			edges = append(edges, Edge{Implements, owner, iface, owner.Line, owner.Column, BuiltIn})
		}
	}
	return edges
}

// implemented returns an edge to each interface of the source that a Go type satisfies.
func (v *View) implemented(typ Symbol) []Edge {
	have, _ := v.methodSet(typ)
	var (
		edges []Edge
		seen  = map[string]bool{}
	)
	for _, method := range have {
		for _, owner := range v.owners(method.Name) {
			if owner.Kind != model.Interface || seen[owner.ID] {
				continue
			}
			seen[owner.ID] = true
			if wanted, complete := v.methodSet(owner); complete && covers(have, wanted) {
				edges = append(edges, Edge{Implements, typ, owner, typ.Line, typ.Column, BuiltIn})
			}
		}
	}
	return edges
}

func (v *View) isGoType(s Symbol) bool {
	return s.Foreign == "" && s.Kind.IsType() && v.file(s.File).Language == model.Go
}

// rarest returns the name among methods that the fewest types declare.
func (v *View) rarest(methods []Symbol) string {
	counts := map[string]int{}
	for _, m := range methods {
		counts[m.Name], _ = first(column[int](v.session, `SELECT count(*) FROM names WHERE name = ?`, m.Name))
	}
	return slices.MinFunc(methods, func(a, b Symbol) int { return counts[a.Name] - counts[b.Name] }).Name
}

// owners returns the Go types that declare a method, or embed one that does.
func (v *View) owners(method string) []Symbol {
	var owners []Symbol
	seen := map[string]bool{}
	add := func(s Symbol) {
		if v.isGoType(s) && !seen[s.ID] {
			owners, seen[s.ID] = append(owners, s), true
		}
	}
	for _, m := range v.named(method, "", nil) {
		if m.Kind == model.Method {
			add(v.Container(m))
		}
	}
	for i := 0; i < len(owners); i++ {
		for _, e := range v.Incoming(owners[i], Extends) {
			add(e.From)
		}
	}
	return owners
}

// methodSet returns a type's methods, its own before the promoted, and whether
// all that it embeds is in the source.
func (v *View) methodSet(typ Symbol) (methods []Symbol, complete bool) {
	types, complete := []Symbol{typ}, true
	for i := 0; i < len(types); i++ {
		methods = append(methods, slices.DeleteFunc(v.Members(types[i]), func(m Symbol) bool { return m.Kind != model.Method })...)
		embedded, _ := v.Parents(types[i])
		for _, parent := range embedded {
			if parent.Foreign != "" {
				complete = false
			} else if !slices.ContainsFunc(types, func(t Symbol) bool { return t.ID == parent.ID }) {
				types = append(types, parent)
			}
		}
	}
	return methods, complete
}

func covers(have, wanted []Symbol) bool {
	for _, want := range wanted {
		i := slices.IndexFunc(have, func(m Symbol) bool { return m.Name == want.Name })
		if i < 0 || !slices.EqualFunc(have[i].Params, want.Params, sameParam) || !sameResults(have[i].Type, want.Type) {
			return false
		}
	}
	return true
}

func sameParam(a, b model.Param) bool {
	return a.Rest == b.Rest && lastWord(a.Type) == lastWord(b.Type)
}

func sameResults(a, b string) bool {
	return slices.EqualFunc(strings.Split(a, ","), strings.Split(b, ","), func(a, b string) bool { return lastWord(a) == lastWord(b) })
}

// lastWord is the part of a type that reads the same from any package.
func lastWord(typ string) string {
	typ = strings.TrimRight(strings.ReplaceAll(typ, "interface{}", "any"), ")")
	return typ[strings.LastIndexFunc(typ, func(c rune) bool { return c < unicode.MaxASCII && !isWordByte(byte(c)) })+1:]
}
