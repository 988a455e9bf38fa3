// Package jsonc reads JSON that may hold comments and trailing commas.
//
// It is the only way in to hujson's parser, which recurses with no bound: a
// file of brackets would overflow the stack, and no recover catches that.
package jsonc

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/searchdocs/searchdocs/internal/base/limit"
)

// Parse parses content as if a line feed followed it, which a last line comment needs.
func Parse(content []byte) (hujson.Value, error) {
	if tooDeep(content) {
		return hujson.Value{}, fmt.Errorf("it nests more than %d deep", limit.JSONDepth)
	}
	value, err := hujson.Parse(slices.Concat(content, []byte("\n")))
	if err != nil {
		return value, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return value, nil
}

// Standard returns a copy of content with its comments and trailing commas
// blanked, and all else in its place.
func Standard(content []byte) ([]byte, error) {
	value, err := Parse(content)
	if err != nil {
		return nil, err
	}
	value.Standardize()
	return value.Pack()[:len(content)], nil
}

// tooDeep skips strings and comments, whose brackets could hide real ones.
func tooDeep(content []byte) bool {
	for depth, rest := 0, content; len(rest) > 0; {
		switch first := rest[0]; {
		case first == '"':
			rest = afterString(rest[1:])
			continue
		case first == '/' && bytes.HasPrefix(rest, []byte("//")):
			_, rest, _ = bytes.Cut(rest, []byte("\n"))
			continue
		case first == '/' && bytes.HasPrefix(rest, []byte("/*")):
			_, rest, _ = bytes.Cut(rest[2:], []byte("*/"))
			continue
		case first == '[' || first == '{':
			if depth++; depth > limit.JSONDepth {
				return true
			}
		case first == ']' || first == '}':
			depth--
		}
		rest = rest[1:]
	}
	return false
}

func afterString(rest []byte) []byte {
	for i := 0; i < len(rest); i++ {
		switch rest[i] {
		case '\\':
			i++
		case '"':
			return rest[i+1:]
		}
	}
	return nil
}
