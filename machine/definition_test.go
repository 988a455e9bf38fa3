package machine_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/machine"
)

func TestDefineRefusesBadTables(t *testing.T) {
	const other machine.State[int] = "Other"
	there, back := machine.NewEdge(work, "There", other), machine.NewEdge(other, "Back", work)
	for want, bindings := range map[string][]machine.Binding{
		"no states":                        nil,
		`"Done" is taken`:                  {machine.Final(done), machine.Final(done)},
		"no edge leaves Work":              {machine.Work(work, nil)},
		"Done, which is not bound":         {machine.Work(work, nil, finished)},
		"leaves Other, not Work":           {machine.Work(work, nil, back)},
		`"Finished" of Work is taken`:      {machine.Work(work, nil, finished, finished), machine.Final(done)},
		"Work → Other → Work has no bound": {machine.Work(work, nil, there), machine.Work(other, nil, back)},
	} {
		if _, err := machine.Define(bindings...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

func TestNextLeavesItsInputAlone(t *testing.T) {
	d := define(t, nil, machine.Policy{})
	first, _ := work.Checkpoint(0)
	second, _ := d.Next(first, machine.Move{Trigger: "Again"})
	third, err := d.Next(second, machine.Move{Trigger: "Again"})
	if err != nil || len(first.Taken) != 0 || second.Taken["Work.Again"] != 1 || third.Taken["Work.Again"] != 2 {
		t.Errorf("counts %v, %v, %v; %v", first.Taken, second.Taken, third.Taken, err)
	}
}

func TestDOTShowsSubstatesAndGuards(t *testing.T) {
	dot := define(t, nil, machine.Policy{}).DOT()
	for _, want := range []string{"cluster_Running", "Running -> Failed", "Answered [withinBound", "init -> Work"} {
		if !strings.Contains(dot, want) {
			t.Errorf("no %q in\n%s", want, dot)
		}
	}
}

// The compiler must name the two payload mistakes and nothing else, with cgo off.
func TestAWrongPayloadDoesNotCompile(t *testing.T) {
	build := exec.CommandContext(t.Context(), "go", "build", "./testdata/wrong")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	out, _ := build.CombinedOutput()
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	if len(lines) != 3 || !strings.Contains(lines[1], `cannot use "one"`) || !strings.Contains(lines[2], "cannot use back.With") {
		t.Errorf("the compiler said:\n%s", out)
	}
}
