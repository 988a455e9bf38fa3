package text_test

import (
	"slices"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/testkit/property"
)

func TestDecode(t *testing.T) {
	for raw, want := range map[string]string{
		"é\r\n": "é\r\n", "\ufeffé": "é", "\xff\xfe\xe9\x00": "é", "\xfe\xff\x00\xe9": "é", "\xe9 \x80 é": "é € é", "": "",
	} {
		if got, isText := text.Decode([]byte(raw)); !isText || string(got) != want {
			t.Errorf("Decode(%q) = %q, %v", raw, got, isText)
		}
	}
	if _, isText := text.Decode([]byte("a\x00b")); isText {
		t.Error("binary data was taken for text")
	}
}

func TestDecodedAndClippedTextIsUTF8(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		decoded, _ := text.Decode(rapid.SliceOf(rapid.Byte()).Draw(t, "raw"))
		n := rapid.IntRange(0, 20).Draw(t, "n")
		if clipped := text.Clip(string(decoded), n); !utf8.Valid(decoded) || !utf8.ValidString(clipped) || len(clipped) > n+len("…") {
			t.Fatalf("%q, clipped to %q", decoded, clipped)
		}
	})
}

func TestLines(t *testing.T) {
	for content, want := range map[string][]string{"": {}, "\n": {""}, "a\r\nb": {"a", "b"}, "a\n\nb\n": {"a", "", "b"}, "a\rb": {"a\rb"}} {
		if got := text.Lines(content); !slices.Equal(got, want) {
			t.Errorf("Lines(%q) = %q", content, got)
		}
	}
}

func TestInert(t *testing.T) {
	if got := text.Inert("a\tb\r\n\x1b[2J\u009b\u202eé"); got != "a\tb\n\ufffd[2J\ufffd\ufffdé" {
		t.Errorf("got %q", got)
	}
}

func TestNearest(t *testing.T) {
	names := []string{"weaver-tools", "Weaver", "wevaer", "loom", "Weaver", "beavers"}
	if got := text.Nearest("weaver", names, 5); !slices.Equal(got, []string{"Weaver", "wevaer", "weaver-tools"}) {
		t.Errorf("got %q", got)
	}
	if got := text.Nearest("weaver", names, 1); len(got) != 1 {
		t.Errorf("got %q, want one", got)
	}
}

func TestOneLine(t *testing.T) {
	if got := text.OneLine(" a\rb\n\tc\x1b[2J "); got != "a b c\ufffd[2J" {
		t.Errorf("got %q", got)
	}
}
