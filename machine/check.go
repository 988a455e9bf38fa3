package machine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

func (d *Definition) check() error {
	if len(d.bindings) == 0 {
		return errors.New("it has no states")
	}
	names := []string{"", running, Failed, Cancelled}
	for _, b := range d.bindings {
		if slices.Contains(names, b.name) {
			return fmt.Errorf("the state name %q is taken", b.name)
		}
		names = append(names, b.name)
		if err := d.checkEdges(b); err != nil {
			return err
		}
	}
	cleared := map[string]bool{}
	for _, b := range d.bindings {
		if loop := d.unboundedLoop([]string{b.name}, cleared); loop != nil {
			return fmt.Errorf("the loop %s has no bound: give one of its edges AtMost", strings.Join(loop, " → "))
		}
	}
	return nil
}

func (d *Definition) checkEdges(b Binding) error {
	if b.step != nil && len(b.edges) == 0 {
		return fmt.Errorf("no edge leaves %s", b.name)
	}
	triggers := []string{"", triggerFail, triggerCancel, triggerResume}
	for _, e := range b.edges {
		_, bound := d.binding(e.to)
		switch {
		case e.from != b.name:
			return fmt.Errorf("the edge %s leaves %s, not %s", e.trigger, e.from, b.name)
		case !bound:
			return fmt.Errorf("the edge %s leads to %s, which is not bound", e.trigger, e.to)
		case slices.Contains(triggers, e.trigger):
			return fmt.Errorf("the trigger %q of %s is taken", e.trigger, b.name)
		}
		triggers = append(triggers, e.trigger)
	}
	return nil
}

// unboundedLoop extends path along unbounded edges until it meets itself.
// States in cleared are known to lead to no such loop.
func (d *Definition) unboundedLoop(path []string, cleared map[string]bool) []string {
	b, _ := d.binding(path[len(path)-1])
	for _, e := range b.edges {
		if e.bound > 0 || cleared[e.to] {
			continue
		}
		longer := append(slices.Clip(path), e.to)
		if start := slices.Index(path, e.to); start >= 0 {
			return longer[start:]
		}
		if loop := d.unboundedLoop(longer, cleared); loop != nil {
			return loop
		}
	}
	cleared[b.name] = true
	return nil
}
