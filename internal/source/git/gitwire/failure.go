package gitwire

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/format/pktline"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

var (
	// errRefused means that the server would not serve a request. A plainer one may work.
	errRefused      = errors.New("the server refused the request")
	errNoSuchObject = fmt.Errorf("%w: no such object", errRefused)
	errNoRepository = errors.New("no such repository")
)

// silence is the cause of a cancellation by the watchdog.
type silence time.Duration

func (s silence) Error() string { return fmt.Sprintf("no answer for %s", time.Duration(s)) }

// explain sorts a failure into a code, with a hint.
func (r *Remote) explain(ctx context.Context, err error) error {
	fail := func(code searchdocs.Code, format string, cause error) *searchdocs.Error {
		return searchdocs.Errorf(searchdocs.TypeGit, code, format, r.address, cause)
	}
	if cause := context.Cause(ctx); is[silence](cause) {
		return fail(searchdocs.CodeTimeout, "%s: %w", cause).WithHint("Check the network and any proxy, then try again.").AsRetryable()
	} else if cause != nil {
		return searchdocs.AsError(ctx.Err(), searchdocs.TypeGit)
	}
	if known, ok := errors.AsType[*searchdocs.Error](err); ok {
		return known
	}
	if line, ok := errors.AsType[*pktline.ErrorLine](err); ok {
		err = refusal(line.Text)
	}
	switch {
	case errors.Is(err, errNotGit), errors.Is(err, errNoRepository):
		return fail(searchdocs.CodeRepoNotFound, "%s is not a git repository: %w", err).
			WithHint("Check the address. A host may also hide a private repository from those without credentials.")
	case is[*tls.CertificateVerificationError](err), is[tls.RecordHeaderError](err), is[tls.AlertError](err),
		strings.Contains(err.Error(), "HTTP response to HTTPS client"):
		return fail(searchdocs.CodeTLS, "no secure connection to %s: %w", err).
			WithHint("For a private certificate authority, set git's http.sslCAInfo or GIT_SSL_CAINFO.")
	case is[*fs.PathError](err):
		return fail(searchdocs.CodeDisk, "cannot store the files of %s: %w", err).
			WithHint("Free some space with `search-docs cache prune`, or set SEARCH_DOCS_CACHE_DIR to a writable folder.")
	case errors.Is(err, errRefused):
		return fail(searchdocs.CodeNetwork, "%s: %w", err).WithHint("Check that `git clone` works for this address.")
	case isTimeout(err):
		return fail(searchdocs.CodeTimeout, "%s: %w", err).WithHint("Check the network and any proxy, then try again.").AsRetryable()
	}
	failure := fail(searchdocs.CodeNetwork, "cannot read %s: %w", err).
		WithHint("Check the network and any proxy. --offline uses only what is already here.")
	if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.IsNotFound {
		return failure
	}
	return failure.AsRetryable()
}

// refusal sorts what a server says in an ERR line or on standard error.
func refusal(said string) error {
	said = text.Clip(text.OneLine(said), 300)
	switch lower := strings.ToLower(said); {
	case strings.Contains(lower, "not our ref"):
		return fmt.Errorf("%w (%s)", errNoSuchObject, said)
	case strings.Contains(lower, "not found"), strings.Contains(lower, "not be found"), strings.Contains(lower, "a git repository"):
		return fmt.Errorf("%w (%s)", errNoRepository, said)
	}
	return fmt.Errorf("%w (%s)", errRefused, said)
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func isTimeout(err error) bool {
	failure, ok := errors.AsType[net.Error](err)
	return ok && failure.Timeout()
}
