package tools

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

const null = "null"

// coerce gives value the JSON type that schema asks for, where its meaning is
// plain: models often send every argument as a string. What it cannot convert it
// leaves as it is, for the complaint to quote.
func coerce(schema *jsonschema.Schema, value json.RawMessage) json.RawMessage {
	value = bytes.TrimSpace(value)
	if schema == nil || schema.Type == "" || string(value) == null || !json.Valid(value) {
		return value
	}
	spelled := string(value)
	if json.Unmarshal(value, &spelled) == nil {
		spelled = strings.TrimSpace(spelled)
	}
	for _, choice := range schema.Enum {
		if word, _ := choice.(string); strings.EqualFold(word, spelled) {
			return encodeOr(word, value)
		}
	}
	if isText := schema.Type == "string" && schema.Enum == nil; !isText && slices.Contains([]string{"", null, "none"}, strings.ToLower(spelled)) {
		return json.RawMessage(null)
	}
	switch schema.Type {
	case "string":
		return toString(value)
	case "integer", "number":
		return toNumber(spelled, value)
	case "boolean":
		if truth, err := strconv.ParseBool(strings.ToLower(spelled)); err == nil {
			return encodeOr(truth, value)
		}
	case "array":
		return toArray(schema, spelled, value)
	case "object":
		return toObject(schema, spelled, value)
	}
	return value
}

// toString keeps a number's spelling, so that the version 4.10 is not 4.1.
func toString(value json.RawMessage) json.RawMessage {
	var list []string
	switch value[0] {
	case '"', '{':
		return value
	case '[':
		if json.Unmarshal(value, &list) != nil || len(list) != 1 {
			return value
		}
		return encodeOr(list[0], value)
	}
	return encodeOr(string(value), value)
}

func toNumber(spelled string, value json.RawMessage) json.RawMessage {
	if whole, err := strconv.ParseInt(spelled, 10, 64); err == nil {
		return encodeOr(whole, value)
	}
	const exactBelow = 1 << 53
	if number, err := strconv.ParseFloat(spelled, 64); err == nil && math.Abs(number) < exactBelow {
		return encodeOr(number, value) // 2.0 becomes 2
	}
	return value
}

// toArray never splits at commas, which questions and patterns contain.
func toArray(schema *jsonschema.Schema, spelled string, value json.RawMessage) json.RawMessage {
	if strings.HasPrefix(spelled, "['") && !strings.Contains(spelled, `"`) { // as Python prints a list
		spelled = strings.ReplaceAll(spelled, "'", `"`)
	}
	var items []json.RawMessage
	if json.Unmarshal([]byte(spelled), &items) != nil {
		isBrokenList := strings.HasPrefix(spelled, `["`)
		if isBrokenList || value[0] == '{' && (schema.Items == nil || schema.Items.Type != "object") {
			return value
		}
		items = []json.RawMessage{value}
	}
	for i, item := range items {
		items[i] = coerce(schema.Items, item)
	}
	return encodeOr(slices.DeleteFunc(items, func(item json.RawMessage) bool { return string(item) == null }), value)
}

func toObject(schema *jsonschema.Schema, spelled string, value json.RawMessage) json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(spelled), &fields) != nil {
		return value
	}
	for name, field := range fields {
		property := schema.Properties[name]
		if property == nil {
			property = schema.AdditionalProperties
		}
		if fields[name] = coerce(property, field); string(fields[name]) == null {
			delete(fields, name)
		}
	}
	return encodeOr(fields, value)
}

func encodeOr[T any](value T, otherwise json.RawMessage) json.RawMessage {
	if encoded, err := encode(value); err == nil {
		return encoded
	}
	return otherwise
}
