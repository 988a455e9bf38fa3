package mcpserver

import (
	"context"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/searchdocs/searchdocs/internal/code/codebase"
	"github.com/searchdocs/searchdocs/machine"
	"github.com/searchdocs/searchdocs/research"
)

const (
	// heartbeat keeps a client from timing out while a model thinks.
	heartbeat = 10 * time.Second
	// progressPause spaces notifications out, so that indexing cannot flood a client.
	progressPause = 20 * time.Millisecond
	// progressBacklog is how many messages wait for a slow client before more are dropped.
	progressBacklog = 16
)

// withProgress relays a call's events to a client that sent a progress token. Once
// stop returns, nothing more is sent, so no notification follows the result.
func withProgress(ctx context.Context, req *mcp.CallToolRequest) (_ context.Context, stop func()) {
	token := req.Params.GetProgressToken()
	if token == nil {
		return ctx, func() {}
	}
	messages, finish, finished := make(chan string, progressBacklog), make(chan struct{}), make(chan struct{})
	sent := 0
	send := func(message string) {
		sent++ // the protocol wants a number that rises, and no total is known
		// A client that has gone is noticed by the call itself.
		_ = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(sent), Message: message})
	}
	go func() {
		defer close(finished)
		relay(messages, finish, send)
	}()
	report := func(event research.Event) {
		message := describeEvent(event)
		if message == "" || event.Kind == machine.EventProgress && len(messages) > 0 {
			return // a count would be stale by its turn
		}
		select {
		case messages <- message:
		default:
		}
	}
	reporting := codebase.WithProgress(research.WithEvents(ctx, report), func(unit string, done, total int64) {
		report(research.Event{Kind: machine.EventProgress, State: "Index", Message: unit, Done: done, Total: total})
	})
	return reporting, func() { close(finish); <-finished }
}

func describeEvent(event research.Event) string {
	switch {
	case event.Kind == machine.EventStarted:
		return event.State
	case event.Kind == machine.EventTool:
		return event.State + ": " + event.Tool
	case event.Kind == machine.EventRetry:
		return event.State + ": trying again"
	case event.Kind != machine.EventProgress:
		return ""
	case event.Total > 0:
		return fmt.Sprintf("%s: %d of %d %s", event.State, event.Done, event.Total, event.Message)
	case event.Done > 0:
		return fmt.Sprintf("%s: %d %s", event.State, event.Done, event.Message)
	}
	return event.State + ": " + event.Message
}

func relay(messages <-chan string, finish <-chan struct{}, send func(string)) {
	last := "Working"
	for {
		select {
		case last = <-messages:
		case <-time.After(heartbeat):
		case <-finish:
			for range len(messages) {
				send(<-messages)
			}
			return
		}
		send(last)
		select {
		case <-time.After(progressPause):
		case <-finish:
		}
	}
}
