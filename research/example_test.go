package research_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/searchdocs/searchdocs/machine"
	"github.com/searchdocs/searchdocs/research"
)

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err == nil {
		err = os.CopyFS(dir+"/bell", fstest.MapFS{"bell.go": {Data: []byte("package bell\n\n// Ring sounds the bell twice.\nfunc Ring() {}\n")}})
	}
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	m, _ := research.NewMachine(research.Options{CacheDir: dir + "/cache", OnEvent: func(e research.Event) {
		if e.Kind == machine.EventTransition {
			fmt.Println(e.State, "→", e.Next)
		}
	}})
	defer m.Close()
	result, err := m.Run(context.Background(), research.Request{Query: "What does Ring do?", Dir: dir + "/bell"})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(result.Evidence[0].Excerpt)
	// Output:
	// Plan → Clone
	// Clone → Research
	// Research → Synthesize
	// Synthesize → Done
	// // Ring sounds the bell twice.
	// func Ring() {}
}
