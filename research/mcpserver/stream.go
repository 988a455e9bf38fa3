package mcpserver

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
)

// lastReplies is how long calls may go on after the input has ended: enough for
// a script that pipes a few requests in, and less than clients wait for an exit.
const lastReplies = 1500 * time.Millisecond

// ServeStream serves the one client at the other end of in and out, which are
// usually standard input and output. When the client goes or ctx ends, it closes s.
func (s *Server) ServeStream(ctx context.Context, in io.Reader, out io.Writer) error {
	defer s.Close()
	defer context.AfterFunc(ctx, s.end)() // or the session would wait for its calls
	err := s.mcp.Run(ctx, stream{in, out})
	if err == nil || ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return searchdocs.Errorf(searchdocs.TypeSession, searchdocs.CodeNetwork, "the MCP connection broke: %w", err).
		WithHint("The client must send one JSON-RPC message a line.")
}

type nopCloser struct{ io.Writer }

func (nopCloser) Close() error { return nil }

type stream struct {
	in  io.Reader
	out io.Writer
}

func (s stream) Connect(ctx context.Context) (mcp.Connection, error) {
	lines := mcp.IOTransport{Reader: io.NopCloser(s.in), Writer: nopCloser{s.out}, MaxLineLength: limit.RequestBytes}
	connection, err := lines.Connect(ctx)
	return &draining{Connection: connection, replied: make(chan struct{}, 1)}, err
}

// draining holds back the end of the input while replies are owed, because the
// SDK drops them as soon as it sees that end.
type draining struct {
	mcp.Connection
	owed    atomic.Int64
	replied chan struct{}
}

func (d *draining) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := d.Connection.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		d.owed.Add(1)
	}
	if !errors.Is(err, io.EOF) {
		return message, err
	}
	for deadline := time.After(lastReplies); d.owed.Load() > 0; {
		select {
		case <-d.replied:
		case <-deadline:
			return nil, err
		}
	}
	return nil, err
}

func (d *draining) Write(ctx context.Context, message jsonrpc.Message) error {
	err := d.Connection.Write(ctx, message)
	if _, ok := message.(*jsonrpc.Response); ok {
		d.owed.Add(-1)
		select {
		case d.replied <- struct{}{}:
		default:
		}
	}
	return err
}
