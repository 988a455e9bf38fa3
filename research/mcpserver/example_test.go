package mcpserver_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/research/mcpserver"
	"github.com/searchdocs/searchdocs/tools"
)

// A host mounts the handler in its own HTTP server. For standard input and
// output, call ServeStream instead.
func Example() {
	m, err := research.NewMachine(research.Options{ProjectDir: "."})
	if err != nil {
		log.Fatal(err)
	}
	defer m.Close()
	server, err := mcpserver.New(m, mcpserver.Options{Version: "v1.0.0"})
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()
	web := httptest.NewServer(server.Handler())
	defer web.Close()

	ctx := context.Background()
	client := mcp.NewClient(&mcp.Implementation{Name: "example"}, nil)
	session, err := client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: web.URL}, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "health"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.StructuredContent)
	// Output: map[ok:true version:v1.0.0]
}

// Here the client is two lines of JSON. A real one is at the other end of
// [os.Stdin] and [os.Stdout].
func ExampleServer_ServeStream() {
	m, _ := research.NewMachine(research.Options{})
	defer m.Close()
	ping := tools.New("ping", "Say pong.", func(context.Context, struct{}) (map[string]bool, error) { return map[string]bool{"pong": true}, nil })
	server, _ := mcpserver.New(m, mcpserver.Options{Extra: []tools.Tool{ping}})

	in := strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"example","version":"1"}}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"ping"}}
`)
	var out strings.Builder
	err := server.ServeStream(context.Background(), in, &out)
	fmt.Println(strings.Contains(out.String(), `"structuredContent":{"pong":true}`), err)
	// Output: true <nil>
}
