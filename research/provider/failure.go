package provider

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

// Providers agree on no status for these three, so their words decide.
var (
	overflowPhrases = []string{
		"context_length_exceeded", "maximum context length", "context window", "context size", "exceed_context_size",
		"prompt is too long", "exceeds the maximum number of tokens", "exceeds max length", "exceed context limit",
	}
	quotaPhrases = []string{"insufficient_quota", "insufficient balance", "credit balance"}
	keyPhrases   = []string{"api_key_invalid", "api key not valid", "valid api key"}

	zaiQuotaCodes = []string{"1113", "1304", "1308", "1309", "1310"}
)

const zaiOverflowCode = "1261"

// decoded returns a reply's object, which Gemini wraps in a list, or nil.
func decoded(reply []byte) (body object) {
	if list := []object{}; json.Unmarshal(reply, &list) == nil && len(list) > 0 {
		return list[0]
	}
	if json.Unmarshal(reply, &body) != nil {
		return nil
	}
	return body
}

// complaint returns the message of a reply, and whether it is an error. Some
// servers send one with status 200.
func complaint(reply []byte) (said string, isError bool) {
	body := decoded(reply)
	said = cmp.Or(field[string](field[object](body, "error"), "message"), field[string](body, "error"))
	return cmp.Or(said, field[string](body, "message"), string(reply)), said != ""
}

// refused sorts a server's error into a code.
func (w *wire) refused(status int, said string, reply []byte) *searchdocs.Error {
	lower := strings.ToLower(string(reply))
	mentions := func(phrases []string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(lower, phrase) })
	}
	// Z.ai's words may be Chinese, and its 429 is also for an empty account.
	number := field[string](field[object](decoded(reply), "error"), "code")
	fail := func(code searchdocs.Code) *searchdocs.Error { return w.fail(code, "answered %d: %s", status, said) }
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden || mentions(keyPhrases):
		return fail(searchdocs.CodeAuthRequired).WithHint("Check %s.", cmp.Or(strings.Join(w.service.keys, " or "), "the server's settings"))
	case status == http.StatusPaymentRequired || mentions(quotaPhrases) || slices.Contains(zaiQuotaCodes, number):
		return fail(searchdocs.CodeQuotaExceeded).WithHint("Add credit to the account, or use another model.")
	case status == http.StatusTooManyRequests:
		return fail(searchdocs.CodeRateLimited).WithHint("Try again later.").AsRetryable()
	case status == http.StatusRequestEntityTooLarge || mentions(overflowPhrases) || number == zaiOverflowCode:
		return fail(searchdocs.CodeContextOverflow).WithHint("Use a model with a larger context, or lower --answer-tokens.")
	case status == http.StatusRequestTimeout || status >= http.StatusInternalServerError:
		return fail(searchdocs.CodeModelFailed).WithHint("Try again later.").AsRetryable()
	}
	return fail(searchdocs.CodeModelFailed).WithHint("Check the model's name and the base URL.")
}

// unreachable sorts a failure to get any reply. It leaves the URL out, which may hold a secret.
func (w *wire) unreachable(err error) *searchdocs.Error {
	failed, isURLError := errors.AsType[*url.Error](err)
	if isURLError {
		err = failed.Err
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return w.fail(searchdocs.CodeTLS, "has a certificate that is not trusted: %v", err).WithHint("Add its authority to the system's.")
	}
	if timeout, ok := err.(interface{ Timeout() bool }); ok && timeout.Timeout() {
		return w.fail(searchdocs.CodeTimeout, "did not answer within %s", w.config.Timeout).WithHint("Try again later.").AsRetryable()
	}
	return w.fail(searchdocs.CodeNetwork, "cannot be reached: %v", err).WithHint("Check the base URL, and that the server runs.").AsRetryable()
}

// fail makes every error of the wire, with no cause attached and the key blanked:
// servers quote a key that they refuse.
func (w *wire) fail(code searchdocs.Code, format string, args ...any) *searchdocs.Error {
	const maxMessageBytes = 500
	message := fmt.Sprintf(format, args...)
	if w.config.APIKey != "" {
		message = strings.ReplaceAll(message, w.config.APIKey, "[key]")
	}
	message = text.Clip(text.Collapse(message), maxMessageBytes)
	return searchdocs.Errorf(searchdocs.TypeModel, code, "%s %s", w.service.name, message)
}
