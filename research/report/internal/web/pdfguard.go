package web

import (
	"bytes"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"slices"

	"github.com/ledongthuc/pdf"

	"github.com/searchdocs/searchdocs/internal/base/httpcall"
	"github.com/searchdocs/searchdocs/internal/base/limit"
)

// The PDF reader believes the sizes that a file declares, and running out of
// memory or stack is no panic that could be recovered. So each structure that it
// allocates by is read here first, in the place where it will read it.

const (
	// maxRowBytes bounds a predictor's row, and a field of a cross-reference stream.
	maxRowBytes = 1 << 10
	// filterCost is what a stream's filter counts for, as each has buffers of its own.
	filterCost = 2 << 10
)

// openPDF returns a reader of a file whose layout is within the limits.
func openPDF(ctx context.Context, raw []byte) (*pdf.Reader, error) {
	raw, first, err := withPlainEnds(raw)
	if err == nil {
		err = checkSections(raw, first)
	}
	if err != nil {
		return nil, err
	}
	reader, err := pdf.NewReader(untilDone{ctx, bytes.NewReader(raw)}, int64(len(raw)))
	if err != nil {
		return nil, unreadable("the PDF cannot be read: %v", err)
	}
	return reader, checkObjectStreams(raw, tableOf(reader))
}

// withPlainEnds rewrites the first and last lines, and returns where the newest
// cross-reference section is. The reader refuses PDF 2.0, whose text it can
// read, and the padding that some programs leave after a file's end.
func withPlainEnds(raw []byte) (_ []byte, first int64, _ error) {
	const header, keyword = "%PDF-1.7\n", "startxref"
	end := bytes.LastIndex(raw, []byte(keyword))
	if end < len(header) {
		return nil, 0, damaged("it is cut short")
	}
	first = scanAt(raw, int64(end+len(keyword))).integer()
	return slices.Concat([]byte(header), raw[len(header):end], fmt.Appendf(nil, "\n%s\n%d\n%%%%EOF\n", keyword, first)), first, nil
}

// checkSections follows the chain of cross-reference tables or streams.
func checkSections(raw []byte, offset int64) error {
	for seen := map[int64]bool{}; !seen[offset]; {
		seen[offset] = true
		s, check := scanAt(raw, offset), checkStreamSection
		if s.accept("xref") {
			check = checkTableSection
		}
		trailer, fits := check(s)
		previous, hasPrevious := trailer.keys["/Prev"]
		switch {
		case !fits:
			return httpcall.TooLarge()
		case s.failed:
			return damaged("its table of objects cannot be read")
		case !hasPrevious:
			return nil
		}
		offset = previous.number()
	}
	return damaged("its tables of objects form a loop")
}

func checkTableSection(s *pdfScanner) (trailer pdfObject, fits bool) {
	const tokensPerEntry = 3
	for !s.failed && !s.accept("trailer") {
		start, count := s.integer(), s.integer()
		if !areFewObjects(start, count) {
			return trailer, false
		}
		for range count * tokensPerEntry {
			s.token()
		}
	}
	return s.object(0), true
}

func checkStreamSection(s *pdfScanner) (head pdfObject, fits bool) {
	head = s.stream()
	fits = areFewObjects(0, head.keys["/Size"].number()) && hasPlainFilter(head)
	var total int64
	for pair := range slices.Chunk(head.keys["/Index"].items, 2) {
		count := pair[len(pair)-1].number()
		total += count
		fits = fits && areFewObjects(pair[0].number(), count) && areFewObjects(0, total)
	}
	for _, width := range head.keys["/W"].items {
		fits = fits && 0 <= width.number() && width.number() <= maxRowBytes
	}
	return head, fits
}

func areFewObjects(start, count int64) bool {
	return start >= 0 && count >= 0 && count <= limit.PDFObjects-start
}

// hasPlainFilter reports whether a stream is deflated once at most, in short
// rows, as every program writes those that hold the layout.
func hasPlainFilter(head pdfObject) bool {
	filters := head.keys["/Filter"].list()
	return (len(filters) == 0 || len(filters) == 1 && filters[0].word == "/FlateDecode") &&
		!slices.ContainsFunc(head.keys["/DecodeParms"].list(), func(parameters pdfObject) bool {
			columns := parameters.keys["/Columns"]
			return parameters.isRef || columns.isRef || columns.number() > maxRowBytes
		})
}

