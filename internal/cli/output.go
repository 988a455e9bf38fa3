package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/terminal"
	"github.com/searchdocs/searchdocs/internal/text"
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

// print writes a command's result: value under --json, and otherwise whatever human writes.
func (a *app) print(value any, human func()) error {
	if !a.json {
		human()
		return nil
	}
	encoder := json.NewEncoder(inertJSON{a.stdout})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// inertJSON passes on whole JSON values, with no character that a terminal obeys.
type inertJSON struct{ io.Writer }

func (w inertJSON) Write(value []byte) (int, error) {
	if _, err := w.Writer.Write(text.InertJSON(value)); err != nil {
		return 0, err
	}
	return len(value), nil
}

// printf writes to standard output, where no argument can act on the terminal.
func (a *app) printf(format string, args ...any) {
	fmt.Fprint(a.stdout, text.Inert(fmt.Sprintf(format, args...)))
}

// notef is printf for standard error.
func (a *app) notef(format string, args ...any) {
	fmt.Fprint(a.stderr, text.Inert(fmt.Sprintf(format, args...)))
}

func (a *app) warn(warnings ...string) {
	for _, warning := range warnings {
		a.notef("warning: %s\n", warning)
	}
}

// table writes rows in aligned columns, each cell on one line.
func (a *app) table(rows [][]string) {
	w := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = oneLine(cell)
		}
		fmt.Fprintln(w, strings.TrimRight(strings.Join(cells, "\t"), "\t"))
	}
	w.Flush()
}

// markdown writes Markdown: rendered on a terminal, and as it is anywhere else.
func (a *app) markdown(source string) {
	source = strings.TrimSpace(text.Inert(source)) + "\n"
	if width, styled := terminal.Styled(a.stdout); styled {
		source = terminal.Markdown(source, width)
	}
	fmt.Fprint(a.stdout, source)
}

func oneLine(s string) string { return strings.Join(strings.Fields(text.Inert(s)), " ") }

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
		a.notef("  %d. %s\n", i+1, oneLine(strings.TrimSuffix(c.Value+" - "+c.Description, " - ")))
	}
}
