package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/cli/terminal"
	"github.com/searchdocs/searchdocs/internal/code/codebase"
	"github.com/searchdocs/searchdocs/machine"
	"github.com/searchdocs/searchdocs/research"
)

// progress shows a run on a terminal, a line per state. Anywhere else it shows nothing.
type progress struct {
	board *terminal.Board
	line  int
}

func (a *app) progress() *progress { return &progress{board: a.board()} }

// board returns live lines on standard error, which logs would break up.
func (a *app) board() *terminal.Board {
	if a.logger != nil {
		return nil
	}
	return terminal.NewBoard(a.stderr)
}

// showBar draws a bar, until stop, for what calls under the returned context index or embed.
func (a *app) showBar(ctx context.Context) (_ context.Context, stop func()) {
	board := a.board()
	return codebase.WithProgress(ctx, func(unit string, done, total int64) {
		board.Set(0, terminal.Busy, progressText(machine.Event{Message: unit, Done: done, Total: total}))
	}), board.Clear
}

func (p *progress) onEvent(event machine.Event) {
	p.board.Set(p.line, eventMark(event), eventText(event))
	if event.Kind == machine.EventTransition {
		p.line++
	}
}

// stop clears the lines. Later events start new ones.
func (p *progress) stop() {
	p.board.Clear()
	p.line = 0
}

func eventMark(event machine.Event) terminal.Mark {
	switch {
	case event.Kind != machine.EventTransition:
		return terminal.Busy
	case event.Error != nil:
		return terminal.Failed
	}
	return terminal.Done
}

func eventText(event machine.Event) string {
	var detail string
	switch event.Kind {
	case machine.EventTransition:
		detail = event.Elapsed.Round(time.Millisecond).String()
	case machine.EventRetry:
		detail = "trying again: " + event.Error.Message
	case machine.EventTool:
		detail = event.Tool
	case machine.EventModel:
		detail = fmt.Sprintf("the model used %d tokens", event.Usage.Tokens())
	case machine.EventProgress:
		detail = progressText(event)
	}
	return strings.TrimSpace(fmt.Sprintf("%-10s %s", event.State, detail))
}

func progressText(event machine.Event) string {
	switch {
	case event.Message == "bytes":
		return byteSize(event.Done).String()
	case event.Total > 0:
		return fmt.Sprintf("%s %d of %d %s", terminal.Bar(event.Done, event.Total), event.Done, event.Total, event.Message)
	case event.Done > 0:
		return fmt.Sprintf("%d %s", event.Done, event.Message)
	}
	return event.Message
}

// promptLine gives one prompt a live line.
func promptLine(board *terminal.Board, line int, prompt string) func(research.Event) {
	label := text.Clip(text.OneLine(prompt), 40) + "  "
	board.Set(line, terminal.Queued, label)
	return func(event research.Event) {
		switch event.Next {
		case research.StateDone:
			board.Set(line, terminal.Done, label)
		case research.StateFailed, research.StateCancelled, research.StateWaiting:
			board.Set(line, terminal.Failed, label+event.Next)
		default:
			board.Set(line, terminal.Busy, label+eventText(event))
		}
	}
}
