//go:build linux

package endtoend

import (
	"bytes"
	"database/sql"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/research"
)

func remove(path string) error { return os.RemoveAll(path) }

func overwrite(path string) error {
	return os.WriteFile(path, bytes.Repeat([]byte("spoilt "), 2000), 0o600)
}

// keepHead spoils all but a file's start, so that it still opens.
func keepHead(path string) error {
	content, err := os.ReadFile(path)
	for i := len(content) / 3; i < len(content); i++ {
		content[i] = byte(i)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}

func empty(path string) error { return os.Truncate(path, 0) }

func (w world) spoil(pattern string, how func(path string) error) {
	w.Helper()
	paths := w.cached(pattern)
	if len(paths) == 0 {
		w.Fatalf("the cache has no %s", pattern)
	}
	for _, path := range paths {
		testkit.OK(w, how(path))
	}
}

func TestASessionOutlivesDamageToWhatIsDerived(t *testing.T) {
	t.Parallel()
	w := newWorld(t, tidewatch("1.0.0", 3))
	want := w.ask().answer()
	for _, damage := range []struct {
		pattern string
		how     func(string) error
		cached  bool
	}{
		{"snapshots", remove, false},
		{"snapshots/*/files/src/wait.ts", remove, false},
		{"snapshots/*/*.json", overwrite, false},
		{"index", remove, true},
		{"index/*.db", overwrite, true},
		{"index/*.db", keepHead, true},
		{"index/*.db", empty, true},
		{"locks", remove, true},
	} {
		w.spoil(damage.pattern, damage.how)
		got := w.command("ask", question, "--json", "--session", want.SessionID).answer()
		if same(t, got, want); got.Cached != damage.cached || got.SessionID != want.SessionID {
			t.Errorf("after damage to %s, cached is %v in session %s", damage.pattern, got.Cached, got.SessionID)
		}
		w.snapshotsAreWhole()
	}
}

func TestTheCacheIsDeletedUnderARunningAgent(t *testing.T) {
	t.Parallel()
	w := newWorld(t, tidewatch("1.0.0", 3))
	want := w.with(newModel(t, reading(), nil).env()...).ask().answer()
	m := newModel(t, reading(), func(*http.Request, int) { _ = os.RemoveAll(w.cache) })
	got := w.with(m.env()...).ask().answer()
	same(t, got, want)
	if _, latest := m.seen(); strings.Contains(latest, `\"error\"`) {
		t.Errorf("a tool failed: %s", latest)
	}
	same(t, w.resume(got.RunID).answer(), want)
}

func TestADamagedStoreIsSetAsideWithAWarning(t *testing.T) {
	t.Parallel()
	w := newWorld(t, tidewatch("1.0.0", 0))
	want := w.ask().answer()
	for i, next := range []*process{w.ask(), w.command("runs"), w.ask("--version=9"), w.resume(want.RunID)} {
		w.spoil("store.db", overwrite)
		next.wait()
		contains(t, next.String(), "The store was damaged")
		if kept := w.cached("store-damaged-*.db"); len(kept) != i+1 {
			t.Errorf("kept %v after %s", kept, next)
		}
	}
	w.spoil("store.db", keepHead)
	if got := w.ask().answer(); got.Findings != want.Findings || !got.Cached {
		t.Errorf("got %+v", got)
	}
}

func (w world) sql(statements string) {
	w.Helper()
	db, err := sql.Open("sqlite3", filepath.Join(w.cache, "store.db"))
	testkit.OK(w, err)
	defer db.Close()
	_, err = db.Exec(statements)
	testkit.OK(w, err)
}

func TestANewerStoreIsRefusedByName(t *testing.T) {
	t.Parallel()
	w := newWorld(t, tidewatch("1.0.0", 0))
	w.sql(`CREATE TABLE future (x); PRAGMA user_version = 999`)
	before := filesIn(t, w.cache)["store.db"]
	contains(t, w.ask().failure(searchdocs.CodeStoreTooNew).Message, "store.db", "999")
	if filesIn(t, w.cache)["store.db"] != before {
		t.Error("it was changed")
	}
}

func TestACutTransferCanBeResumed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, tidewatch("1.0.0", 30))
	calm := w.troubled(func(out http.ResponseWriter, r *http.Request, git http.Handler) {
		sendHalf(out, r, git)
		panic(http.ErrAbortHandler)
	})
	failure := w.ask().failure(searchdocs.CodeNetwork)
	if left := append(w.cached("snapshots/*"), w.cached("staging/*")...); len(left) > 0 || !failure.Retryable {
		t.Errorf("%+v left %v", failure, left)
	}
	calm()
	answered(t, w.resume(failure.Details.RunID).answer(), "1.0.0")
	w.snapshotsAreWhole()
}

func sendHalf(out http.ResponseWriter, r *http.Request, git http.Handler) {
	whole := httptest.NewRecorder()
	git.ServeHTTP(whole, r)
	out.Header().Set("Content-Type", whole.Header().Get("Content-Type"))
	_, _ = out.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
	_ = http.NewResponseController(out).Flush()
}

// answered requires the question's answer, from that version.
func answered(t testing.TB, got research.Result, version string) {
	t.Helper()
	if got.Metadata.Version != version || len(got.Evidence) == 0 || !strings.Contains(got.Evidence[0].Excerpt, "is that of "+version+".") {
		t.Errorf("want the answer of %s, got %+v", version, got)
	}
}
