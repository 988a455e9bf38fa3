package web

import (
	"compress/zlib"
	"fmt"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/base/httpcall"
	"github.com/searchdocs/searchdocs/internal/base/limit"
)

func TestAPDFCannotExhaustMemoryOrStack(t *testing.T) {
	var packed strings.Builder
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(make([]byte, limit.PDFPageBytes+1))
	w.Close()
	streamed := func(keys, entries string) string {
		return fmt.Sprintf("%%PDF-1.5\n2 0 obj\n<</Type/XRef/Root 1 0 R%s/Length %d>>\nstream\n%s\nendstream\nendobj\nstartxref\n9\n%%%%EOF\n", keys, len(entries), entries)
	}
	// Object 1 is in the object stream 3.
	inStream := func(keys, content string) string {
		head := fmt.Sprintf("%%PDF-1.5\n3 0 obj\n<</Type/ObjStm/N 1/First 4%s/Length %d>>\nstream\n%s\nendstream\nendobj\n", keys, len(content), content)
		table := streamed("/Size 4/W[1 1 1]", "\x00\x00\x00\x02\x03\x00\x00\x00\x00\x01\x09\x00")
		return head + strings.Replace(table[len("%PDF-1.5\n"):], "startxref\n9", fmt.Sprint("startxref\n", len(head)), 1)
	}
	// The page's own stream serves as the map of the font, in a file of the same length.
	bigFont := strings.NewReplacer("/Contents 4 0 R", "/Contents 6 0 R", "/Encoding<</Differences[10/Omega]>>", fmt.Sprintf("%-35s", "/ToUnicode 4 0 R")).
		Replace(pdfOf(strings.Repeat(" ", limit.PDFPageBytes+1)))
	body, table, _ := strings.Cut(bigFont, "xref\n0 6\n")
	entries, _, _ := strings.Cut(table, "trailer")
	content := "6 0 obj\n<</Length 15>>\nstream\nBT /F1 12 Tf ET\nendstream\nendobj\n"
	bigFont = fmt.Sprintf("%s%sxref\n0 7\n%s%010d 00000 n \ntrailer\n<</Size 7/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", body, content, entries, len(body), len(body+content))

	for name, c := range map[string]struct{ raw, want string }{
		"a size":                {streamed("/Size 3000000/W[1 1 1]", ""), "limit"},
		"an index":              {streamed("/Size 2/Index[3000000 1]/W[1 1 1]", "\x01\x09\x00"), "limit"},
		"a table":               {strings.Replace(paper, "xref\n0 6", "xref\n3000000 6", 1), "limit"},
		"an object stream":      {inStream("/Filter/FlateDecode", packed.String()), "limit"},
		"a stream packed twice": {inStream("/Filter[/FlateDecode/FlateDecode]", packed.String()), "cannot be read"},
		"a size spelled oddly":  {streamed("/S#69ze %\n+3000000/W[1 1 1]", ""), "limit"},
		"a row":                 {streamed("/Size 2/W[1 1 1]/Filter/FlateDecode/DecodeParms<</Predictor 12/Columns 3000000>>", ""), "limit"},
		"a table before itself": {streamed("/Size 0/W[1 1 1]/Prev 9", ""), "loop"},
		"an open string":        {pdfOf("BT <4f"), "cut short"},
		"a font":                {bigFont, "limit"},
		"a stream in itself":    {streamed("/Size 2/W[1 1 1]", "\x00\x00\x00\x02\x01\x00"), "lies within one"},
	} {
		if c.want == "limit" {
			c.want = httpcall.TooLarge().Error()
		}
		if _, err := Parse(t.Context(), []byte(c.raw), "", ""); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestASoundPDFIsNotRefused(t *testing.T) {
	for name, raw := range map[string]string{
		"text that looks like a size": pdfOf("BT /F1 12 Tf (Next. /Size 3000000) Tj ET"),
		"an attachment's size":        strings.Replace(paper, "/Root", "/Params<</Size 3000000/Name(a \\) >> b)>>/ID[<4f><4b>]/Root", 1),
		"PDF 2.0":                     strings.Replace(paper, "%PDF-1.4", "%PDF-2.0", 1),
		"padding after the end":       paper + strings.Repeat("\x00", 500),
	} {
		if page, err := Parse(t.Context(), []byte(raw), "", ""); err != nil || !strings.Contains(page.Text, "Next.") {
			t.Errorf("%s: %q, %v", name, page.Text, err)
		}
	}
}
