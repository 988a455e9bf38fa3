package golang

import (
	"context"
	"errors"
	"go/scanner"
	"iter"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
)

// recover reads each declaration alone, since one unclosed brace would swallow the rest.
func (w *walker) recover(ctx context.Context) {
	w.File.HasErrors = true
	for start, end := range chunksOf(w.Text) {
		if ctx.Err() != nil {
			return
		}
		prefix, text := "package p\n", w.Text[start:end]
		if start == 0 && w.File.Package != "" {
			prefix = ""
		}
		file, err := w.parse(prefix, text, start)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			at := min(max(list[0].Pos.Offset-len(prefix), 0), len(text))
			if from, to, mended := w.withoutBadPart(prefix, text, at); mended != "" {
				file, _ = w.parse(prefix, mended, start)
				w.Unparsed(start+from, start+to)
			} else {
				file, _ = w.parse(prefix, text, start) // for its offsets
				w.Unparsed(start+at, start+len(strings.TrimRight(text, "\r\n")))
			}
		}
		w.declarations(file)
	}
	if len(w.File.Unparsed) == 0 { // the parts are in the wrong order
		w.Unparsed(0, len(w.Text))
	}
}

// withoutBadPart looks for one indented line, at an error or shortly before it, without
// which text parses. That saves the other fields of a struct, or the rest of a group.
func (w *walker) withoutBadPart(prefix, text string, at int) (from, to int, mended string) {
	const tries = 8
	to = len(text)
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		to = at + i
	}
	for range tries {
		from = strings.LastIndexByte(text[:to], '\n') + 1
		if extract.HasAnyPrefix(text[from:], "\t", " ") {
			blanked := []byte(text)
			cst.Fill(blanked[from:to], ' ')
			if _, err := w.parse(prefix, string(blanked), 0); err == nil {
				return from, to, string(blanked)
			}
		}
		if to = from - 1; to < 0 {
			break
		}
	}
	return 0, 0, ""
}

// chunksOf yields the span of each top-level declaration, with its comment.
func chunksOf(source string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start, offset, afterCode, closed := 0, 0, 0, false
		for line := range strings.Lines(source) {
			if (closed || extract.HasAnyPrefix(line, "func ", "type ", "var ", "const ")) && afterCode > start {
				if !yield(start, afterCode) {
					return
				}
				start = afterCode
			}
			offset += len(line)
			if !strings.HasPrefix(line, "//") {
				afterCode = offset
			}
			closed = strings.TrimRight(line, "\r\n") == "}"
		}
		yield(start, len(source))
	}
}
