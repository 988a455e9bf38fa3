package tree

import (
	"compress/gzip"
	"errors"
	"io"
	"path/filepath"

	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

// chunkBytes keeps a chunk in the processor's cache between reading and testing it.
const chunkBytes = 64 << 10

// Scanner sifts many files through one small buffer. It is for one goroutine.
type Scanner struct {
	tree     *Tree
	buf      []byte
	overlap  int
	unpacker gzip.Reader
}

// Scanner returns a Scanner whose chunks overlap by the given number of bytes.
func (t *Tree) Scanner(overlap int) *Scanner {
	return &Scanner{tree: t, buf: make([]byte, chunkBytes+overlap), overlap: overlap}
}

// MayHold reports whether a file is worth reading. It is not if it is binary, or
// if found rejects every chunk of the undecoded text; a file in UTF-16, or one
// that fails, is left for [Tree.ReadFile] to judge.
func (s *Scanner) MayHold(file File, found func(chunk []byte) bool) (may, binary bool) {
	stream, ok := openStream(s.tree.top, file.Path)
	if !ok {
		var err error
		if stream, err = s.tree.root.OpenFile(filepath.FromSlash(file.Path), readFlags, 0); err != nil {
			return true, false
		}
	}
	defer stream.Close()
	if !IsCompressed(file.Path) {
		return s.sift(stream, found)
	}
	if s.unpacker.Reset(stream) != nil {
		return true, false
	}
	return s.sift(&s.unpacker, found)
}

func (s *Scanner) sift(stream io.Reader, found func(chunk []byte) bool) (may, binary bool) {
	for kept, total := 0, 0; total <= limit.FileBytes; {
		n, err := fill(stream, s.buf[kept:])
		chunk := s.buf[:kept+n]
		switch {
		case total == 0 && text.IsUTF16(chunk):
			return true, false
		case total == 0 && text.IsBinary(chunk):
			return false, true
		case found(chunk):
			return true, false
		case err != nil:
			return !errors.Is(err, io.EOF), false
		}
		kept, total = copy(s.buf, chunk[len(chunk)-s.overlap:]), total+n
	}
	return true, false
}

// fill is [io.ReadFull], but tells the end of a file from a gzip stream that was cut short.
func fill(stream io.Reader, buf []byte) (n int, err error) {
	for n < len(buf) && err == nil {
		var read int
		read, err = stream.Read(buf[n:])
		n += read
	}
	return n, err
}
