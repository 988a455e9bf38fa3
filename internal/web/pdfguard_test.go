package web

import (
	"compress/zlib"
	"fmt"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/limit"
)

func TestAPDFCannotExhaustMemoryOrStack(t *testing.T) {
	var packed strings.Builder
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(make([]byte, limit.PDFPageBytes+1))
	w.Close()
	streamed := func(keys, entries string) string {
		return fmt.Sprintf("%%PDF-1.5\n2 0 obj\n<</Type/XRef/Root 1 0 R%s/Length %d>>\nstream\n%s\nendstream\nendobj\nstartxref\n9\n%%%%EOF\n", keys, len(entries), entries)
	}
	// The page's own stream serves as the map of the font, in a file of the same length.
	bigFont := strings.NewReplacer("/Contents 4 0 R", "/Contents 6 0 R", "/Encoding<</Differences[10/Omega]>>", fmt.Sprintf("%-35s", "/ToUnicode 4 0 R")).
		Replace(pdfOf(strings.Repeat(" ", limit.PDFPageBytes+1)))
	body, table, _ := strings.Cut(bigFont, "xref\n0 6\n")
	entries, _, _ := strings.Cut(table, "trailer")
	content := "6 0 obj\n<</Length 15>>\nstream\nBT /F1 12 Tf ET\nendstream\nendobj\n"
	bigFont = fmt.Sprintf("%s%sxref\n0 7\n%s%010d 00000 n \ntrailer\n<</Size 7/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", body, content, entries, len(body), len(body+content))

	for name, c := range map[string]struct{ raw, want string }{
		"a size":             {streamed("/Size 3000000/W[1 1 1]", ""), "limit"},
		"an index":           {streamed("/Size 2/Index[3000000 1]/W[1 1 1]", "\x01\x09\x00"), "limit"},
		"a table":            {strings.Replace(paper, "xref\n0 6", "xref\n3000000 6", 1), "limit"},
		"an object stream":   {paper + "<</Type/ObjStm>>\nstream\n" + packed.String(), "limit"},
		"a font":             {bigFont, "limit"},
		"a stream in itself": {streamed("/Size 2/W[1 1 1]", "\x00\x00\x00\x02\x01\x00"), "lies within one"},
	} {
		if c.want == "limit" {
			c.want = tooLarge().Error()
		}
		if _, err := Parse(t.Context(), []byte(c.raw), "", ""); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
