// Package text reads files as people save them, and keeps untrusted text inert.
//
// Everything that counts lines or cuts an excerpt goes through [Decode] and
// [Lines], so that a line number means the same in every package.
package text

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	utf16 "golang.org/x/text/encoding/unicode"
)

// sniffBytes is how much of a file decides whether it is binary, as in git.
const sniffBytes = 8000

// Decode returns raw as UTF-8 with no byte order mark, and false for binary
// data. It reads UTF-16 by its mark, and takes a byte that is not UTF-8 as
// Windows-1252, the superset of Latin-1. Line ends are kept. The result may
// share memory with raw.
func Decode(raw []byte) ([]byte, bool) {
	if IsUTF16(raw) {
		decoded, err := utf16.UTF16(utf16.LittleEndian, utf16.ExpectBOM).NewDecoder().Bytes(raw)
		if err != nil {
			return nil, false
		}
		raw = decoded
	}
	if IsBinary(raw) {
		return nil, false
	}
	raw = bytes.TrimPrefix(raw, []byte("\ufeff"))
	if utf8.Valid(raw) {
		return raw, true
	}
	return widen(raw), true
}

// IsUTF16 reports whether raw starts with a UTF-16 byte order mark.
func IsUTF16(raw []byte) bool {
	return bytes.HasPrefix(raw, []byte{0xFF, 0xFE}) || bytes.HasPrefix(raw, []byte{0xFE, 0xFF})
}

// IsBinary reports whether raw, which is not UTF-16, holds something other than text.
func IsBinary(raw []byte) bool {
	return bytes.IndexByte(raw[:min(len(raw), sniffBytes)], 0) >= 0
}

// widen decodes byte by byte, so one stray byte does not garble a UTF-8 file.
func widen(raw []byte) []byte {
	out := make([]byte, 0, len(raw)+len(raw)/8)
	for len(raw) > 0 {
		r, size := utf8.DecodeRune(raw)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(raw[0])
		}
		out = utf8.AppendRune(out, r)
		raw = raw[size:]
	}
	return out
}

// Lines splits decoded text at LF or CRLF. A final line end starts no new line.
func Lines(content string) []string {
	lines := make([]string, 0, strings.Count(content, "\n")+1)
	for line := range strings.Lines(content) {
		lines = append(lines, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	return lines
}

// Tokens estimates how many tokens a model needs for s, with no vocabulary.
func Tokens(s string) int {
	const bytesPerToken = 4
	return (len(s) + bytesPerToken - 1) / bytesPerToken
}

// Clip shortens s to at most n bytes and an ellipsis, on a character boundary.
func Clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n] + "…"
}

// Inert replaces the characters that a terminal would obey, or that reorder
// text on screen, with U+FFFD. Tabs and line feeds stay.
func Inert(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r':
			return -1
		case acts(r):
			return utf8.RuneError
		}
		return r
	}, s)
}

func acts(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// InertJSON escapes those of the same characters that JSON lets stand, which
// changes no value. The result may share memory with encoded.
func InertJSON(encoded []byte) []byte {
	const del = 0x7F // JSON itself escapes the controls below it
	var out []byte
	copied := 0
	for i, b := range encoded {
		if b < del || !utf8.RuneStart(b) {
			continue
		}
		if r, size := utf8.DecodeRune(encoded[i:]); acts(r) {
			out, copied = fmt.Appendf(append(out, encoded[copied:i]...), `\u%04x`, r), i+size
		}
	}
	if out == nil {
		return encoded
	}
	return append(out, encoded[copied:]...)
}
