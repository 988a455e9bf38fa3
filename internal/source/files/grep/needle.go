package grep

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// byFrequency holds the bytes that are common in source code, commonest first.
const byFrequency = " e\ttr\nnisa0ol,cu.d)(pf/m_x1=\"hg2b:vy"

// maxNeedle cuts a long literal to its start, which bounds the cost of a near miss.
const maxNeedle = 64

// needle is a literal prepared for scanning by its two rarest bytes.
type needle struct {
	text       []byte // lower case under fold
	fold       bool
	rare, next int // offsets in text
}

// needlesFor prepares set for decoded text and, if it can, for undecoded text.
func needlesFor(set []literal) (decoded, raw []needle) {
	ascii := true
	var foldK, foldS bool
	for _, l := range set {
		n := newNeedle(l)
		decoded = append(decoded, n)
		ascii = ascii && !slices.ContainsFunc(n.text, func(b byte) bool { return b >= utf8.RuneSelf })
		foldK = foldK || n.fold && slices.Contains(n.text, 'k')
		foldS = foldS || n.fold && slices.Contains(n.text, 's')
	}
	// Windows-1252 has neither of these, so decoding cannot create them.
	if foldK {
		decoded = append(decoded, newNeedle(literal{text: "\u212a"}))
	}
	if foldS {
		decoded = append(decoded, newNeedle(literal{text: "\u017f"}))
	}
	if !ascii {
		return decoded, nil
	}
	return decoded, decoded
}

func newNeedle(l literal) needle {
	n := needle{text: []byte(l.text[:min(len(l.text), maxNeedle)]), fold: l.fold}
	offsets := make([]int, len(n.text))
	for i, b := range n.text {
		if offsets[i] = i; n.fold {
			n.text[i] = lower(b)
		}
	}
	slices.SortStableFunc(offsets, func(a, b int) int { return rarity(n.text[b]) - rarity(n.text[a]) })
	n.rare, n.next = offsets[0], offsets[min(1, len(offsets)-1)]
	return n
}

func rarity(b byte) int {
	if rank := strings.IndexByte(byFrequency, b); rank >= 0 {
		return rank
	}
	if strings.IndexByte("ATSEIRCOLNDMP3456789{}", b) >= 0 {
		return len(byFrequency)
	}
	return len(byFrequency) + 1
}

func lower(b byte) byte {
	if 'A' <= b && b <= 'Z' {
		return b + 'a' - 'A'
	}
	return b
}

// index returns the offset of the first n in s, or -1.
func (n needle) index(s []byte) int {
	if n.fold || rarity(n.text[n.rare]) < len(byFrequency) {
		return n.indexByPair(s)
	}
	for at, last := 0, len(s)-len(n.text); at <= last; at++ {
		skip := bytes.IndexByte(s[at+n.rare:last+n.rare+1], n.text[n.rare])
		if skip < 0 {
			break
		}
		if at += skip; s[at+n.next] == n.text[n.next] && n.isAt(s[at:]) {
			return at
		}
	}
	return -1
}

// indexByPair tests eight positions at once for both rare bytes. Setting bit 5
// of every byte makes the test blind to case, and isAt weeds out what else it
// lets through.
func (n needle) indexByPair(s []byte) int {
	const ones, highs, caseBits = 0x0101010101010101, 0x8080808080808080, 0x2020202020202020
	last := len(s) - len(n.text)
	if last < 0 {
		return -1
	}
	first, second := s[n.rare:n.rare+last+1], s[n.next:n.next+last+1]
	wantFirst, wantSecond := ones*uint64(n.text[n.rare])|caseBits, ones*uint64(n.text[n.next])|caseBits
	at := 0
	for ; at <= last-7; at += 8 {
		x := binary.LittleEndian.Uint64(first[at:at+8:at+8]) | caseBits
		y := binary.LittleEndian.Uint64(second[at:at+8:at+8]) | caseBits
		differ := (x ^ wantFirst) | (y ^ wantSecond)
		for zeros := (differ - ones) &^ differ & highs; zeros != 0; zeros &= zeros - 1 {
			if i := at + bits.TrailingZeros64(zeros)/8; n.isAt(s[i:]) {
				return i
			}
		}
	}
	for ; at <= last; at++ {
		if n.isAt(s[at:]) {
			return at
		}
	}
	return -1
}

func (n needle) isAt(s []byte) bool {
	if !n.fold {
		return bytes.HasPrefix(s, n.text)
	}
	for i, b := range n.text {
		if lower(s[i]) != b {
			return false
		}
	}
	return true
}

// finder walks through a text from one needle to the next. It remembers where
// each occurs next, so that no needle scans the same bytes twice.
type finder struct {
	needles []needle
	content []byte
	ahead   []int
}

func newFinder(needles []needle, content []byte) finder {
	return finder{needles, content, slices.Repeat([]int{-1}, len(needles))}
}

// next returns the first offset from which a needle starts, or the text's
// length. With no needles, every offset is a candidate.
func (f finder) next(from int) int {
	if len(f.needles) == 0 {
		return from
	}
	for i, n := range f.needles {
		if f.ahead[i] >= from {
			continue
		}
		f.ahead[i] = len(f.content)
		if at := n.index(f.content[from:]); at >= 0 {
			f.ahead[i] = from + at
		}
	}
	return slices.Min(f.ahead)
}
