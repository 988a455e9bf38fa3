package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/jsonc"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

const example = `{"query": "how are retries delayed", "kind": "how-to", "relevant": ["retry.go:40-62", "docs/retry.md"]}`

type written struct {
	Query    string   `json:"query"`
	Kind     string   `json:"kind"`
	Relevant []string `json:"relevant"`
}

// Parse reads cases: JSON objects one after another, or one JSON list of them.
// Comments and trailing commas are allowed. name is the file's, for errors.
func Parse(name string, raw []byte) ([]Case, error) {
	cases, err := parse(raw)
	if err != nil {
		return nil, limit.InvalidInput("%s: %w", name, err).
			WithHint("Write one query a line, such as %s", example)
	}
	return cases, nil
}

func parse(raw []byte) ([]Case, error) {
	content, ok := text.Decode(raw)
	if !ok {
		return nil, errors.New("it is not text")
	}
	content = standard(content)
	var cases []Case
	for decoder := json.NewDecoder(bytes.NewReader(content)); ; {
		rest := bytes.TrimLeft(content[decoder.InputOffset():], " \t\r\n")
		line := 1 + bytes.Count(content[:len(content)-len(rest)], []byte("\n"))
		list, err := next(decoder, bytes.HasPrefix(rest, []byte("[")))
		switch {
		case errors.Is(err, io.EOF) && len(cases) == 0:
			return nil, errors.New("it holds no queries")
		case errors.Is(err, io.EOF):
			return cases, nil
		case err != nil:
			return nil, fmt.Errorf("from line %d: %w", line, err)
		}
		for _, w := range list {
			c, err := w.checked()
			if err != nil {
				return nil, fmt.Errorf("query %d: %w", len(cases)+1, err)
			}
			cases = append(cases, c)
		}
	}
}

func next(decoder *json.Decoder, isList bool) (list []written, err error) {
	if isList {
		err = decoder.Decode(&list)
		return list, err
	}
	list = make([]written, 1)
	return list, decoder.Decode(&list[0])
}

// standard blanks comments and trailing commas, keeping every line where it is.
func standard(content []byte) []byte {
	if whole, err := jsonc.Standard(content); err == nil {
		return whole
	}
	var out []byte
	for line := range bytes.Lines(content) {
		line = bytes.TrimSpace(line)
		if value, err := jsonc.Standard(line); err == nil {
			line = bytes.TrimSpace(value)
		} else if bytes.HasPrefix(line, []byte("#")) || bytes.HasPrefix(line, []byte("//")) {
			line = nil
		}
		out = append(append(out, line...), '\n')
	}
	return out
}

func (w written) checked() (Case, error) {
	c := Case{Query: w.Query, Kind: strings.ToLower(strings.TrimSpace(w.Kind))}
	if strings.TrimSpace(w.Query) == "" || len(w.Relevant) == 0 {
		return c, errors.New(`it needs a "query" and at least one "relevant" place`)
	}
	for _, label := range w.Relevant {
		p, err := parsePlace(label)
		if err != nil {
			return c, err
		}
		if !slices.Contains(c.Relevant, p) {
			c.Relevant = append(c.Relevant, p)
		}
	}
	return c, nil
}

// parsePlace reads file, file:12 or file:12-30.
func parsePlace(label string) (Place, error) {
	p := Place{File: strings.TrimSpace(label)}
	if at := strings.LastIndexByte(p.File, ':'); at >= 0 && strings.Trim(p.File[at+1:], "0123456789- ") == "" {
		from, to, isRange := strings.Cut(strings.ReplaceAll(p.File[at+1:], " ", ""), "-")
		if !isRange {
			to = from
		}
		start, startErr := strconv.Atoi(from)
		end, endErr := strconv.Atoi(to)
		if startErr != nil || endErr != nil || start < 1 || end < start {
			return p, fmt.Errorf("%q does not end in a range of lines", label)
		}
		p = Place{p.File[:at], start, end}
	}
	if p.File = path.Clean(strings.ReplaceAll(p.File, `\`, "/")); p.File == "." {
		return p, fmt.Errorf("%q names no file", label)
	}
	return p, nil
}
