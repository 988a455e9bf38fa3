package web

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

// Attempts bounds the tries at one search or page.
type Attempts struct {
	// Timeout bounds each try, and the pause that a server may ask for.
	Timeout time.Duration
	// Retries is how often a failure that may pass is tried again.
	Retries int
}

// firstPause doubles with each retry, unless the server names its own.
const firstPause, maxDoublings = 250 * time.Millisecond, 10

// Try calls do until it succeeds, fails for good, or has no tries left.
func Try[T any](ctx context.Context, a Attempts, do func(context.Context) (T, error)) (T, error) {
	for try := 0; ; try++ {
		once, cancel := context.WithTimeout(ctx, a.Timeout)
		value, err := do(once)
		cancel()
		if err == nil || try >= a.Retries || !searchdocs.AsError(err, searchdocs.TypeSearch).Retryable {
			return value, err
		}
		pause := min(firstPause<<min(try, maxDoublings), a.Timeout)
		if refusal, ok := errors.AsType[statusError](err); ok && refusal.pause >= 0 {
			pause = refusal.pause
		}
		if pause > a.Timeout {
			return value, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return value, err
		}
	}
}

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
	cause := statusError{status, -1}
	if seconds, err := strconv.ParseUint(retryAfter, 10, 32); err == nil {
		cause.pause = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(retryAfter); err == nil {
		cause.pause = max(0, time.Until(at))
	}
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
