package research_test

import (
	"cmp"
	"context"
	"database/sql"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/discovery"
	"github.com/searchdocs/searchdocs/machine"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/store"
)

// BenchmarkIdleRun sets a run whose steps do nothing beside bare SQLite making as
// many commits of the same bytes: one prepared upsert each, in the same journal
// mode. The two take turns, so that they meet the same load.
func BenchmarkIdleRun(b *testing.B) {
	b.Run("machine", func(b *testing.B) {
		db := store.New(b.TempDir(), store.Options{})
		defer db.Close()
		compareWithBare(b, db, func(s research.Store) func() error { return idleMachine(b, s) })
	})
	b.Run("research", func(b *testing.B) {
		db := store.New(b.TempDir(), store.Options{})
		defer db.Close()
		compareWithBare(b, db, func(s research.Store) func() error { return idleResearch(b, s) })
	})
}

// idleMachine returns a run through six states of package machine alone.
func idleMachine(b *testing.B, runs research.RunStore) func() error {
	type payload struct {
		Query string `json:"query"`
	}
	states := []machine.State[payload]{"Plan", "Discover", "Resolve", "Clone", "Research", "Synthesize", "Done"}
	var bindings []machine.Binding
	for i, state := range states[:len(states)-1] {
		onward := machine.NewEdge(state, "Onward", states[i+1])
		step := func(_ context.Context, in payload) (machine.Outcome[payload], error) { return onward.With(in), nil }
		bindings = append(bindings, machine.Work(state, step, onward).With(machine.Policy{Timeout: time.Hour}))
	}
	definition, err := machine.Define(append(bindings, machine.Final(states[len(states)-1]))...)
	if err != nil {
		b.Fatal(err)
	}
	return func() error {
		row := store.Run{ID: uuid.Must(uuid.NewV7()).String(), Machine: "idle", Query: timeoutQuestion}
		save := func(ctx context.Context, at machine.Checkpoint) (err error) {
			row.State, row.Finished = at.State, definition.Status(at) == machine.Finished
			if row.Checkpoint, err = at.MarshalJSON(); err != nil {
				return err
			}
			return runs.SaveRun(ctx, row)
		}
		at, err := states[0].Checkpoint(payload{timeoutQuestion})
		if err = cmp.Or(err, save(b.Context(), at)); err != nil {
			return err
		}
		run, err := definition.Run(at, machine.Options{ID: row.ID, Save: save})
		if err != nil {
			return err
		}
		return run.Continue(b.Context())
	}
}

// idleResearch returns a question put to a machine whose six steps return constants.
// The machine still checks the request, opens the source and the citations, and
// stores the session.
func idleResearch(b *testing.B, runs research.Store) func() error {
	about := searchdocs.Metadata{Package: "tidewatch", Ecosystem: searchdocs.NPM, Version: "1.4.0", Origin: searchdocs.OriginRegistry}
	m, err := research.NewMachine(research.Options{CacheDir: b.TempDir(), Offline: true, Store: runs, Steps: research.Steps{
		Plan:       constant[research.PlanInput](research.Plan{Package: about.Package}),
		Discover:   constant[discovery.Want](research.Discovery{Location: discovery.Location{Want: discovery.Want{Package: about.Package}}}),
		Resolve:    constant[discovery.Location](discovery.Pin{Metadata: about}),
		Clone:      constant[discovery.Pin](&discovery.Source{Dir: b.TempDir(), Key: "tidewatch", Metadata: about}),
		Research:   constant[research.Task](research.Findings{}),
		Synthesize: constant[research.Brief](research.Answer{Markdown: "Nothing."}),
	}})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { m.Close() })
	return func() error {
		_, err := m.Run(b.Context(), research.Request{Query: timeoutQuestion})
		return err
	}
}

func constant[In, Out any](out Out) func(research.Step[In, Out]) research.Step[In, Out] {
	return func(research.Step[In, Out]) research.Step[In, Out] {
		return func(context.Context, In) (Out, error) { return out, nil }
	}
}

// compareWithBare reports what a run costs on db, and what its commits alone cost.
func compareWithBare(b *testing.B, db *store.DB, newRun func(research.Store) func() error) {
	const runsPerTurn = 50
	recorded := newOwnStore()
	if err := newRun(recorded)(); err != nil {
		b.Fatal(err)
	}
	sides := [2]func() error{newRun(db), bareCommits(b, recorded)}
	var spent [2]time.Duration
	for b.Loop() {
		for side, run := range sides {
			started := time.Now()
			for range runsPerTurn {
				if err := run(); err != nil {
					b.Fatal(err)
				}
			}
			spent[side] += time.Since(started)
		}
	}
	runs := float64(b.N * runsPerTurn)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(recorded.saved)+len(recorded.sessions)), "commits")
	b.ReportMetric(float64(spent[0].Microseconds())/runs, "µs/run")
	b.ReportMetric(float64(spent[1].Microseconds())/runs, "µs/bare")
	b.ReportMetric(float64(spent[0])/float64(spent[1]), "ratio")
}

// bareCommits returns a function that commits what one run saved, under a new id.
func bareCommits(b *testing.B, recorded *ownStore) func() error {
	bare, err := sql.Open("sqlite3", filepath.Join(b.TempDir(), "bare.db")+"?_journal_mode=WAL")
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { bare.Close() })
	if _, err := bare.Exec(`CREATE TABLE runs (id TEXT PRIMARY KEY, value BLOB)`); err != nil {
		b.Fatal(err)
	}
	upsert, err := bare.Prepare(`INSERT INTO runs VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value`)
	if err != nil {
		b.Fatal(err)
	}
	return func() error {
		id := uuid.Must(uuid.NewV7()).String()
		for _, run := range recorded.saved {
			if _, err := upsert.Exec(id, run.Checkpoint); err != nil {
				return err
			}
		}
		for _, session := range recorded.sessions {
			if _, err := upsert.Exec(id+"s", session.Data); err != nil {
				return err
			}
		}
		return nil
	}
}
