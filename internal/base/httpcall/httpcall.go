// Package httpcall holds what the clients of web pages, search services and
// model servers share: a bounded read of a reply, typed failures and the retry loop.
package httpcall

import (
	"io"
	"net/http"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
)

// UserAgent is what servers are told, and what robots.txt addresses.
const UserAgent = "search-docs"

// Body reads a successful response within the size limit, which holds after
// decompression. Any other status is an error.
func Body(response *http.Response) ([]byte, error) {
	if response.StatusCode/100 != 2 {
		return nil, Refused(response.StatusCode, response.Header.Get("Retry-After"))
	}
	if response.ContentLength > limit.PageBytes {
		return nil, TooLarge()
	}
	raw, err := io.ReadAll(io.LimitReader(response.Body, limit.PageBytes+1))
	switch {
	case err != nil:
		return nil, Unreachable(err)
	case len(raw) > limit.PageBytes:
		return nil, TooLarge()
	}
	return raw, nil
}

// TooLarge refuses a document that is over the size limit.
func TooLarge() error {
	return limit.Exceeded(searchdocs.TypeSearch, "the document", limit.PageBytes, "bytes", "Give a smaller one, or the part that matters.")
}
