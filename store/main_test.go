package store

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/cache/snapshot"
	"github.com/searchdocs/searchdocs/internal/sqlite"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

// TestMain lets the test binary stand in for other processes that share a cache.
func TestMain(m *testing.M) {
	role, dir := os.Getenv("STORE_TEST_ROLE"), os.Getenv("STORE_TEST_DIR")
	if role == "" {
		os.Exit(m.Run())
	}
	play := map[string]func(context.Context, string) error{"share": share, "churn": churn, "hang": hang}[role]
	if err := play(context.Background(), dir); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// share saves a run and reads one snapshot, noting in a log if it had to build it.
func share(ctx context.Context, dir string) error {
	db := New(dir, Options{})
	defer db.Close()
	if err := db.SaveRun(ctx, Run{ID: strconv.Itoa(os.Getpid())}); err != nil {
		return err
	}
	held, err := snapshot.NewCache(dir, 0).Snapshot(ctx, "shared", searchdocs.Metadata{}, func(ctx context.Context, into string) error {
		time.Sleep(100 * time.Millisecond)
		if err := os.WriteFile(filepath.Join(dir, "built-by-"+strconv.Itoa(os.Getpid())), nil, 0o644); err != nil {
			return err
		}
		return testkit.Fill(ctx, into)
	})
	if err != nil {
		return err
	}
	defer held.Close()
	return testkit.CheckFilled(held.Dir)
}

// churn checkpoints, builds and evicts until it is killed, printing each step once it is saved.
func churn(ctx context.Context, dir string) error {
	db, cache := New(dir, Options{}), snapshot.NewCache(dir, 0)
	for step := 1; ; step++ {
		if err := db.SaveRun(ctx, Run{ID: "churn", State: strconv.Itoa(step), Checkpoint: bytes.Repeat([]byte{byte(step)}, 20_000)}); err != nil {
			return err
		}
		fmt.Println(step)
		held, err := cache.Snapshot(ctx, "churn", searchdocs.Metadata{}, testkit.Fill)
		if err != nil {
			return err
		}
		held.Close()
		if _, err := cache.Clear(ctx); err != nil {
			return err
		}
	}
}

// hang stops halfway through a build.
func hang(ctx context.Context, dir string) error {
	_, err := snapshot.NewCache(dir, 0).Snapshot(ctx, "hang", searchdocs.Metadata{}, func(ctx context.Context, into string) error {
		err := testkit.Fill(ctx, into)
		fmt.Println("building")
		time.Sleep(time.Minute)
		return err
	})
	return err
}

func start(t *testing.T, role, dir string) (*exec.Cmd, *bufio.Scanner) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), "STORE_TEST_ROLE="+role, "STORE_TEST_DIR="+dir, "GORACE=atexit_sleep_ms=0")
	cmd.Stderr = os.Stderr
	out := testkit.Must(cmd.StdoutPipe())(t)
	testkit.OK(t, cmd.Start())
	return cmd, bufio.NewScanner(out)
}

// clock moves on a little at each reading, so that no two times are equal.
type clock struct{ now time.Time }

func (c *clock) read() time.Time {
	c.now = c.now.Add(time.Microsecond)
	return c.now
}

func open(t testing.TB, dir string, opts Options) (*DB, *clock) {
	t.Helper()
	c := &clock{time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
	db := New(dir, opts)
	db.handle = sqlite.New(dir, sqlite.Options{Warn: opts.Warn, Now: c.read}).Handle()
	t.Cleanup(func() { testkit.OK(t, db.Close()) })
	return db, c
}

func run(t testing.TB, db *DB, statement string) {
	t.Helper()
	testkit.OK(t, db.file().Do(t.Context(), func(c *sqlite.Conn) error { return c.Exec(statement) }))
}

func wantEmpty(t *testing.T, dir string, folders ...string) {
	t.Helper()
	for _, folder := range folders {
		if left := testkit.Must(filepath.Glob(filepath.Join(dir, folder, "*")))(t); len(left) > 0 {
			t.Errorf("%s still holds %v", folder, left)
		}
	}
}
