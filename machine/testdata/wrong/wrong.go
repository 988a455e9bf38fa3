// Package wrong must not compile.
package wrong

import "github.com/searchdocs/searchdocs/machine"

const (
	word   machine.State[string] = "Word"
	number machine.State[int]    = "Number"
)

var there, back = machine.NewEdge(word, "There", number), machine.NewEdge(number, "Back", word)

func wrongPayload() machine.Outcome[string] { return there.With("one") }

func wrongEdge() machine.Outcome[string] { return back.With("one") }