// place is where an object is: at an offset, or inside an object stream.
type place struct {
	offset, stream int64
	inStream       bool
}

// tableOf returns the place of each object. The reader does not export its table.
func tableOf(reader *pdf.Reader) []place {
	entries := reflect.ValueOf(reader).Elem().FieldByName("xref")
	table := make([]place, entries.Len())
	for id := range table {
		entry := entries.Index(id)
		table[id] = place{entry.FieldByName("offset").Int(), int64(entry.FieldByName("stream").FieldByName("id").Uint()), entry.FieldByName("inStream").Bool()}
	}
	return table
}

// checkObjectStreams measures the streams that hold objects, and those that they
// extend. One that is encrypted cannot be measured, and passes.
func checkObjectStreams(raw []byte, table []place) error {
	var pending []int64
	for _, object := range table {
		if object.inStream {
			pending = append(pending, object.stream)
		}
	}
	seen, total := map[int64]bool{}, 0
	for i := 0; i < len(pending); i++ {
		id := pending[i]
		if seen[id] || id < 0 || id >= int64(len(table)) || table[id] == (place{}) { // the reader takes a missing one for null
			continue
		}
		if seen[id] = true; table[id].inStream { // which the reader would follow without end
			return damaged("an object stream lies within one")
		}
		s := scanAt(raw, table[id].offset)
		head := s.stream()
		if s.failed || !hasPlainFilter(head) {
			return damaged("an object stream cannot be read")
		}
		if extended := head.keys["/Extends"]; extended.isRef {
			pending = append(pending, extended.number())
		}
		if unpacked, err := zlib.NewReader(bytes.NewReader(s.rest)); err == nil {
			content := readPastLimit(unpacked)
			if total += len(content); len(content) > limit.PDFPageBytes || total > limit.PageBytes {
				return httpcall.TooLarge()
			} else if endsInsideString(content) {
				return damaged("an object stream is cut short")
			}
		}
	}
	return nil
}

// checkContent refuses a page's streams, or a font's map, that unpack to too much.
func checkContent(contents pdf.Value) error {
	streams := []pdf.Value{contents}
	for i := range min(contents.Len(), limit.PDFPageBytes/filterCost+1) {
		streams = append(streams, contents.Index(i))
	}
	var all []byte
	room := limit.PDFPageBytes
	for _, stream := range streams {
		if room -= filterCost * max(1, stream.Key("Filter").Len()); room < len(all) || hasLongRows(stream.Key("DecodeParms")) {
			return httpcall.TooLarge()
		}
		if stream.Kind() == pdf.Stream {
			all = append(all, readPastLimit(stream.Reader())...)
		}
	}
	switch {
	case len(all) > room:
		return httpcall.TooLarge()
	case endsInsideString(all):
		return damaged("a page is cut short")
	}
	return nil
}

func hasLongRows(parameters pdf.Value) bool {
	long := parameters.Key("Columns").Int64() > maxRowBytes
	for i := range parameters.Len() {
		long = long || parameters.Index(i).Key("Columns").Int64() > maxRowBytes
	}
	return long
}

// readPastLimit reads a stream up to just past the limit. Damage shows when the PDF reader reads it.
func readPastLimit(stream io.Reader) []byte {
	content, _ := io.ReadAll(io.LimitReader(stream, limit.PDFPageBytes+1))
	return content
}

// endsInsideString reports whether content ends in an open hexadecimal string,
// for whose end the reader would wait for ever.
func endsInsideString(content []byte) bool {
	return bytes.HasSuffix(bytes.TrimRight(content, pdfSpace+"0123456789abcdefABCDEF"), []byte("<"))
}

func damaged(why string) error { return unreadable("the PDF is damaged: %s", why) }

// untilDone fails once ctx has ended or the stack is deep, which is the only way
// to stop the PDF reader in a file whose objects form a loop.
type untilDone struct {
	ctx context.Context
	io.ReaderAt
}

func (r untilDone) ReadAt(p []byte, offset int64) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	const maxFrames = 5000
	if runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errors.New("its objects nest too deeply")
	}
	return r.ReaderAt.ReadAt(p, offset)
}
