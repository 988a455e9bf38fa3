package web

import (
	"bytes"
	"compress/zlib"
	"io"
	"reflect"
	"regexp"
	"strconv"
	"sync"

	"github.com/ledongthuc/pdf"

	"github.com/searchdocs/searchdocs/internal/limit"
)

// The PDF reader believes the sizes that a file declares, and running out of
// memory or stack is no panic that could be recovered. Hence these checks.

// declaredSizes matches the numbers by which the reader allocates: those of a
// cross-reference stream, a predictor's columns, and the head of a table's section.
var declaredSizes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`/(?:Columns\s+|(?:Index|W)\s*\[[\d\s]*?)(\d{7,})|/Size\s+(\d{7,})|(?:xref|\d{5} [fn])\s+(\d{7,})\s+\d+\s+\d+\s+\d+\s+[fn]`)
})

// isOversized reports whether a PDF declares too many objects, or has object streams that unpack to too much.
func isOversized(raw []byte) bool {
	for _, match := range declaredSizes().FindAllSubmatch(raw, -1) {
		if n, err := strconv.Atoi(string(bytes.Join(match[1:], nil))); err != nil || n > limit.PDFObjects {
			return true
		}
	}
	var total int64
	for rest, found := raw, true; found; {
		_, rest, _ = bytes.Cut(rest, []byte("/ObjStm"))
		_, rest, found = bytes.Cut(rest, []byte("stream"))
		if unpacked, err := zlib.NewReader(bytes.NewReader(bytes.TrimLeft(rest, "\r\n"))); err == nil {
			size, _ := io.Copy(io.Discard, io.LimitReader(unpacked, limit.PDFPageBytes+1)) // damage shows when it is read
			if total += size; size > limit.PDFPageBytes || total > limit.PageBytes {
				return true
			}
		}
	}
	return false
}

// nestsObjectStreams reports whether an object stream is said to lie in one, which
// the format forbids and the reader follows without end. It does not export its table.
func nestsObjectStreams(reader *pdf.Reader) bool {
	table := reflect.ValueOf(reader).Elem().FieldByName("xref")
	inStream := func(id uint64) bool {
		return id < uint64(table.Len()) && table.Index(int(id)).FieldByName("inStream").Bool()
	}
	for id := range table.Len() {
		if inStream(uint64(id)) && inStream(table.Index(id).FieldByName("stream").FieldByName("id").Uint()) {
			return true
		}
	}
	return false
}
