package sqlite

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

// Damage, kills and the format's fixture are tested in package store, through real use.

func open(t testing.TB, opts Options) *DB {
	db := New(t.TempDir(), opts)
	t.Cleanup(func() { testkit.OK(t, db.Close()) })
	return db
}

func TestCatalogLookupsUseIndexes(t *testing.T) {
	db := open(t, Options{})
	testkit.OK(t, db.Do(t.Context(), func(c *Conn) error {
		rows, err := c.session.QueryContext(t.Context(), "EXPLAIN QUERY PLAN "+findCatalog, "x")
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var id, parent, unused int
			var step string
			if testkit.OK(t, rows.Scan(&id, &parent, &unused, &step)); strings.HasPrefix(step, "SCAN") {
				t.Errorf("a look-up does %q", step)
			}
		}
		return rows.Err()
	}))
}

func TestCachedValuesAreSeparateAndBounded(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	db := open(t, Options{Now: func() time.Time { now = now.Add(time.Microsecond); return now }})
	testkit.OK(t, db.PutLookup(t.Context(), "0", []byte("4.0.0")))
	saved, large := now, make([]byte, cachedBytes/5)
	for i := range 6 {
		testkit.OK(t, db.PutReply(t.Context(), fmt.Sprint(i), large))
	}
	_, oldest, _ := db.Reply(t.Context(), "0")
	_, newest, _ := db.Reply(t.Context(), "5")
	value, at, found, err := db.Lookup(t.Context(), "0")
	if oldest || !newest || !found || err != nil || string(value) != "4.0.0" || !at.Equal(saved) {
		t.Errorf("oldest reply %v, newest %v; lookup %q at %v: %v", oldest, newest, value, at, err)
	}
	testkit.OK(t, db.Do(t.Context(), func(c *Conn) error {
		return c.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n LIMIT 5000) INSERT INTO cached SELECT 'lookup', 'k'||i, i, 1, NULL FROM n`)
	}))
	testkit.OK(t, db.PutLookup(t.Context(), "last", nil))
	if _, _, found, _ := db.Lookup(t.Context(), "k1"); found {
		t.Error("the oldest of too many lookups was kept")
	}
	testkit.OK(t, db.ClearCached(t.Context()))
	if _, _, found, _ := db.Lookup(t.Context(), "last"); found {
		t.Error("a lookup survived clearing")
	}
}

func BenchmarkFindCatalog(b *testing.B) {
	for _, rows := range []int{500, 50_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			db := open(b, Options{})
			entries := make([]CatalogEntry, rows)
			for i := range entries {
				entries[i] = CatalogEntry{Name: fmt.Sprint("package-", i), Ecosystem: searchdocs.NPM, Aliases: []string{fmt.Sprint("alias ", i)}}
			}
			testkit.OK(b, db.PutCatalog(b.Context(), entries...))
			for i := 0; b.Loop(); i++ {
				if found, err := db.FindCatalog(b.Context(), fmt.Sprint("alias ", i*7919%rows)); len(found) != 1 {
					b.Fatalf("found %v: %v", found, err)
				}
			}
		})
	}
}
