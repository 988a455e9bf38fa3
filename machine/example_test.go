package machine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"strings"

	"github.com/searchdocs/searchdocs"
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

// A run that waits is only its checkpoint, which any process can take up.
func ExampleWait() {
	const ask, done machine.State[string] = "Ask", "Done"
	answered := machine.NewEdge(ask, "Answered", done)
	definition, _ := machine.Define(
		machine.Wait(ask, func(_ context.Context, greeting, name string) (machine.Outcome[string], error) {
			return answered.With(greeting + ", " + name), nil
		}, answered),
		machine.Final(done),
	)
	start, _ := ask.Checkpoint("Hello")
	saved, _ := json.Marshal(start)
	fmt.Println(string(saved))

	var loaded machine.Checkpoint
	if err := json.Unmarshal(saved, &loaded); err != nil {
		log.Fatal(err)
	}
	run, _ := definition.Run(loaded, machine.Options{})
	if err := run.Answer(context.Background(), "Ada"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(done.Payload(run.Checkpoint()))
	// Output:
	// {"format":1,"state":"Ask","payload":"Hello"}
	// Hello, Ada <nil>
}

// A loop needs a bound, and a step can ask whether it has been reached.
func ExampleEdge_AtMost() {
	const double, done machine.State[int] = "Double", "Done"
	again, enough := machine.NewEdge(double, "Again", double).AtMost(3), machine.NewEdge(double, "Enough", done)
	definition, _ := machine.Define(
		machine.Work(double, func(ctx context.Context, n int) (machine.Outcome[int], error) {
			if again.Open(ctx) {
				return again.With(2 * n), nil
			}
			return enough.With(n), nil
		}, again, enough),
		machine.Final(done),
	)
	start, _ := double.Checkpoint(1)
	run, _ := definition.Run(start, machine.Options{})
	if err := run.Continue(context.Background()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(done.Payload(run.Checkpoint()))
	// Output: 8 <nil>
}

// An engine of your own needs only Execute and Next.
func ExampleDefinition_Execute() {
	const shout, done machine.State[string] = "Shout", "Done"
	shouted := machine.NewEdge(shout, "Shouted", done)
	definition, _ := machine.Define(
		machine.Work(shout, func(_ context.Context, s string) (machine.Outcome[string], error) {
			return shouted.With(strings.ToUpper(s)), nil
		}, shouted),
		machine.Final(done),
	)
	at, err := shout.Checkpoint("hello")
	for err == nil && definition.Status(at) == machine.Working {
		move, failure := definition.Execute(context.Background(), at, "", machine.Hooks{})
		if failure != nil {
			move = machine.Stop(searchdocs.AsError(failure, searchdocs.TypeSession))
		}
		at, err = definition.Next(at, move)
	}
	fmt.Println(at.State, string(at.Payload), err)
	// Output: Done "HELLO" <nil>
}
