package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/httpcall"
	"github.com/searchdocs/searchdocs/machine"
)

const (
	retries = 2
	// maxRetryAfter is the longest pause worth taking: past it, evidence now is the better answer.
	maxRetryAfter = time.Minute
	maxReplyBytes = 16 << 20
)

// wire stands between a client and the network. It is a Do method and not a
// RoundTripper because only errors from here keep their type.
type wire struct {
	service   service
	config    Config
	corrector corrector
	http      *http.Client
}

func newWire(s service, config Config, c corrector) *wire {
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse } // a redirect would carry the key
	return &wire{s, config, c, &http.Client{Transport: config.Transport, Timeout: config.Timeout, CheckRedirect: stay}}
}

// Do corrects the request, sends it with retries, and corrects the reply.
func (w *wire) Do(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	sent, err := io.ReadAll(request.Body)
	if err == nil {
		sent, err = rewrite(sent, w.corrector.request)
	}
	if err != nil {
		return nil, w.fail(searchdocs.CodeModelFailed, "was not sent the request: %v", err)
	}
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier = w.config.RetryDelay, 2
	policy := httpcall.Policy{Retries: retries, Pauses: pauses, LongestWait: maxRetryAfter, OnRetry: func(failure *searchdocs.Error) {
		machine.Emit(ctx, machine.Event{Kind: machine.EventRetry, Error: failure})
	}}
	reply, err := httpcall.Retry(ctx, policy, func() ([]byte, time.Duration, error) {
		reply, wait, err := w.attempt(request, sent)
		return reply, cmp.Or(wait, httpcall.NoWait), err // a pause of zero is not taken at its word
	})
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err) // the end of ctx is no fault of the server's
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(reply)), Request: request}, nil
}

// attempt returns the corrected reply, or a failure and how long the server asks to be left alone.
func (w *wire) attempt(template *http.Request, body []byte) (_ []byte, wait time.Duration, _ error) {
	request := template.Clone(template.Context())
	request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	response, err := w.http.Do(request)
	if err != nil {
		return nil, 0, w.unreachable(err)
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if err != nil {
		return nil, 0, w.unreachable(err)
	}
	if said, isError := complaint(reply); isError || response.StatusCode != http.StatusOK {
		return nil, httpcall.RetryAfter(response.Header.Get("Retry-After")), w.refused(response.StatusCode, said, reply)
	}
	if reply, err = rewrite(reply, w.corrector.response); err != nil {
		return nil, 0, w.fail(searchdocs.CodeModelFailed, "sent a reply that cannot be read: %v", err).
			WithHint("Check that the base URL is a model server's, up to and including /v1.")
	}
	return reply, 0, nil
}

func rewrite(body []byte, correct func(object) error) ([]byte, error) {
	var decoded object
	if err := json.Unmarshal(body, &decoded); err != nil || decoded == nil {
		return nil, fmt.Errorf("it is not a JSON object (%d bytes)", len(body))
	}
	if err := correct(decoded); err != nil {
		return nil, err
	}
	return json.Marshal(decoded)
}
