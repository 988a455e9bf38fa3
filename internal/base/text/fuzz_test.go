package text

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzDecodeAndInert(f *testing.F) {
	for _, seed := range []string{"\xff\xfea\x00\r\x00\n\x00\x00\xd8", "caf\xe9\r\n", "\ufeff\x1b[2J\u009b\x7f\u202e\\\u061c"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		decoded, _ := Decode(raw)
		if !utf8.Valid(decoded) {
			t.Fatalf("it was decoded as %q", decoded)
		}
		encoded, _ := json.Marshal(string(decoded))
		var back string
		if inert := InertJSON(encoded); json.Unmarshal(inert, &back) != nil || back != string(decoded) || strings.ContainsFunc(string(inert), acts) {
			t.Errorf("%s became %s", encoded, inert)
		}
	})
}
