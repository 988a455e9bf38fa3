package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/cache/snapshot"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func TestReadingAMissingStoreMakesNoFile(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	db, _ := open(t, dir, Options{})
	_, err := db.LoadRun(t.Context(), "r")
	testkit.WantCode(t, err, searchdocs.CodeRunNotFound)
	if runs := testkit.Must(db.Runs(t.Context(), 0))(t); runs == nil || len(runs) > 0 {
		t.Errorf("got %#v", runs)
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("the cache folder was made")
	}
}

func TestARunKeepsItsLastCheckpointAndFirstTime(t *testing.T) {
	db, _ := open(t, filepath.Join(t.TempDir(), "a b#c%20d&é"), Options{})
	want := Run{ID: "first", Machine: "m", State: "Done", Query: "'; DROP TABLE runs; --\x00\xff", SessionID: "s", Finished: true, Checkpoint: []byte{0, 1}}
	testkit.OK(t, db.SaveRun(t.Context(), Run{ID: want.ID, Machine: want.Machine, Query: want.Query, SessionID: want.SessionID, State: "Plan"}))
	testkit.OK(t, db.SaveRun(t.Context(), Run{ID: "second"}))
	testkit.OK(t, db.SaveRun(t.Context(), want))
	got := testkit.Must(db.LoadRun(t.Context(), "first"))(t)
	if want.Created, want.Updated = got.Created, got.Updated; !reflect.DeepEqual(got, want) || !got.Updated.After(got.Created) {
		t.Errorf("got %+v", got)
	}
	if runs := testkit.Must(db.Runs(t.Context(), 1))(t); len(runs) != 1 || runs[0].ID != "second" {
		t.Errorf("the newest is %+v", runs)
	}
	testkit.Must(os.Stat(db.file().Path() + "-wal"))(t)
}

func TestOldRunsArePruned(t *testing.T) {
	db, clock := open(t, t.TempDir(), Options{MaxRuns: 10})
	has := func(id string) bool { _, err := db.LoadRun(t.Context(), id); return err == nil }
	testkit.OK(t, db.SaveRun(t.Context(), Run{ID: "waiting"}))
	for i := range savesPerPrune {
		testkit.OK(t, db.SaveRun(t.Context(), Run{ID: fmt.Sprint(i), Finished: true}))
	}
	if n := len(testkit.Must(db.Runs(t.Context(), 0))(t)); n != 11 || !has("waiting") || has("0") {
		t.Errorf("%d runs are kept; the unfinished one: %v", n, has("waiting"))
	}
	clock.now = clock.now.Add(runLifetime)
	testkit.OK(t, db.Close())
	testkit.OK(t, db.SaveRun(t.Context(), Run{ID: "today"}))
	if runs := testkit.Must(db.Runs(t.Context(), 0))(t); len(runs) != 1 {
		t.Errorf("a month on, %d runs are kept", len(runs))
	}
}

func TestSessionsExpireAndAreCappedByUse(t *testing.T) {
	db, clock := open(t, t.TempDir(), Options{MaxSessions: 2})
	has := func(id string) bool {
		session, found, err := db.LoadSession(t.Context(), id)
		testkit.OK(t, err)
		return found && string(session.Data) == id
	}
	save := func(id string) { testkit.OK(t, db.SaveSession(t.Context(), Session{ID: id, Data: []byte(id)})) }
	save("a")
	save("b")
	has("a")
	save("c")
	if !has("a") || has("b") || !has("c") {
		t.Errorf("a, b, c: %v %v %v", has("a"), has("b"), has("c"))
	}
	if testkit.OK(t, db.DeleteSession(t.Context(), "a")); has("a") {
		t.Error("a deleted session was loaded")
	}
	if clock.now = clock.now.Add(sessionIdle); has("c") {
		t.Error("an expired session was loaded")
	}
}

