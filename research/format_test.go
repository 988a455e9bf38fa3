package research_test

import (
	"os"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/store"
)

const fixtureHost = "https://git.example"

// The fixture is what format 1 stored of one question, with the address of its git
// host replaced: each checkpoint, from the question to the user to the result, and
// the session. Never write it again: add one for each new format.
func TestFormat1StillResumes(t *testing.T) {
	w := newWorld(t)
	raw, err := os.ReadFile("testdata/format1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(raw), fixtureHost, w.git.URL)), "\n")
	checkpoints, session := lines[:len(lines)-1], lines[len(lines)-1]
	const answer, unsure = "Two [src/secret.ts:2-2].", `{"package":"","ecosystem":"npm","sure":false}`
	script := []testkit.Turn{testkit.Call("file_read", `{"path":"src/secret.ts"}`), testkit.Say(answer)}
	for i, checkpoint := range checkpoints {
		own := newOwnStore(store.Run{ID: "run", Machine: "ask", Checkpoint: []byte(checkpoint)})
		left := script[strings.Count(checkpoint, `"role":"ai"`):]
		m := w.machine(research.Options{Store: own, Model: testkit.NewModel(left...), FastModel: testkit.Always(testkit.Say(unsure))})
		got, err := m.Resume(t.Context(), "run", "")
		if searchdocs.HasCode(err, searchdocs.CodeNeedsInput) {
			got, err = m.Resume(t.Context(), own.saved[len(own.saved)-1].ID, "tidewatch@1")
		}
		if err != nil || got.Findings != answer || got.Metadata.Version != "1.4.0" || len(got.Evidence) != 1 {
			t.Errorf("checkpoint %d: %+v, %v", i, got, err)
		}
	}

	own := newOwnStore()
	own.sessions["session"] = store.Session{Data: []byte(session)}
	m := w.machine(research.Options{Store: own})
	followUp := research.Request{Query: timeoutQuestion, SessionID: "session"}
	if got, edges := w.ask(m, followUp); got.Metadata.Version != "1.4.0" || !strings.HasPrefix(edges, "Known") {
		t.Errorf("the follow-up read %s by %s", got.Metadata.Label(), edges)
	}
	own.sessions["session"] = store.Session{Data: []byte(strings.Replace(session, `"format":1`, `"format":2`, 1))}
	_, err = m.Run(t.Context(), followUp)
	contains(t, "a session of a later format", failure(t, err, searchdocs.CodeNeedsInput).Message, "has expired")

	later := store.Run{ID: "run", Machine: "ask", Checkpoint: []byte(strings.Replace(checkpoints[0], `"format":1`, `"format":2`, 1))}
	_, err = w.machine(research.Options{Store: newOwnStore(later)}).Resume(t.Context(), "run", "")
	_ = failure(t, err, searchdocs.CodeStoreTooNew)
}
