package mcpserver_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/research/mcpserver"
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
