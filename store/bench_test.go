package store

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/searchdocs/searchdocs"
)

// BenchmarkCheckpoint compares a checkpoint with the least that SQLite could do
// for it. Runs have eight checkpoints of 2 KB.
func BenchmarkCheckpoint(b *testing.B) {
	payload := make([]byte, 2048)
	id := func(i int) string {
		payload[0], payload[len(payload)-1] = byte(i), byte(i) // SQLite skips a write that changes nothing
		return fmt.Sprintf("%036d", i/8)
	}
	b.Run("bare", func(b *testing.B) {
		bare := must(sql.Open("sqlite3", filepath.Join(b.TempDir(), "bare.db")+"?_journal_mode=WAL"))(b)
		defer bare.Close()
		must(bare.Exec(`CREATE TABLE runs (id TEXT PRIMARY KEY, checkpoint BLOB)`))(b)
		upsert := must(bare.Prepare(`INSERT INTO runs VALUES (?, ?) ON CONFLICT DO UPDATE SET checkpoint = excluded.checkpoint`))(b)
		for i := 0; b.Loop(); i++ {
			must(upsert.Exec(id(i), payload))(b)
		}
	})
	b.Run("store", func(b *testing.B) {
		db, _ := open(b, b.TempDir(), Options{})
		for i := 0; b.Loop(); i++ {
			ok(b, db.SaveRun(b.Context(), Run{ID: id(i), State: "Research", Query: "How do gears mesh?", Checkpoint: payload}))
		}
	})
}

func BenchmarkFindCatalog(b *testing.B) {
	for _, rows := range []int{500, 50_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			db, _ := open(b, b.TempDir(), Options{})
			entries := make([]CatalogEntry, rows)
			for i := range entries {
				entries[i] = CatalogEntry{Name: fmt.Sprint("package-", i), Ecosystem: searchdocs.NPM, Aliases: []string{fmt.Sprint("alias ", i)}}
			}
			ok(b, db.PutCatalog(b.Context(), entries...))
			for i := 0; b.Loop(); i++ {
				if found := must(db.FindCatalog(b.Context(), fmt.Sprint("alias ", i*7919%rows)))(b); len(found) != 1 {
					b.Fatalf("found %v", found)
				}
			}
		})
	}
}

// BenchmarkOpenSnapshot opens 5,000 files in 250 folders, beside a check of every file.
func BenchmarkOpenSnapshot(b *testing.B) {
	cache := NewCache(b.TempDir(), 0)
	snapshot := must(cache.Snapshot(b.Context(), "k", searchdocs.Metadata{}, func(_ context.Context, dir string) error {
		for i := range 5000 {
			folder := filepath.Join(dir, fmt.Sprint(i%250))
			ok(b, os.MkdirAll(folder, 0o755))
			ok(b, os.WriteFile(filepath.Join(folder, fmt.Sprint(i)), nil, 0o644))
		}
		return nil
	}))(b)
	defer snapshot.Close()
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			again, found, err := cache.Open("k")
			if !found {
				b.Fatal(err)
			}
			again.Close()
		}
	})
	b.Run("full check", func(b *testing.B) {
		for b.Loop() {
			must(survey(snapshot.Dir))(b)
		}
	})
}
