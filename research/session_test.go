package research_test

import (
	"strings"
	"testing"
	"time"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/research"
)

func TestSessionsEnd(t *testing.T) {
	w := newWorld(t)
	m := w.machine(research.Options{})
	first, _ := w.ask(m, pinned("1"))

	request := pinned("1")
	request.SessionID, request.ClearSession = first.SessionID, true
	if cleared, _ := w.ask(m, request); cleared.SessionID == first.SessionID || len(cleared.Warnings) > 0 {
		t.Errorf("cleared: %+v", cleared)
	}
	_, err := m.Run(t.Context(), research.Request{Query: timeoutQuestion, SessionID: first.SessionID})
	_ = failure(t, err, searchdocs.CodeNeedsInput)

	brief := w.machine(research.Options{SessionIdle: time.Nanosecond})
	expiring, _ := w.ask(brief, pinned("1"))
	request.SessionID, request.ClearSession = expiring.SessionID, false
	next, _ := w.ask(brief, request)
	contains(t, "the warnings", warnings(next), "unknown or has expired")
	if next.SessionID == expiring.SessionID || !next.Cached {
		t.Errorf("expiry must give a new id and keep the snapshot: %+v", next)
	}
}

func TestAConversationKeepsItsLatestTurns(t *testing.T) {
	w := newWorld(t)
	long := func(word string) testkit.Turn {
		return testkit.Say(strings.Repeat(word+" ", 10_000) + "[src/wait.ts:1-2]")
	}
	model := testkit.NewModel(long("first"), long("later"), testkit.Say("Yes [src/wait.ts:1-2]."), testkit.Say("No [index.ts:1-2]."))
	m := w.machine(research.Options{Model: model})
	result, _ := w.ask(m, pinned("1"))
	for range 2 {
		result, _ = w.ask(m, research.Request{Query: timeoutQuestion, SessionID: result.SessionID})
	}
	contains(t, "the warnings", warnings(result), "oldest turns (1) were dropped")
	w.ask(m, research.Request{Query: "what is lunarAge in moonphase?", SessionID: result.SessionID})
	for turn, parts := range [][]string{1: {"first first"}, 2: {"!first first", "later later"}, 3: {"!later later"}} {
		contains(t, "a prompt", model.Prompts()[turn].Text(), parts...)
	}
}

func TestMemoryIsCheckedBeforeUse(t *testing.T) {
	w := newWorld(t)
	dir := testkit.Folder(t, tidewatch("1.0.0", "500", ""))
	learned := testkit.Say("Half a second, by the almanac [src/secret.ts:1-1].")
	model := testkit.NewModel(testkit.Call("file_read", `{"path":"src/secret.ts"}`), learned, testkit.Say("Off [src/wait.ts:1-2]."), learned, testkit.Say("Now [src/wait.ts:1-2]."))
	remembering, similar := w.machine(research.Options{Model: model, Memory: true}), research.Request{Query: "default waitFor timeout?", Dir: dir}

	w.ask(remembering, research.Request{Query: timeoutQuestion, Dir: dir})
	w.ask(w.machine(research.Options{Model: model}), similar)
	if result, _ := w.ask(remembering, similar); len(result.Warnings) > 0 {
		t.Errorf("a remembered citation was refused: %v", result.Warnings)
	}
	testkit.Write(t, dir, testkit.Files{"src/secret.ts": "const a = 100;\n"})
	w.ask(remembering, similar)
	for turn, parts := range [][]string{2: {"!almanac"}, 3: {"almanac", "1| const a = 1;"}, 4: {"!almanac"}} {
		contains(t, "a prompt", model.Prompts()[turn].Text(), parts...)
	}
}
