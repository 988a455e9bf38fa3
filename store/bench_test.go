package store

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/searchdocs/searchdocs/internal/testkit"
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
		bare := testkit.Must(sql.Open("sqlite3", filepath.Join(b.TempDir(), "bare.db")+"?_journal_mode=WAL"))(b)
		defer bare.Close()
		testkit.Must(bare.Exec(`CREATE TABLE runs (id TEXT PRIMARY KEY, checkpoint BLOB)`))(b)
		upsert := testkit.Must(bare.Prepare(`INSERT INTO runs VALUES (?, ?) ON CONFLICT DO UPDATE SET checkpoint = excluded.checkpoint`))(b)
		for i := 0; b.Loop(); i++ {
			testkit.Must(upsert.Exec(id(i), payload))(b)
		}
	})
	b.Run("store", func(b *testing.B) {
		db, _ := open(b, b.TempDir(), Options{})
		for i := 0; b.Loop(); i++ {
			testkit.OK(b, db.SaveRun(b.Context(), Run{ID: id(i), State: "Research", Query: "How do gears mesh?", Checkpoint: payload}))
		}
	})
}