func TestMemoriesAreFoundByStemWithinScope(t *testing.T) {
	db, clock := open(t, t.TempDir(), Options{})
	for _, m := range []Memory{
		{Scope: "sprocket@2", Question: "How do I guard a transition in sprocket?", Learning: "best"},
		{Scope: "sprocket@2", Question: "Can a guard on a transition be async or throw?", Learning: "next"},
		{Scope: "sprocket@2", Question: "Installing sprocket", Learning: "unrelated"},
		{Scope: "sprocket@3", Question: "How do I guard a transition?", Learning: "another version"},
	} {
		testkit.OK(t, db.PutMemory(t.Context(), m))
	}
	similar := func() (learnings []string) {
		for _, m := range testkit.Must(db.SimilarMemories(t.Context(), "sprocket@2", "sprocket: guarding transitions", 5))(t) {
			learnings = append(learnings, m.Learning)
		}
		return learnings
	}
	if got := similar(); !slices.Equal(got, []string{"best", "next"}) {
		t.Errorf("got %v", got)
	}
	clock.now = clock.now.Add(memoryLifetime)
	if got, dropped := similar(), testkit.Must(db.PruneMemories(t.Context()))(t); len(got) > 0 || dropped != 4 {
		t.Errorf("a week on, got %v and dropped %d", got, dropped)
	}
	for i := range maxMemories + 5 {
		testkit.OK(t, db.PutMemory(t.Context(), Memory{Scope: "s", Question: fmt.Sprint("guard transition ", i)}))
	}
	if n := len(testkit.Must(db.SimilarMemories(t.Context(), "s", "guard transition", 0))(t)); n != maxMemories {
		t.Errorf("%d memories are kept", n)
	}
}

func TestADamagedStoreIsSetAsideAndWorkGoesOn(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"not a database": func([]byte) []byte { return bytes.Repeat([]byte("junk"), 2000) },
		"cut short":      func(b []byte) []byte { return b[:len(b)/3] },
		"pages garbled":  func(b []byte) []byte { return append(b[:4096], bytes.Repeat([]byte{0xEE}, len(b)-4096)...) },
		"a table lost":   func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("runs"), []byte("ruin")) },
	} {
		t.Run(name, func(t *testing.T) {
			var warnings []string
			dir := t.TempDir()
			db, _ := open(t, dir, Options{Warn: func(message string) { warnings = append(warnings, message) }})
			testkit.OK(t, db.SaveRun(t.Context(), Run{ID: "before"}))
			testkit.OK(t, db.Close())
			damaged := damage(testkit.Must(os.ReadFile(db.file().Path()))(t))
			testkit.OK(t, os.WriteFile(db.file().Path(), damaged, 0o600))

			testkit.OK(t, db.SaveRun(t.Context(), Run{ID: "after"}))
			testkit.Must(db.LoadRun(t.Context(), "after"))(t)
			aside := testkit.Must(filepath.Glob(filepath.Join(dir, "store-damaged-*.db")))(t)
			if len(aside) != 1 || len(warnings) != 1 || !strings.Contains(warnings[0], aside[0]) {
				t.Fatalf("set aside %v, with warnings %q", aside, warnings)
			}
			if !bytes.Equal(testkit.Must(os.ReadFile(aside[0]))(t), damaged) {
				t.Error("the damaged file was changed")
			}
		})
	}
}

