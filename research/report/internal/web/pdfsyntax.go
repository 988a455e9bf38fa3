package web

import (
	"bytes"
	"net/url"
	"strconv"
	"strings"
)

// pdfScanner reads the objects that say how a PDF is laid out. It splits tokens
// as the PDF reader does, and fails on whatever the two might read differently.
type pdfScanner struct {
	rest   []byte
	failed bool
}

// pdfObject is a name, a number, a reference, an array or a dictionary. Strings
// are passed over, and a name keeps its slash.
type pdfObject struct {
	word  string // for a reference, the object's number
	isRef bool
	items []pdfObject
	keys  map[string]pdfObject
}

const (
	pdfSpace      = "\x00\t\n\f\r "
	pdfDelimiters = pdfSpace + "<>()[]{}/%"
	// The dictionaries that are read here hold a few short lists.
	pdfDepth, pdfItems = 16, 100_000
)

func scanAt(raw []byte, offset int64) *pdfScanner {
	if offset < 0 || offset > int64(len(raw)) {
		return &pdfScanner{failed: true}
	}
	return &pdfScanner{rest: raw[offset:]}
}

// token returns the next one. At the end of the file it fails, and returns "".
func (s *pdfScanner) token() string {
	for s.rest = bytes.TrimLeft(s.rest, pdfSpace); bytes.HasPrefix(s.rest, []byte("%")); s.rest = bytes.TrimLeft(s.rest, pdfSpace) {
		s.take(s.until(1, "\r\n"))
	}
	switch {
	case len(s.rest) == 0 || s.failed:
		s.failed = true
		return ""
	case bytes.HasPrefix(s.rest, []byte("<<")), bytes.HasPrefix(s.rest, []byte(">>")):
		return s.take(2)
	case s.rest[0] == '<':
		return s.take(s.until(1, ">") + 1)
	case s.rest[0] == '(':
		return s.take(stringLength(s.rest))
	case s.rest[0] == '/':
		name, err := url.PathUnescape(strings.ReplaceAll(s.take(s.until(1, pdfDelimiters)), "#", "%"))
		s.failed = err != nil
		return name
	}
	return s.take(max(1, s.until(0, pdfDelimiters)))
}

func (s *pdfScanner) until(from int, stops string) int {
	if i := bytes.IndexAny(s.rest[from:], stops); i >= 0 {
		return from + i
	}
	return len(s.rest)
}

func (s *pdfScanner) take(n int) string {
	n = min(n, len(s.rest))
	taken := string(s.rest[:n])
	s.rest = s.rest[n:]
	return taken
}

// stringLength measures the string in brackets that b starts with.
func stringLength(b []byte) int {
	for i, depth := 0, 0; i < len(b); i++ {
		switch b[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(b)
}

// accept takes the next token if it is want.
func (s *pdfScanner) accept(want string) bool {
	ahead := *s
	if ahead.token() != want {
		return false
	}
	*s = ahead
	return true
}

func (s *pdfScanner) integer() int64 {
	n, err := strconv.ParseInt(s.token(), 10, 64)
	s.failed = s.failed || err != nil
	return n
}

func (s *pdfScanner) object(depth int) (o pdfObject) {
	switch o.word = s.token(); {
	case depth > pdfDepth || o.word == ">>" || o.word == "]" || o.word == "obj" || o.word == "stream":
		s.failed = true
	case o.word == "[":
		for !s.failed && !s.accept("]") {
			o.items = append(o.items, s.object(depth+1))
			s.failed = s.failed || len(o.items) > pdfItems
		}
	case o.word == "<<":
		o.keys = map[string]pdfObject{}
		for !s.failed && !s.accept(">>") {
			key := s.token()
			o.keys[key] = s.object(depth + 1)
			s.failed = s.failed || !strings.HasPrefix(key, "/") || len(o.keys) > pdfItems
		}
	default:
		ahead := *s
		if ahead.integer(); ahead.accept("R") {
			*s, o.isRef = ahead, true
		}
	}
	return o
}

// stream reads "1 0 obj << >> stream", after which the stream's data is what is left.
func (s *pdfScanner) stream() pdfObject {
	s.integer()
	s.integer()
	s.failed = !s.accept("obj")
	head := s.object(0)
	s.failed = !s.accept("stream")
	s.rest = bytes.TrimLeft(s.rest, "\r\n")
	return head
}

// number is 0 for anything else.
func (o pdfObject) number() int64 {
	n, _ := strconv.ParseInt(o.word, 10, 64)
	return n
}

// list returns an array's items. Any other object is a list of itself.
func (o pdfObject) list() []pdfObject {
	if o.word == "[" || o.word == "" {
		return o.items
	}
	return []pdfObject{o}
}
