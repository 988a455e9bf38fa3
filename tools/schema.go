package tools

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

func inferSchema(typ reflect.Type) *jsonschema.Schema {
	for typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	schema, err := jsonschema.ForType(typ, &jsonschema.ForOptions{})
	if err != nil {
		return &jsonschema.Schema{Type: "object"}
	}
	return schema
}

func encodeSchema(schema *jsonschema.Schema) json.RawMessage {
	encoded, _ := encode(schema) // one that was inferred from Go types always encodes
	return encoded
}

func inputSchema(typ reflect.Type) *jsonschema.Schema {
	schema := inferSchema(typ)
	dropNull(schema)
	if typ.Kind() != reflect.Struct {
		return schema
	}
	for _, field := range reflect.VisibleFields(typ) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if property := schema.Properties[name]; property != nil {
			property.Enum = enumOf(field)
		}
	}
	return schema
}

// enumOf returns the values that an argument may have, or nil for any.
func enumOf(field reflect.StructField) (values []any) {
	if listed, ok := field.Tag.Lookup("enum"); ok {
		for value := range strings.SplitSeq(listed, ",") {
			values = append(values, value)
		}
	} else if field.Type == reflect.TypeFor[searchdocs.Ecosystem]() {
		for _, ecosystem := range searchdocs.Ecosystems() {
			values = append(values, string(ecosystem))
		}
	}
	return values
}

// dropNull gives pointers and slices a single type, as some providers demand.
func dropNull(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if len(schema.Types) == 2 && schema.Types[0] == "null" {
		schema.Type, schema.Types = schema.Types[1], nil
	}
	dropNull(schema.Items)
	for _, property := range schema.Properties {
		dropNull(property)
	}
}

// check words its own complaints, where a schema validator's would be about the
// schema: a model reads them to repair its call. Null counts as left out.
func (t Tool) check(args json.RawMessage) error {
	schema := t.input()
	var given map[string]json.RawMessage
	if err := json.Unmarshal(args, &given); err != nil {
		return limit.InvalidInput("the arguments of %s are not a JSON object: %s", t.name, text.Clip(string(args), 80)).WithHint("%s", usage(schema))
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if err := t.checkArgument(schema, name, given[name]); err != nil {
			return err
		}
	}
	for _, name := range schema.Required {
		if given[name] == nil || string(given[name]) == "null" {
			return limit.InvalidInput("%s needs the argument %q", t.name, name).WithHint("%s", usage(schema))
		}
	}
	return nil
}

func (t Tool) checkArgument(schema *jsonschema.Schema, name string, raw json.RawMessage) error {
	property := schema.Properties[name]
	if property == nil {
		if schema.AdditionalProperties == nil || schema.AdditionalProperties.Not == nil {
			return nil
		}
		return limit.InvalidInput("%s has no argument %q", t.name, text.Clip(name, 80)).WithHint("%s", usage(schema))
	}
	var value string
	if property.Enum == nil || json.Unmarshal(raw, &value) == nil && (value == "" || slices.Contains(property.Enum, any(value))) {
		return nil
	}
	allowed, _ := encode(property.Enum) // strings always encode
	return limit.InvalidInput("%s cannot take %s as %q", t.name, text.Clip(string(raw), 80), name).WithHint("Use one of %s.", allowed)
}

func usage(schema *jsonschema.Schema) string {
	if len(schema.PropertyOrder) == 0 {
		return "Pass {}."
	}
	names := slices.Clone(schema.PropertyOrder)
	for i, name := range names {
		if slices.Contains(schema.Required, name) {
			names[i] += " (required)"
		}
	}
	return "Pass a JSON object with: " + strings.Join(names, ", ") + "."
}

func wrongType(tool string, err error) error {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return limit.InvalidInput("bad arguments for %s: %w", tool, err).WithHint("Follow the tool's input schema.")
	}
	name := mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:]
	want := inputSchema(mismatch.Type).Type
	return limit.InvalidInput("the argument %q of %s must be of type %s, not %s", name, tool, want, mismatch.Value).
		WithHint("Call again with a JSON %s there.", want)
}
