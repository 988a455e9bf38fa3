package jsonc

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/base/limit"
)

func TestOnlyRealBracketsCount(t *testing.T) {
	for _, level := range []string{`[`, `["]",`, `["\"]",`, `["\\",`, "[// ]\n", `[/*/]*/`, `["[[",`, `[/* " */`, `["//",`} {
		for depth, ok := range map[int]bool{limit.JSONDepth: true, limit.JSONDepth + 1: false} {
			if _, err := Standard([]byte(strings.Repeat(level, depth) + strings.Repeat("]", depth))); (err == nil) != ok {
				t.Errorf("%d times %s: %v", depth, level, err)
			}
		}
	}
}

func FuzzStandard(f *testing.F) {
	f.Add([]byte("{\"a\": [1, /* two */ \"]\",],\n} // end"))
	f.Fuzz(func(t *testing.T, content []byte) {
		before := bytes.Clone(content)
		standard, err := Standard(content)
		lines := func(b []byte) int { return bytes.Count(b, []byte("\n")) }
		if !bytes.Equal(content, before) || err == nil && (!json.Valid(standard) || lines(standard) != lines(content)) {
			t.Errorf("%q became %q", before, standard)
		}
	})
}
