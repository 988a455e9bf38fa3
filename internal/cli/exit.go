package cli

import (
	"errors"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

// The exit codes.
const (
	exitDone = iota
	exitFailed
	exitUsage
	exitNeedsInput
)

// errReported fails a command that has already printed all there is to say.
var errReported = errors.New("failed")

// exit reports err, and returns the exit code.
func (a *app) exit(err error) int {
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errReported):
		return exitFailed
	}
	failure := searchdocs.AsError(err, searchdocs.TypeSession)
	envelope := struct {
		Error *searchdocs.Error `json:"error"`
	}{failure}
	_ = a.print(envelope, func() { a.explain(failure) }) // there is nowhere left to report to
	switch {
	case failure.Code == searchdocs.CodeNeedsInput:
		return exitNeedsInput
	case failure.Type == searchdocs.TypeInput:
		return exitUsage
	}
	return exitFailed
}

// explain writes an error for a person: one line, then any details.
func (a *app) explain(e *searchdocs.Error) {
	message := e.Message
	if e.Hint != "" && !strings.HasSuffix(message, ".") && !strings.HasSuffix(message, "?") {
		message += "."
	}
	a.notef("%s: %s\n", program, strings.TrimSpace(message+" "+e.Hint))
	for _, tried := range e.Details.Tried {
		a.notef("  tried %s\n", tried)
	}
	if len(e.Details.Available) > 0 {
		a.notef("  available: %s\n", strings.Join(e.Details.Available, ", "))
	}
	a.listCandidates(e.Details.Candidates)
	if e.Code == searchdocs.CodeNeedsInput {
		a.notef("To ask about your own code, add --dir . to the question.\n")
	}
	switch id := e.Details.RunID; {
	case id == "":
	case e.Code == searchdocs.CodeNeedsInput && len(e.Details.Candidates) > 0:
		a.notef("To go on: %s resume %s --answer 1\n", program, id)
	case e.Code == searchdocs.CodeNeedsInput:
		a.notef("To go on: %s resume %s --answer PACKAGE\n", program, id)
	case e.Retryable || e.Code == searchdocs.CodeCancelled:
		a.notef("To go on: %s resume %s\n", program, id)
	}
}

func (a *app) listCandidates(candidates []searchdocs.Candidate) {
	for i, c := range candidates {
		a.notef("  %d. %s\n", i+1, text.OneLine(strings.TrimSuffix(c.Value+" - "+c.Description, " - ")))
	}
}
