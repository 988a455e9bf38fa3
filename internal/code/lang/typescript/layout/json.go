package layout

import (
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/searchdocs/searchdocs/internal/base/jsonc"
)

// value is JSON whose objects keep their order, which decides among export
// conditions. A field of an unexpected type reads as absent.
type value struct {
	text   string
	list   []value
	fields fields
	isNull bool
}

type field struct {
	key   string
	value value
}

type fields []field

// parseJSON reads content that cannot be parsed as nothing.
func parseJSON(content []byte) value {
	parsed, err := jsonc.Parse(content)
	if err != nil {
		return value{}
	}
	return valueOf(parsed)
}

func valueOf(parsed hujson.Value) (v value) {
	switch node := parsed.Value.(type) {
	case hujson.Literal:
		if v.isNull = node.Kind() == 'n'; node.Kind() == '"' {
			v.text = node.String()
		}
	case *hujson.Array:
		v.list = []value{}
		for _, element := range node.Elements {
			v.list = append(v.list, valueOf(element))
		}
	case *hujson.Object:
		v.fields = fields{}
		for _, member := range node.Members {
			v.fields = append(v.fields, field{valueOf(member.Name).text, valueOf(member.Value)})
		}
	}
	return v
}

func (v value) get(key string) value {
	if i := slices.IndexFunc(v.fields, func(f field) bool { return f.key == key }); i >= 0 {
		return v.fields[i].value
	}
	return value{}
}

// leaves returns the strings at any depth. Of export conditions, those that lead
// to sources and declarations come first.
func (v value) leaves() []string {
	if v.text != "" {
		return []string{v.text}
	}
	rank := func(f field) int { return slices.Index([]string{"import", "types", "source"}, f.key) }
	var all []string
	for _, f := range slices.SortedFunc(slices.Values(v.fields), func(a, b field) int {
		if rank(a) != rank(b) {
			return rank(b) - rank(a)
		}
		return strings.Compare(a.key, b.key)
	}) {
		all = append(all, f.value.leaves()...)
	}
	for _, element := range v.list {
		all = append(all, element.leaves()...)
	}
	return all
}

// matching returns the fields whose keys, as patterns, match name: an exact one
// first, then those with the longest prefix.
func (all fields) matching(name string) fields {
	matched := slices.DeleteFunc(slices.Clone(all), func(f field) bool { return !Matches(f.key, name) })
	slices.SortStableFunc(matched, bySpecificity)
	return matched
}

func bySpecificity(a, b field) int {
	fixed := func(f field) int { return strings.Index(f.key+"**", "*") - strings.Count(f.key, "*") }
	if fixed(a) != fixed(b) {
		return fixed(b) - fixed(a)
	}
	return len(b.key) - len(a.key)
}

// expand fills the part of name that the field's key leaves open into targets.
func (f field) expand(name string, targets []string) []string {
	middle, _ := match(f.key, name)
	for i := range targets {
		targets[i] = strings.ReplaceAll(targets[i], "*", middle)
	}
	return targets
}

// everyTarget returns what the patterns give for name, under any conditions.
func (all fields) everyTarget(name string) []string {
	var targets []string
	for _, f := range all.matching(name) {
		targets = append(targets, f.expand(name, f.value.leaves())...)
	}
	return targets
}
