//go:build linux

package endtoend

import (
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

// formatFixture is a store that the command line wrote, as SQL. It must open for
// good, so it is never written again: a new format gets a new file.
const formatFixture = "testdata/format1.sql"

func TestRunsAndSessionsOfFormat1GoOn(t *testing.T) {
	t.Parallel()
	w := newWorld(t, tidewatch("1.0.0", 0))
	w.repo.Commit(tidewatch("2.0.0", 0), "v2.0.0")
	if _, err := os.Stat(formatFixture); err != nil && *update {
		recordFormat(w.in(t))
	}
	dump, err := os.ReadFile(formatFixture)
	testkit.OK(t, err)
	now := time.Now().UnixNano()
	w.sql(strings.NewReplacer("$REPOSITORY", w.repo.URL, "$CACHE", w.cache, "$HOME", w.home).Replace(string(dump)) +
		fmt.Sprintf("UPDATE runs SET updated = %d; UPDATE sessions SET expires = %d", now, now+int64(time.Hour)))

	ids := map[string]string{}
	for _, run := range decode[[]struct{ ID, State string }](t, w.command("runs", "--json").output()) {
		ids[run.State] = run.ID
	}
	finished := w.resume(ids["Done"]).answer()
	answered(t, finished, "1.0.0")
	answered(t, w.resume(ids["Failed"]).answer(), "1.0.0")
	w.resume(ids["Waiting"]).failure(searchdocs.CodeNeedsInput)
	answered(t, w.resume(ids["Waiting"], "--answer=tidewatch").answer(), "2.0.0")

	rest := newModel(t, reading(), nil)
	contains(t, w.with(rest.env()...).resume(ids["Cancelled"]).answer().Findings, "It is 10000 [src/wait.ts:1-2]")
	if turns, _ := rest.seen(); fmt.Sprint(turns) != "[2 3]" {
		t.Errorf("the agent went on with turns %v", turns)
	}

	followUp := w.with(rest.env()...).command("ask", "and its port?", "--json", "--session", finished.SessionID).answer()
	if _, conversation := rest.seen(); followUp.Metadata.Version != "1.0.0" || !strings.Contains(conversation, question) {
		t.Errorf("the session was lost: %+v", followUp)
	}
}

func recordFormat(w world) {
	calm := w.troubled(func(out http.ResponseWriter, _ *http.Request, _ http.Handler) { out.WriteHeader(http.StatusForbidden) })
	w.ask().failure(searchdocs.CodeAuthRequired)
	calm()
	w.ask().answer()
	w.command("ask", "--json", "what is the default timeout?").failure(searchdocs.CodeNeedsInput)
	stalled := make(chan struct{}, 1)
	interrupt(w.with(newModel(w, reading(), stallAt(2, stalled)).env()...).ask(), stalled)

	db, err := sql.Open("sqlite3", filepath.Join(w.cache, "store.db"))
	testkit.OK(w, err)
	defer db.Close()
	one := func(query string) (value string) {
		testkit.OK(w, db.QueryRow(query).Scan(&value))
		return value
	}
	dump := one(`SELECT group_concat(sql || ';', char(10)) FROM sqlite_master WHERE name NOT LIKE 'sqlite%'`) + "\n"
	for _, table := range []string{"runs", "sessions"} {
		values := one(`SELECT group_concat(format(iif(type = 'BLOB', '''CAST('' || quote(CAST(%s AS TEXT)) || '' AS BLOB)''', 'quote(%s)'), name), ' || '', '' || ')
			FROM pragma_table_info('` + table + `')`)
		dump += one(`SELECT group_concat('INSERT INTO ` + table + ` VALUES (' || ` + values + ` || ');' || char(10), '') FROM ` + table)
	}
	dump += "PRAGMA user_version = " + one(`PRAGMA user_version`) + ";\n"
	dump = strings.NewReplacer(w.repo.URL, "$REPOSITORY", strings.Split(w.repo.URL, "/")[2], "forge.example", w.cache, "$CACHE", w.home, "$HOME").Replace(dump)
	testkit.OK(w, os.WriteFile(formatFixture, []byte(dump), 0o644))
}
