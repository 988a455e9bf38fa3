package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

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

// OneLine makes untrusted text inert and puts it on one line.
func OneLine(s string) string { return Collapse(Inert(Collapse(s))) }
