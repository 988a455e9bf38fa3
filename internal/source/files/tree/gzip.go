package tree

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

// IsCompressed reports whether a file is read as the text that it unpacks to.
// An archive holds many files, and is not.
func IsCompressed(name string) bool {
	const suffix, archive = ".gz", ".tar.gz"
	endsIn := func(s string) bool { return len(name) >= len(s) && strings.EqualFold(name[len(name)-len(s):], s) }
	return endsIn(suffix) && !endsIn(archive)
}

// unpack returns the content of a gzip file, or only its start if that is binary.
func unpack(name string, raw []byte) ([]byte, error) {
	if !bytes.HasPrefix(raw, []byte{0x1f, 0x8b}) {
		return raw, nil // a download may have unpacked it and kept the name
	}
	var content bytes.Buffer
	stream, err := gzip.NewReader(bytes.NewReader(raw))
	if err == nil {
		_, err = content.ReadFrom(io.LimitReader(stream, chunkBytes))
	}
	if err == nil && (text.IsUTF16(content.Bytes()) || !text.IsBinary(content.Bytes())) {
		_, err = content.ReadFrom(io.LimitReader(stream, limit.FileBytes+1-int64(content.Len())))
	}
	switch {
	case err != nil:
		return nil, limit.InvalidInput("cannot unpack %s: %w", name, err).WithHint("The file is damaged. Check it with gzip --test.")
	case content.Len() > limit.FileBytes:
		return nil, tooLarge(name + ", once unpacked,")
	}
	return content.Bytes(), nil
}
