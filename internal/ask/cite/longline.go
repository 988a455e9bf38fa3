package cite

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

// IsTooLong reports whether a line is too long to be evidence, which always holds whole lines.
func IsTooLong(line string) bool { return len(line) > limit.EvidenceLineBytes }

// Part returns the short part of a long line that shows the byte at offset.
func Part(line string, offset int) string {
	const partBytes, leadBytes = 300, 80
	part, _ := text.Window(line, offset-leadBytes, partBytes)
	return part
}

// LongLineNote names and quotes the place at offset in a line that is not cited.
func LongLineNote(file string, number int, line string, offset int) string {
	code := func(s string) string { return "`" + strings.ReplaceAll(text.OneLine(s), "`", "'") + "`" }
	return fmt.Sprintf("Line %d of %s is too long to cite. Around column %d it reads %s.", number, code(file), offset+1, code(Part(line, offset)))
}

// SubjectIn returns the offset in line of what a claim is about: the last code that
// it quotes, or else the word of it that is rarest there. It is 0 if there is neither.
func SubjectIn(line, claim string) (offset int) {
	const shortest = 4
	for i, piece := range slices.Backward(strings.Split(claim, "`")) {
		if i%2 == 1 && len(piece) >= shortest && strings.Contains(line, piece) {
			return strings.Index(line, piece)
		}
	}
	fewest, longest := len(line), 0
	for word := range strings.FieldsFuncSeq(claim, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }) {
		if len(word) < shortest {
			continue
		}
		if n := strings.Count(line, word); n > 0 && (n < fewest || n == fewest && len(word) > longest) {
			offset, fewest, longest = strings.Index(line, word), n, len(word)
		}
	}
	return offset
}
