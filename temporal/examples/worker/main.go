// Worker answers questions from the Temporal task queue "searchdocs". Start any
// number, on any machines.
//
//	temporal server start-dev
//	go run ./examples/worker
//	temporal workflow execute --type searchdocs.Ask --task-queue searchdocs \
//	  --input '{"request": {"query": "How do guards work in xstate v4?"}}'
package main

import (
	"cmp"
	"log"
	"os"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/research/provider"
	"github.com/searchdocs/searchdocs/temporal"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	name := cmp.Or(os.Getenv("SEARCH_DOCS_MODEL"), provider.Default())
	model, err := provider.New(name, provider.Config{BaseURL: os.Getenv("SEARCH_DOCS_BASE_URL")})
	if err != nil {
		return err
	}
	m, err := research.NewMachine(research.Options{Model: model})
	if err != nil {
		return err
	}
	defer m.Close()
	c, err := client.Dial(client.Options{HostPort: os.Getenv("TEMPORAL_ADDRESS")})
	if err != nil {
		return err
	}
	defer c.Close()

	// Heartbeats carry the agent's turns, so send them promptly.
	w := worker.New(c, "searchdocs", worker.Options{MaxHeartbeatThrottleInterval: 200 * time.Millisecond})
	temporal.Register(w, m, temporal.Options{HeartbeatTimeout: 10 * time.Second})
	return w.Run(worker.InterruptCh())
}