func TestManyUsersOfADamagedStoreSetItAsideOnce(t *testing.T) {
	dir := t.TempDir()
	testkit.OK(t, os.WriteFile(filepath.Join(dir, "store.db"), bytes.Repeat([]byte("junk"), 2000), 0o600))
	var all sync.WaitGroup
	for i := range 16 {
		db, _ := open(t, dir, Options{})
		all.Go(func() {
			if err := db.SaveRun(t.Context(), Run{ID: fmt.Sprint(i)}); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	db, _ := open(t, dir, Options{})
	aside, runs := testkit.Must(filepath.Glob(filepath.Join(dir, "store-damaged-*.db")))(t), testkit.Must(db.Runs(t.Context(), 0))(t)
	if len(aside) != 1 || len(runs) != 16 {
		t.Errorf("set aside %v, and kept %d runs", aside, len(runs))
	}
}

func TestAStoreDeletedWhileOpenIsMadeAgain(t *testing.T) {
	for _, pattern := range []string{"*", "store.db"} {
		dir := t.TempDir()
		db, _ := open(t, dir, Options{})
		testkit.OK(t, db.SaveRun(t.Context(), Run{ID: "before"}))
		for _, path := range testkit.Must(filepath.Glob(filepath.Join(dir, pattern)))(t) {
			if os.Remove(path) != nil {
				t.Skip("this system keeps open files")
			}
		}
		time.Sleep(time.Millisecond) // a burst of calls looks for the file only so often
		other, _ := open(t, dir, Options{Warn: func(message string) { t.Error(message) }})
		testkit.OK(t, other.SaveRun(t.Context(), Run{ID: "between"}))
		testkit.OK(t, db.SaveRun(t.Context(), Run{ID: "after"}))
		testkit.Must(db.LoadRun(t.Context(), "between"))(t)
		testkit.Must(other.LoadRun(t.Context(), "after"))(t)
	}
}

func TestANewerStoreIsRefusedByNameAndLeftAlone(t *testing.T) {
	db, _ := open(t, t.TempDir(), Options{})
	run(t, db, `PRAGMA user_version = 99`)
	testkit.OK(t, db.Close())
	before := testkit.Must(os.ReadFile(db.file().Path()))(t)
	err := db.SaveRun(t.Context(), Run{ID: "r"})
	testkit.WantCode(t, err, searchdocs.CodeStoreTooNew)
	testkit.OK(t, db.Close())
	if !strings.Contains(err.Error(), db.file().Path()) || !bytes.Equal(before, testkit.Must(os.ReadFile(db.file().Path()))(t)) {
		t.Errorf("the store was changed, or is not named in %q", err)
	}
}

func TestAFullDiskIsAClearErrorAndTheStoreStaysUsable(t *testing.T) {
	db, _ := open(t, t.TempDir(), Options{})
	testkit.OK(t, db.SaveRun(t.Context(), Run{ID: "r", State: "Plan"}))
	run(t, db, `PRAGMA max_page_count = 1`) // SQLite then reports a full disk
	testkit.WantCode(t, db.SaveRun(t.Context(), Run{ID: "r", State: "Clone", Checkpoint: make([]byte, 1<<20)}), searchdocs.CodeDisk)
	testkit.WantCode(t, db.SaveSession(t.Context(), Session{ID: "s", Data: make([]byte, 1<<20)}), searchdocs.CodeDisk)
	if got := testkit.Must(db.LoadRun(t.Context(), "r"))(t); got.State != "Plan" {
		t.Errorf("got %+v", got)
	}
	testkit.OK(t, db.SaveSession(t.Context(), Session{ID: "s"}))
}

func TestWaitingForAnotherWriterEndsWithTheContext(t *testing.T) {
	dir := t.TempDir()
	writer, _ := open(t, dir, Options{})
	waiter, _ := open(t, dir, Options{})
	run(t, writer, `BEGIN IMMEDIATE`)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if err := waiter.SaveRun(ctx, Run{ID: "r"}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	run(t, writer, `COMMIT`)
	testkit.OK(t, waiter.SaveRun(t.Context(), Run{ID: "r"}))
}

// The fixture is a cache as format 1 wrote it. Never write it again: add one for each new format.
func TestFormat1StillOpens(t *testing.T) {
	dir := t.TempDir()
	testkit.OK(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
	db, _ := open(t, dir, Options{Warn: func(message string) { t.Error(message) }})
	ctx := t.Context()
	saved := testkit.Must(db.LoadRun(ctx, "run-1"))(t)
	session, _, _ := db.LoadSession(ctx, "session-1")
	lookup, _, _, _ := db.file().Lookup(ctx, "sprocket@latest")
	memories := testkit.Must(db.SimilarMemories(ctx, "sprocket@2.7.1", "meshing gears", 1))(t)
	entries := testkit.Must(db.file().FindCatalog(ctx, "Gear_Wheel"))(t)
	held, found, err := snapshot.NewCache(dir, 0).Open("npm:sprocket@2.7.1")
	if !found || err != nil || len(memories) != 1 || len(entries) != 1 {
		t.Fatalf("snapshot %v (%v), memories %v, entries %v", found, err, memories, entries)
	}
	defer held.Close()
	got := []string{string(saved.Checkpoint), string(session.Data), string(lookup), memories[0].Learning, entries[0].URL, held.About.Label()}
	if want := []string{`{"v":1}`, "turns", "2.7.1", "By their teeth.", "https://git.example/acme/gears", "sprocket@2.7.1"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestACacheThatIsAFileIsADiskError(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	testkit.OK(t, os.WriteFile(file, nil, 0o644))
	testkit.WantCode(t, New(file, Options{}).SaveRun(t.Context(), Run{ID: "r"}), searchdocs.CodeDisk)
}

func TestDefaultDirFollowsTheEnvironment(t *testing.T) {
	t.Setenv("SEARCH_DOCS_CACHE_DIR", "relative")
	if got, want := testkit.Must(DefaultDir())(t), testkit.Must(filepath.Abs("relative"))(t); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
