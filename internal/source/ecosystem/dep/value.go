package dep

import (
	"iter"
	"maps"
	"slices"
)

// Value is a TOML value whose shape is the author's choice: a dependency may be
// a string, a table or a list of tables. Asking for another shape gives nothing.
type Value struct{ raw any }

// ParseValue parses a TOML document.
func ParseValue(data []byte) (Value, error) {
	table, err := TOML[map[string]any](data)
	return Value{table}, err
}

// At follows keys through nested tables.
func (v Value) At(keys ...string) Value {
	for _, key := range keys {
		table, _ := v.raw.(map[string]any)
		v = Value{table[key]}
	}
	return v
}

// Exists reports whether there is a value at all.
func (v Value) Exists() bool { return v.raw != nil }

// IsEmpty reports whether the value is absent, or a table with no entries.
func (v Value) IsEmpty() bool {
	table, isTable := v.raw.(map[string]any)
	return v.raw == nil || isTable && len(table) == 0
}

// Text returns the string at keys.
func (v Value) Text(keys ...string) string {
	s, _ := v.At(keys...).raw.(string)
	return s
}

// Is reports whether the value is that boolean.
func (v Value) Is(want bool) bool {
	b, ok := v.raw.(bool)
	return ok && b == want
}

// List returns the items of a list; any other value is a list of itself.
func (v Value) List() []Value {
	items, ok := v.raw.([]any)
	if !ok && v.Exists() {
		return []Value{v}
	}
	values := make([]Value, len(items))
	for i, item := range items {
		values[i] = Value{item}
	}
	return values
}

// Texts returns the strings of a list.
func (v Value) Texts() []string {
	var texts []string
	for _, item := range v.List() {
		if s := item.Text(); s != "" {
			texts = append(texts, s)
		}
	}
	return texts
}

// Entries yields a table's entries, sorted by key.
func (v Value) Entries() iter.Seq2[string, Value] {
	table, _ := v.raw.(map[string]any)
	return func(yield func(string, Value) bool) {
		for _, key := range slices.Sorted(maps.Keys(table)) {
			if !yield(key, Value{table[key]}) {
				return
			}
		}
	}
}
