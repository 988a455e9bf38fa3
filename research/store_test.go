package research_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/store"
)

// ownStore is a host's store, for one goroutine. It keeps every checkpoint.
type ownStore struct {
	saved    []store.Run
	sessions map[string]store.Session
	broken   error
}

func newOwnStore(saved ...store.Run) *ownStore {
	return &ownStore{saved: saved, sessions: map[string]store.Session{}}
}

func (s *ownStore) SaveRun(_ context.Context, run store.Run) error {
	s.saved = append(s.saved, run)
	return s.broken
}

func (s *ownStore) LoadRun(_ context.Context, id string) (store.Run, error) {
	for _, run := range slices.Backward(s.saved) {
		if run.ID == id {
			return run, nil
		}
	}
	return store.Run{}, searchdocs.Errorf(searchdocs.TypeSession, searchdocs.CodeRunNotFound, "no such run")
}

func (s *ownStore) Runs(context.Context, int) ([]store.Run, error) { return nil, errors.ErrUnsupported }

func (s *ownStore) SaveSession(_ context.Context, session store.Session) error {
	s.sessions[session.ID] = session
	return nil
}

func (s *ownStore) LoadSession(_ context.Context, id string) (store.Session, bool, error) {
	session, found := s.sessions[id]
	return session, found, nil
}

func (s *ownStore) DeleteSession(_ context.Context, id string) error {
	delete(s.sessions, id)
	return nil
}

func TestAHostsStoreKeepsRunsAndSessions(t *testing.T) {
	w, own := newWorld(t), newOwnStore()
	first, _ := w.ask(w.machine(research.Options{Store: own}), pinned("1"))
	if runs, err := w.machine(research.Options{}).Options().Store.Runs(t.Context(), 0); len(runs) > 0 || err != nil {
		t.Errorf("SQLite holds %v, %v", runs, err)
	}

	w.cacheDir = t.TempDir() // as on another host
	m := w.machine(research.Options{Store: own})
	if next, _ := w.ask(m, research.Request{Query: timeoutQuestion, SessionID: first.SessionID}); next.Metadata.Version != "1.4.0" || len(own.sessions) != 1 {
		t.Errorf("the follow-up read %+v, with the sessions %v", next.Metadata, slices.Collect(maps.Keys(own.sessions)))
	}
	own.broken = errors.New("the database is down")
	if _, err := m.Run(t.Context(), pinned("1")); !errors.Is(failure(t, err, searchdocs.CodeInternal), own.broken) {
		t.Errorf("the store's error is lost: %v", err)
	}
}

func TestEveryCheckpointResumesToTheSameAnswerOnAnEmptyCache(t *testing.T) {
	w, own := newWorld(t), newOwnStore()
	script := []testkit.Turn{
		testkit.Call("file_read", `{"path":"src/secret.ts"}`),
		testkit.Call("add_source", `{"package":"moonphase"}`),
		testkit.Call("file_read", `{"path":"index.ts","source":1}`),
		testkit.Say("Invented [src/gone.ts:1-2]."),
		testkit.Say("Two [src/secret.ts:2-2], by the moon [moonphase@1.1.0/index.ts:1-2]."),
	}
	want, _ := w.ask(w.machine(research.Options{Store: own, Model: testkit.NewModel(script...)}), pinned("1"))
	if len(want.Evidence) != 2 || len(want.Warnings) > 0 {
		t.Fatalf("%+v", want)
	}
	for i, run := range own.saved {
		w.cacheDir = t.TempDir()
		left := script[strings.Count(string(run.Checkpoint), `"role":"ai"`):]
		got, err := w.machine(research.Options{Store: newOwnStore(run), Model: testkit.NewModel(left...)}).Resume(t.Context(), run.ID, "")
		if err != nil || got.Findings != want.Findings || !slices.Equal(got.Evidence, want.Evidence) || got.Usage.Steps != len(script) {
			t.Errorf("checkpoint %d, in %s: %+v, %v", i, run.State, got, err)
		}
	}
}

func TestNoCredentialIsStoredOrSent(t *testing.T) {
	const secret = "made-up-token-0123456789abcdef"
	w, own := newWorld(t), newOwnStore()
	model := testkit.Always(testkit.Say("So [src/wait.ts:1-2]."))
	m := w.machine(research.Options{Store: own, Model: model})
	for _, user := range []string{secret, "me:" + secret, "me:%" + secret} {
		address := strings.Replace(w.url, "://", "://"+user+"@", 1)
		_, err := m.Run(t.Context(), research.Request{Query: timeoutQuestion, URL: address})
		contains(t, "the error", failure(t, err, searchdocs.CodeInvalidURL).Message, "!"+secret)
		request := pinned("1")
		request.Query += " Mine is " + address
		w.ask(m, request)
	}
	for _, run := range own.saved {
		contains(t, "a stored run", run.Query+string(run.Checkpoint), "!"+secret)
	}
	contains(t, "the prompt", model.Prompts()[1].Text(), "!"+secret, "://me:***@127")
}
