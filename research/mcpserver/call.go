package mcpserver

import (
	"context"
	"encoding/json"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/searchdocs/searchdocs/tools"
	"github.com/searchdocs/searchdocs/tracing"
)

func (s *Server) handler(tool tools.Tool) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		ctx, cancel := context.WithCancel(tracing.Enable(ctx))
		defer cancel()
		defer context.AfterFunc(s.life, cancel)()
		s.calls.Store(req, cancel)
		defer s.calls.Delete(req)
		ctx, stopProgress := withProgress(ctx, req)
		defer stopProgress()

		start := time.Now()
		out, err := s.converse(ctx, tool, req)
		s.logger.DebugContext(ctx, "mcp call", "tool", tool.Name(), "took", time.Since(start), "failed", err != nil)
		if err != nil {
			return failure(err), nil
		}
		return out, nil
	}
}

// cancelCalls stops the calls of a session that its client is ending. The SDK
// would wait for them, and a client's own cancellations may come too late.
func (s *Server) cancelCalls(sessionID string) {
	for req, cancel := range s.calls.Range {
		if sessionID != "" && req.(*mcp.CallToolRequest).Session.ID() == sessionID {
			cancel.(context.CancelFunc)()
		}
	}
}

// invoke runs a tool once there is room.
func (s *Server) invoke(ctx context.Context, tool tools.Tool, args json.RawMessage) (json.RawMessage, error) {
	if isProbe(tool.Name()) {
		return tool.Invoke(ctx, args)
	}
	ctx, release, err := s.slots.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	return tool.Invoke(ctx, args)
}

// success puts the whole content in both forms, since a client may show only one.
func success(content json.RawMessage) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(content)}}, StructuredContent: content}
}

func failure(err error) *mcp.CallToolResult {
	result := success(tools.ErrorJSON(err))
	result.IsError = true
	return result
}
