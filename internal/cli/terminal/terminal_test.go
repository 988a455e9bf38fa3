package terminal

import (
	"bytes"
	"context"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/charmbracelet/x/ansi"
)

func TestMarkdownLayout(t *testing.T) {
	source := "# Title\n\nA **List<T>** of `a_b` \\*things\\* that\nwraps here.\n\n1. one\n   - deep\n2. [two](u)\n\n> quoted\n\n```go\nif x {\n\ty()\n}\n```\n"
	want := "Title\n\nA List<T> of a_b *things*\nthat wraps here.\n\n1. one\n   • deep\n2. two (u)\n\n│ quoted\n\n  if x {\n      y()\n  }\n"
	if got := ansi.Strip(Markdown(source, 26)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestHighlight(t *testing.T) {
	for _, c := range [][3]string{
		{"go", `return a.type, "if // no", 12 // it's`, paint(blue, "return") + " a.type, " + paint(green, `"if // no"`) + ", " + paint(yellow, "12") + " " + paint(faint, "// it's")},
		{"py", "a // b # c", "a // b " + paint(faint, "# c")},
		{"rust", "&'a T, &'b U", "&'a T, &'b U"},
		{"md", "if 1", "if 1"},
	} {
		if got := highlight(c[1], c[0]); got != c[2] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[2])
		}
	}
}

func FuzzMarkdownIsInert(f *testing.F) {
	f.Add("a \x1b]0;title\a &#27;[2J &rlm;\n```ts\n'\x1b[2J'\n```\n[x](\u009b2J)")
	styles := regexp.MustCompile("\x1b\\[[0-9;]+m")
	f.Fuzz(func(t *testing.T, source string) {
		if got := styles.ReplaceAllString(Markdown(source, 40), ""); strings.ContainsAny(got, "\x1b\a\r\u009b\u202e\u200f") {
			t.Errorf("%q became %q", source, got)
		}
	})
}

func TestBoardRedrawsInPlaceAndClears(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out bytes.Buffer
		board := &Board{out: &out}
		board.Set(0, Done, "Plan")
		board.Set(1, Busy, "Clone\x1b[2J\nmore")
		time.Sleep(frameTime + time.Millisecond)
		board.Clear()
		time.Sleep(time.Second)
		if got := out.String(); ansi.Strip(got) != "✓ Plan\n⠙ Clone\ufffd[2J more\n" || !strings.HasSuffix(got, "\x1b[2F\x1b[J") {
			t.Errorf("drew %q", got)
		}
	})
}

func TestAPromptEndsWithItsContext(t *testing.T) {
	in, typed := io.Pipe()
	defer typed.Close()
	prompter := NewPrompter(io.MultiReader(strings.NewReader(" first \r\n"), in), io.Discard)
	ctx, cancel := context.WithCancel(t.Context())
	if line, err := prompter.Ask(ctx, "> "); line != "first" || err != nil {
		t.Errorf("got %q, %v", line, err)
	}
	time.AfterFunc(time.Millisecond, cancel)
	if _, err := prompter.Ask(ctx, "> "); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
