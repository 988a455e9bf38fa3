package limit

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"

	"github.com/searchdocs/searchdocs"
)

// tailBytes is how much of the end of an oversized request is kept.
const tailBytes = 1 << 10

// Request collects one request, of which it keeps at most [RequestBytes] and the end.
type Request struct{ head, tail []byte }

// Write adds to the request. It never fails.
func (r *Request) Write(p []byte) (int, error) {
	fits := min(len(p), RequestBytes-len(r.head))
	r.head = append(r.head, p[:fits]...)
	if rest := p[fits:]; len(rest) > 0 {
		if r.tail == nil {
			r.tail = bytes.Clone(r.head[len(r.head)-tailBytes:])
		}
		r.tail = append(r.tail, rest...)
		r.tail = r.tail[max(0, len(r.tail)-tailBytes):]
	}
	return len(p), nil
}

// Bytes returns the request, or the start of an oversized one, without a byte
// order mark or surrounding space.
func (r *Request) Bytes() []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(r.head, []byte("\ufeff")))
}

// Tail returns the end of an oversized request.
func (r *Request) Tail() []byte { return r.tail }

// Err is LIMIT_EXCEEDED for an oversized request, and otherwise nil.
func (r *Request) Err() error {
	if r.tail == nil {
		return nil
	}
	return Exceeded(searchdocs.TypeInput, "a request", RequestBytes, "bytes", "Send smaller arguments.")
}

// Requests yields the lines of in that are not blank. It reads past an oversized
// one, so that a server can refuse it and go on. An error ends the sequence.
func Requests(in io.Reader) iter.Seq2[*Request, error] {
	return func(yield func(*Request, error) bool) {
		lines := bufio.NewReaderSize(in, 64<<10)
		for request := new(Request); ; {
			part, more, err := lines.ReadLine()
			ended := errors.Is(err, io.EOF)
			if err != nil && !ended {
				yield(nil, err)
				return
			}
			if _, _ = request.Write(part); more {
				continue
			}
			if isBlank := len(request.Bytes()) == 0 && request.tail == nil; !isBlank && !yield(request, nil) || ended {
				return
			}
			request = new(Request)
		}
	}
}
