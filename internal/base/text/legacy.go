package text

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gogs/chardet"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
)

// The encodings that detection chooses from, as chardet names them. Of two that
// fit equally well, the earlier wins.
var (
	latinCharsets = []string{"ISO-8859-1", "windows-1252", "windows-1250", "ISO-8859-2", "ISO-8859-9", "windows-1254"}
	otherCharsets = []string{
		"Shift_JIS", "GB18030", "EUC-KR", "EUC-JP", "Big5", "windows-1251", "KOI8-R", "ISO-8859-5",
		"ISO-8859-7", "windows-1253", "ISO-8859-8-I", "windows-1255", "windows-1256", "ISO-8859-6",
	}
)

// declaration matches "coding: x" (Python, Ruby, Emacs), encoding="x" (XML) and charset=x (HTML, CSS).
var declaration = Pattern(`(?i)(?:(?:#|-\*-|vim:|<\?xml).*?coding *[:=]|<meta .*?charset *=|^@charset) *["']?([\w.-]+)`)

// decodeLegacy converts text that is not valid UTF-8. It believes an encoding
// that the file declares, then one that is detected, and else takes each stray
// byte as Windows-1252, so that one such byte does not garble a UTF-8 file.
func decodeLegacy(raw []byte) []byte {
	sample := nonASCIILines(raw)
	if isMostlyUTF8(sample) {
		return widen(raw)
	}
	if decoded, ok := convert(raw, declaredCharset(raw)); ok {
		return decoded
	}
	for _, charset := range detect(sample) {
		if decoded, ok := convert(sample, charset); !ok || isGarbled(decoded) {
			continue
		}
		if decoded, ok := convert(raw, charset); ok {
			return decoded
		}
	}
	return widen(raw)
}

// nonASCIILines returns the start of the text that tells encodings apart. In
// source code that is a few comments, which the ASCII around them would drown.
func nonASCIILines(raw []byte) (sample []byte) {
	const sampleBytes, margin = 4 << 10, 16
	for line := range bytes.Lines(raw) {
		first := slices.IndexFunc(line, isHigh)
		if first < 0 {
			continue
		}
		last := first
		for i, b := range line[:min(len(line), first+sampleBytes)] {
			if isHigh(b) {
				last = i
			}
		}
		sample = append(append(sample, line[max(first-margin, 0):min(last+margin, len(line))]...), ' ')
		if len(sample) >= sampleBytes {
			break
		}
	}
	return sample
}

func isHigh(b byte) bool { return b >= utf8.RuneSelf }

func isMostlyUTF8(sample []byte) bool {
	valid, stray := 0, 0
	for len(sample) > 0 {
		r, size := utf8.DecodeRune(sample)
		if size > 1 {
			valid++
		} else if r == utf8.RuneError {
			stray++
		}
		sample = sample[size:]
	}
	return valid >= stray
}

func declaredCharset(raw []byte) string {
	const headBytes = 1024
	match := declaration().FindSubmatch(raw[:min(len(raw), headBytes)])
	if match == nil {
		return ""
	}
	name := strings.ToLower(string(match[1]))
	aliases := map[string]string{"cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5", "latin-1": "latin1", "latin-2": "latin2"}
	return cmp.Or(aliases[name], strings.ReplaceAll(name, "_", "-"))
}

// detect lists the encodings that a sample may be in, the likeliest first.
func detect(sample []byte) (charsets []string) {
	// chardet tells multi-byte encodings apart only from eleven characters on.
	const enoughBytes = 48
	// Windows-1252 is by far the most common for Latin letters, so another needs a clear lead.
	const westernLead = 10
	high, inRuns, odd := 0, 0, false
	for i, b := range sample {
		if !isHigh(b) {
			continue
		}
		high++
		if i >= 2 && isHigh(sample[i-1]) && isHigh(sample[i-2]) {
			inRuns++
		}
		odd = odd || b >= 0x81 && b <= 0x83 // these start the kana of Shift-JIS, and are no letters in Latin text
	}
	// Accented letters stand alone among ASCII ones, and other scripts come in runs.
	known := otherCharsets
	if !odd && (inRuns*5 < high || high <= 3) {
		known = latinCharsets
	} else {
		sample = bytes.Repeat(sample, 1+enoughBytes/max(high, 1))
	}
	results, _ := chardet.NewTextDetector().DetectAll(sample) // it fails only by finding nothing
	results = slices.DeleteFunc(results, func(r chardet.Result) bool { return !slices.Contains(known, r.Charset) })
	for i, r := range results {
		if slices.Contains(latinCharsets[:2], r.Charset) {
			results[i].Confidence += westernLead
		}
	}
	slices.SortFunc(results, func(a, b chardet.Result) int {
		return cmp.Or(b.Confidence-a.Confidence, slices.Index(known, a.Charset)-slices.Index(known, b.Charset))
	})
	for _, r := range results {
		if r.Confidence >= westernLead && (r.Confidence > 2*westernLead || !slices.Contains(latinCharsets[2:], r.Charset)) {
			charsets = append(charsets, r.Charset)
		}
	}
	return charsets
}

// isGarbled spots text that was read in the wrong alphabet, which puts capitals
// in the middle of words, or is full of the half-width kana that few people write.
func isGarbled(decoded []byte) bool {
	const lettersPerFault = 6
	letters, faults, previous := 0, 0, ' '
	for _, r := range string(decoded) {
		if r >= utf8.RuneSelf && previous >= utf8.RuneSelf {
			letters++
			isHalfWidth := r >= '｡' && r <= 'ﾟ'
			if isHalfWidth || unicode.IsUpper(r) && !unicode.IsUpper(previous) && !unicode.In(previous, unicode.Pi, unicode.Z) {
				faults++
			}
		}
		previous = r
	}
	return faults*lettersPerFault > letters
}

// convert decodes raw, unless the encoding is unknown, does not fit it, or would move a line.
func convert(raw []byte, charset string) ([]byte, bool) {
	const bytesPerFault = 500
	from, err := htmlindex.Get(charset)
	if name, _ := htmlindex.Name(from); err != nil || from == encoding.Replacement || strings.HasPrefix(name, "utf-") {
		return nil, false
	}
	decoded, err := from.NewDecoder().Bytes(raw)
	fits := err == nil && bytes.Count(decoded, []byte("\ufffd")) <= len(raw)/bytesPerFault
	return decoded, fits && bytes.Count(decoded, []byte("\n")) == bytes.Count(raw, []byte("\n"))
}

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
