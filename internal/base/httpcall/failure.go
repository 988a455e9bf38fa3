package httpcall

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/searchdocs/searchdocs"
)

// statusError is a server's refusal. pause is negative if it names none.
type statusError struct {
	status int
	pause  time.Duration
}

func (e statusError) Error() string {
	return "the server answered " + strconv.Itoa(e.status) + " " + http.StatusText(e.status)
}

// Refused types an HTTP status. retryAfter is that header, if there was one.
func Refused(status int, retryAfter string) *searchdocs.Error {
	cause := statusError{status, RetryAfter(retryAfter)}
	switch {
	case status == http.StatusTooManyRequests:
		return failure(searchdocs.CodeRateLimited, "%w", cause).WithHint("Try again later.").AsRetryable()
	case status == http.StatusRequestTimeout || status >= http.StatusInternalServerError:
		return failure(searchdocs.CodeNetwork, "%w", cause).WithHint("Try again later.").AsRetryable()
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return failure(searchdocs.CodeAuthRequired, "%w", cause).WithHint("Check the key, if it needs one.")
	case status == http.StatusPaymentRequired:
		return failure(searchdocs.CodeQuotaExceeded, "%w", cause).WithHint("Add credit to the account.")
	}
	return failure(searchdocs.CodeNetwork, "%w", cause).WithHint("Check the address.")
}

// Unreachable types a failure to get a reply. It leaves out the URL, which the
// caller knows and which may hold a secret.
func Unreachable(err error) *searchdocs.Error {
	if known, ok := errors.AsType[*searchdocs.Error](err); ok {
		return known
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	lookup, _ := errors.AsType[*net.DNSError](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return failure(searchdocs.CodeTimeout, "no answer came in time: %w", context.DeadlineExceeded).WithHint("Allow more time.").AsRetryable()
	case errors.Is(err, context.Canceled):
		return searchdocs.AsError(err, searchdocs.TypeSearch)
	case untrusted:
		return failure(searchdocs.CodeTLS, "the certificate is not trusted: %w", err).WithHint("Add its authority to the system's.")
	case lookup != nil && lookup.IsNotFound:
		return failure(searchdocs.CodeNetwork, "there is no host %s", lookup.Name).WithHint("Check the address.")
	}
	return failure(searchdocs.CodeNetwork, "the server cannot be reached: %w", err).WithHint("Check the address and the network.").AsRetryable()
}

func failure(code searchdocs.Code, format string, args ...any) *searchdocs.Error {
	return searchdocs.Errorf(searchdocs.TypeSearch, code, format, args...)
}
