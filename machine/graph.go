package machine

import (
	"fmt"
	"strings"
)

// DOT draws the machine for Graphviz, as stateless sees it.
func (d *Definition) DOT() string { return d.table().ToGraph() }

// Mermaid draws the declared states and edges. It leaves out [Failed] and
// [Cancelled], which every working state leads to.
func (d *Definition) Mermaid() string {
	var out strings.Builder
	fmt.Fprintf(&out, "stateDiagram-v2\n    [*] --> %s\n", d.bindings[0].name)
	for _, b := range d.bindings {
		for _, e := range b.edges {
			label := e.trigger
			if e.bound > 0 {
				label += fmt.Sprintf(" (at most %d)", e.bound)
			}
			fmt.Fprintf(&out, "    %s --> %s: %s\n", e.from, e.to, label)
		}
		if b.step == nil {
			fmt.Fprintf(&out, "    %s --> [*]\n", b.name)
		}
	}
	return out.String()
}
