package machine_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/searchdocs/searchdocs/machine"
)

func Example() {
	const (
		split machine.State[string]   = "Split"
		count machine.State[[]string] = "Count"
		done  machine.State[int]      = "Done"
	)
	words, counted := machine.NewEdge(split, "Words", count), machine.NewEdge(count, "Counted", done)

	definition, err := machine.Define(
		machine.Work(split, func(_ context.Context, line string) (machine.Outcome[string], error) {
			return words.With(strings.Fields(line)), nil
		}, words),
		machine.Work(count, func(_ context.Context, all []string) (machine.Outcome[[]string], error) {
			return counted.With(len(all)), nil
		}, counted),
		machine.Final(done),
	)
	if err != nil {
		log.Fatal(err)
	}
	start, _ := split.Checkpoint("one two three")
	run, _ := definition.Run(start, machine.Options{})
	if err := run.Continue(context.Background()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(done.Payload(run.Checkpoint()))
	fmt.Print(definition.Mermaid())
	// Output:
	// 3 <nil>
	// stateDiagram-v2
	//     [*] --> Split
	//     Split --> Count: Words
	//     Count --> Done: Counted
	//     Done --> [*]
}
