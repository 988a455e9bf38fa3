package web

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/ledongthuc/pdf"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/limit"
)

// parsePDF gives each page a heading, so that a passage can say where it is.
func parsePDF(ctx context.Context, raw []byte) (Page, error) {
	reader, err := pdf.NewReader(untilDone{ctx, bytes.NewReader(raw)}, int64(len(raw)))
	if err != nil {
		return Page{}, unreadable("the PDF cannot be read: %v", err)
	}
	if reader.NumPage() > limit.PDFPages {
		return Page{}, limit.Exceeded(searchdocs.TypeSearch, "the PDF", limit.PDFPages, "pages", "Give the part that matters.")
	}
	var out strings.Builder
	for number := 1; number <= reader.NumPage(); number++ {
		page := reader.Page(number)
		if unpackedSize(page.V.Key("Contents")) > limit.PDFPageBytes || out.Len() > limit.PageBytes {
			return Page{}, tooLarge()
		}
		if content := layOut(glyphsOf(page)); strings.TrimSpace(content) != "" {
			fmt.Fprintf(&out, "## Page %d\n\n%s\n\n", number, content)
		}
	}
	return Page{Title: reader.Trailer().Key("Info").Key("Title").Text(), Text: out.String()}, nil
}

// unpackedSize measures a page's streams, up to just past the limit.
func unpackedSize(contents pdf.Value) (size int64) {
	if contents.Kind() == pdf.Stream {
		size, _ = io.Copy(io.Discard, io.LimitReader(contents.Reader(), limit.PDFPageBytes+1)) // damage shows when it is read
	}
	for i := 0; i < contents.Len() && size <= limit.PDFPageBytes; i++ {
		if part := contents.Index(i); part.Kind() == pdf.Stream {
			size += unpackedSize(part)
		}
	}
	return size
}

// glyphsOf drops the line feed that the reader adds to each run of text. It comes
// in the font's encoding, which in TeX's fonts makes it an omega.
func glyphsOf(page pdf.Page) []pdf.Text {
	feeds := map[string]string{}
	for _, name := range page.Fonts() {
		font := page.Font(name)
		feeds[font.BaseFont()[strings.IndexByte(font.BaseFont(), '+')+1:]] = font.Encoder().Decode("\n")
	}
	return slices.DeleteFunc(page.Content().Text, func(g pdf.Text) bool { return g.S == feeds[g.Font] || g.S == "\n" || g.S == "\ufffd" })
}

// layOut finds words, lines and paragraphs by the gaps between glyphs, since
// many PDFs hold no spaces.
func layOut(glyphs []pdf.Text) string {
	var out strings.Builder
	var last pdf.Text
	for _, glyph := range glyphs {
		switch drop, size := math.Abs(glyph.Y-last.Y), math.Abs(glyph.FontSize); {
		case out.Len() == 0:
		case drop > 1.8*size:
			out.WriteString("\n\n")
		case drop > 0.5*size:
			out.WriteByte('\n')
		case glyph.X-last.X-last.W > 0.15*size && last.S != " ":
			out.WriteByte(' ')
		}
		out.WriteString(glyph.S)
		last = glyph
	}
	return strings.NewReplacer("ﬁ", "fi", "ﬂ", "fl", "ﬀ", "ff", "ﬃ", "ffi", "ﬄ", "ffl").Replace(out.String())
}

// untilDone fails once ctx has ended, which is the only way to stop the PDF
// reader in a file whose objects form a loop.
type untilDone struct {
	ctx context.Context
	io.ReaderAt
}

func (r untilDone) ReadAt(p []byte, offset int64) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.ReaderAt.ReadAt(p, offset)
}
