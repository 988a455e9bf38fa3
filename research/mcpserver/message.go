package mcpserver

import (
	"bytes"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/tools"
)

// rejection is the JSON-RPC error for input that is no message. The SDK would
// end the connection instead, and cannot write the null id that JSON-RPC asks for.
type rejection struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Error   jsonrpc.Error   `json:"error"`
}

func reject(id json.RawMessage, code int64, cause error) json.RawMessage {
	failure := searchdocs.AsError(cause, searchdocs.TypeInput)
	encoded, _ := json.Marshal(rejection{"2.0", id, jsonrpc.Error{ // the id was read as JSON
		Code: code, Message: failure.Message + ". " + failure.Hint, Data: tools.ErrorJSON(failure),
	}})
	return encoded
}

// split returns the messages of a request, or else the reply that rejects all of it.
func split(request *limit.Request) (messages []json.RawMessage, isBatch bool, rejected json.RawMessage) {
	content := request.Bytes()
	switch {
	case request.Err() != nil:
		return nil, false, reject(findID(content, request.Tail()), jsonrpc.CodeInvalidRequest, request.Err())
	case !json.Valid(content):
		return nil, false, reject(findID(content, nil), jsonrpc.CodeParseError, notAMessage("is not JSON", content))
	case content[0] == '[' && json.Unmarshal(content, &messages) == nil && len(messages) > 0:
		return messages, true, nil
	}
	return []json.RawMessage{content}, false, nil
}

// decode returns a message, or else the reply that rejects it. It returns neither
// for a client's own error about a line of ours: to answer could start an endless exchange.
func decode(content json.RawMessage) (_ jsonrpc.Message, rejected json.RawMessage) {
	var parts struct{ Method, Result, Error json.RawMessage }
	_ = json.Unmarshal(content, &parts) // what is no object has none of them
	message, err := jsonrpc.DecodeMessage(content)
	switch {
	case err == nil && (parts.Method != nil || parts.Result != nil || parts.Error != nil):
		return message, nil
	case parts.Method == nil && parts.Error != nil:
		return nil, nil
	}
	return nil, reject(findID(content, nil), jsonrpc.CodeInvalidRequest, notAMessage("is not a JSON-RPC 2.0 message", content))
}

func notAMessage(fault string, content []byte) error {
	const shown = 80
	return limit.InvalidInput("%q %s", text.Clip(string(content[:min(len(content), 8*shown)]), shown), fault).
		WithHint(`Send one object with "jsonrpc": "2.0", a method and an id; on standard input, one a line.`)
}

// lastID matches an id that only plain values follow, where the TypeScript SDK writes it.
var lastID = text.Pattern(`,\s*"id"\s*:\s*(-?\d+|"[^"\\]*")\s*(?:,\s*"\w+"\s*:\s*"[^"\\]*"\s*)*}\s*$`)

// findID looks for the id in the start and the end of a request that cannot be
// read whole, so that the client learns which of its calls failed.
func findID(head, tail []byte) json.RawMessage {
	fields := json.NewDecoder(bytes.NewReader(head))
	if open, _ := fields.Token(); open != json.Delim('{') {
		return nil
	}
	for fields.More() {
		var value json.RawMessage
		key, err := fields.Token()
		if err != nil || fields.Decode(&value) != nil {
			break
		}
		if isID := value[0] == '"' || value[0] == '-' || '0' <= value[0] && value[0] <= '9'; key == "id" && isID {
			return value
		}
	}
	if match := lastID().FindSubmatch(tail); match != nil && json.Valid(match[1]) {
		return match[1]
	}
	return nil
}
