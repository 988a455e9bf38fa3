package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/base/proc"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/files/tree"
)

// Session is one running server. Its queries are safe for concurrent use.
type Session struct {
	Server
	Launch
	name    string
	source  *tree.Tree
	process *proc.Process
	conn    *jsonrpc2.Conn

	canImplement bool
	// status receives the first report of quiescence: nil, or why loading failed.
	status chan error
	// outgrown is the bound on memory, once it has been passed.
	outgrown atomic.Int64

	mu sync.Mutex
	// versions counts what has been sent of each open file.
	versions map[string]int
	lines    map[string][]string
}

func (w *Workspace) start(ctx context.Context, server Server, files Files) (_ *Session, err error) {
	s := &Session{
		Server: server, Launch: Launch{Trusted: w.config.Trust, Files: files}, source: w.source, status: make(chan error, 1),
		versions: map[string]int{}, lines: map[string][]string{},
	}
	words, err := server.command(w.config)
	if err != nil {
		return nil, err
	}
	s.name = strings.TrimSuffix(filepath.Base(words[0]), filepath.Ext(words[0]))
	defer func() {
		if err != nil {
			_ = os.RemoveAll(s.Scratch) // at worst it is swept later
		}
	}()
	if err := s.prepare(ctx, w.config.Scratch); err != nil {
		return nil, err
	}
	if err := server.Configure(ctx, &s.Launch); err != nil {
		return nil, err
	}
	command := proc.Command{Name: words[0], Args: words[1:], Dir: s.Scratch, Env: s.Env}
	if s.Trusted {
		command.Dir = s.Root
	}
	ctx = context.WithoutCancel(ctx) // the server outlasts the query that starts it
	if s.process, err = proc.Start(ctx, command); err != nil {
		return nil, err
	}
	// Replies are written apart from reading, or two full pipes would lock each other.
	handler := jsonrpc2.AsyncHandler(jsonrpc2.HandlerWithError(s.handle).SuppressErrClosed())
	stream := jsonrpc2.NewBufferedStream(s.process, jsonrpc2.VSCodeObjectCodec{})
	s.conn = jsonrpc2.NewConn(ctx, stream, handler, jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	go s.watchMemory(w.config.Memory)
	return s, nil
}

const initializeParams = `{
	"processId": %d, "rootUri": %[2]q, "workspaceFolders": [{"uri": %[2]q, "name": "source"}], "initializationOptions": %s,
	"capabilities": {
		"general": {"positionEncodings": ["utf-16"]},
		"workspace": {"configuration": true, "workspaceFolders": true, "didChangeWatchedFiles": {"dynamicRegistration": true}},
		"textDocument": {"definition": {"linkSupport": true}, "implementation": {"linkSupport": true}, "references": {}},
		"experimental": {"serverStatusNotification": true}
	}
}`

func (s *Session) initialize(ctx context.Context) error {
	var reply struct {
		Capabilities struct{ ImplementationProvider json.RawMessage }
	}
	params := fmt.Sprintf(initializeParams, os.Getpid(), s.uri("."), cmp.Or(s.Options, "{}"))
	if err := s.conn.Call(ctx, "initialize", json.RawMessage(params), &reply); err != nil {
		return err
	}
	provider := string(reply.Capabilities.ImplementationProvider)
	s.canImplement = provider == "true" || strings.HasPrefix(provider, "{")
	if err := s.conn.Notify(ctx, "initialized", struct{}{}); err != nil {
		return err
	}
	if !s.ReportsStatus { // pyright reads no settings, and answers nothing, until it is told this
		return s.conn.Notify(ctx, "workspace/didChangeConfiguration", json.RawMessage(`{"settings": null}`))
	}
	select {
	case err := <-s.status:
		return err
	case <-s.conn.DisconnectNotify():
		return jsonrpc2.ErrClosed
	}
}

// handle answers the server. Whatever it asks for beyond its settings, such as
// an edit or the user's consent, gets null.
func (s *Session) handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
	var params struct {
		Items           []struct{ Section string }
		Quiescent       bool
		Health, Message string
	}
	if request.Params != nil {
		_ = json.Unmarshal(*request.Params, &params) // other methods have other shapes
	}
	switch {
	case request.Method == "workspace/configuration":
		sections := make([]json.RawMessage, len(params.Items))
		for i, item := range params.Items {
			sections[i] = json.RawMessage(cmp.Or(s.Sections[item.Section], "{}"))
		}
		return sections, nil
	case request.Method == "experimental/serverStatus" && params.Quiescent:
		var err error
		if params.Health == "error" {
			err = Failure("%s", text.Clip(text.OneLine(params.Message), 300))
		}
		select {
		case s.status <- err:
		default:
		}
	}
	return json.RawMessage("null"), nil
}

// call asks again for as long as the server says that its state changed under the request.
func (s *Session) call(ctx context.Context, method string, params, result any) error {
	const contentModified, serverCancelled = -32801, -32802
	for {
		var refusal *jsonrpc2.Error
		err := s.conn.Call(ctx, method, params, result)
		if !errors.As(err, &refusal) || refusal.Code != contentModified && refusal.Code != serverCancelled {
			return err
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func (s *Session) watchMemory(bound int64) {
	tick := time.NewTicker(memoryInterval)
	defer tick.Stop()
	for {
		select {
		case <-s.process.Done():
			return
		case <-tick.C:
			if groupMemory(s.process.PID()) > bound {
				s.outgrown.Store(bound)
				s.kill()
			}
		}
	}
}

// survived reports whether the server outlived a call that failed with err. A
// closing connection fails its calls before it announces the disconnect.
func (s *Session) survived(err error) bool {
	return !errors.Is(err, jsonrpc2.ErrClosed) && s.alive()
}

func (s *Session) alive() bool {
	select {
	case <-s.conn.DisconnectNotify():
		return false
	default:
		return true
	}
}

// obituary explains a server's end, which a call met as err.
func (s *Session) obituary(err error) error {
	if bound := s.outgrown.Load(); bound > 0 {
		return limit.Exceeded(searchdocs.TypeAST, "the memory of "+s.name, bound, "bytes", "Raise --exact-memory.")
	}
	_ = s.process.Close() // so that all of its last words are there
	cause := err.Error()
	if errors.Is(err, jsonrpc2.ErrClosed) {
		cause = cmp.Or(Complaint(s.process.Stderr()), "it gave no reason")
	}
	return Failure("%s stopped: %s", s.name, cause).WithHint("Run `search-docs doctor` to check it.")
}

// kill needs no farewell: a server holds nothing that is worth saving.
func (s *Session) kill() {
	_ = s.conn.Close() // the only error is that it was closed before
	_ = s.process.Close()
}

func (s *Session) close() {
	s.kill()
	_ = os.RemoveAll(s.Scratch) // at worst it is swept later
}

// Complaint returns the line of a program's errors that most likely says why it
// failed: the last that is marked as an error, as a backtrace may follow it.
func Complaint(stderr string) string {
	lines := strings.Split(strings.TrimSpace(stderr), "\n")
	best := lines[len(lines)-1]
	for _, line := range lines {
		if mark, _, _ := strings.Cut(strings.ToLower(line), ":"); mark == "error" || mark == "panic" || mark == "fatal error" {
			best = line
		}
	}
	return text.Clip(text.Inert(strings.TrimRight(strings.TrimSpace(best), ".")), 300)
}
