package dep

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"

	"github.com/pelletier/go-toml/v2"

	"github.com/searchdocs/searchdocs/internal/base/jsonc"
)

// JSON parses an object, with comments and trailing commas allowed. A field of
// an unexpected type is left empty: one odd field must not lose the rest.
func JSON[T any](data []byte) (T, error) {
	var value T
	err := json.Unmarshal(data, &value)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %w", 1+bytes.Count(data[:min(int(syntax.Offset), len(data))], []byte("\n")), err)
		standard, lenientErr := jsonc.Standard(data)
		if lenientErr != nil {
			return value, err
		}
		err = json.Unmarshal(standard, &value)
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
		err = nil
	}
	return value, err
}

// TOML parses a document.
func TOML[T any](data []byte) (T, error) {
	var value T
	err := toml.Unmarshal(data, &value)
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := located.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return value, err
}

// XML parses a document that is already UTF-8, whatever it declares.
func XML[T any](data []byte) (T, error) {
	var value T
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	err := decoder.Decode(&value)
	if errors.Is(err, io.EOF) {
		err = errors.New("it holds no XML")
	}
	return value, err
}

// Conflicted returns an error if a merge left its markers in a file, for the
// formats that are read line by line and would otherwise take either side.
func Conflicted(data []byte) error {
	if bytes.HasPrefix(data, []byte("<<<<<<<")) || bytes.Contains(data, []byte("\n<<<<<<<")) {
		return errors.New("it has an unresolved merge conflict")
	}
	return nil
}
