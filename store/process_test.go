package store

import (
	"bytes"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/cache/snapshot"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func TestSixteenProcessesOnAColdCacheBuildOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cold")
	var processes []*exec.Cmd
	for range 16 {
		cmd, _ := start(t, "share", dir)
		processes = append(processes, cmd)
	}
	for _, cmd := range processes {
		testkit.OK(t, cmd.Wait())
	}
	if builds := testkit.Must(filepath.Glob(filepath.Join(dir, "built-by-*")))(t); len(builds) != 1 {
		t.Errorf("built %d times", len(builds))
	}
	db, _ := open(t, dir, Options{})
	if runs := testkit.Must(db.Runs(t.Context(), 0))(t); len(runs) != 16 {
		t.Errorf("%d runs were saved", len(runs))
	}
}

func TestAKillLosesNoCheckpointAndLeavesNoPartialSnapshot(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	db := New(dir, Options{Warn: func(message string) { t.Error(message) }})
	cache := snapshot.NewCache(dir, 0)
	for range 200 {
		cmd, out := start(t, "churn", dir)
		out.Scan()
		time.Sleep(time.Duration(random.IntN(5000)) * time.Microsecond)
		testkit.OK(t, cmd.Process.Kill())
		reported := out.Text()
		for out.Scan() {
			reported = out.Text()
		}
		_ = cmd.Wait() // it was killed

		run := testkit.Must(db.LoadRun(t.Context(), "churn"))(t)
		step := testkit.Must(strconv.Atoi(run.State))(t)
		if step < testkit.Must(strconv.Atoi(reported))(t) || !bytes.Equal(run.Checkpoint, bytes.Repeat([]byte{byte(step)}, 20_000)) {
			t.Fatalf("step %s was reported saved, but the store has step %d, or a torn checkpoint", reported, step)
		}
		testkit.OK(t, db.Close())
		held, found, err := cache.Open("churn")
		if testkit.OK(t, err); found {
			testkit.OK(t, testkit.CheckFilled(held.Dir))
			held.Close()
		}
	}
	testkit.OK(t, db.file().Check(t.Context()))
	testkit.OK(t, db.Close())
	testkit.Must(cache.Clear(t.Context()))(t)
	wantEmpty(t, dir, "staging", "snapshots")
}

func TestAKilledBuildIsSweptButALiveOneIsNot(t *testing.T) {
	dir := t.TempDir()
	cache := snapshot.NewCache(dir, 0)
	cmd, out := start(t, "hang", dir)
	out.Scan()
	testkit.Must(cache.Clear(t.Context()))(t)
	if staged := testkit.Must(filepath.Glob(filepath.Join(dir, "staging", "*")))(t); len(staged) != 1 {
		t.Fatalf("a build in progress has %d folders", len(staged))
	}
	testkit.OK(t, cmd.Process.Kill())
	_ = cmd.Wait() // it was killed
	if _, found, _ := cache.Open("hang"); found {
		t.Fatal("an unfinished snapshot was served")
	}
	testkit.Must(cache.Snapshot(t.Context(), "another", searchdocs.Metadata{}, testkit.Fill))(t).Close()
	wantEmpty(t, dir, "staging")
}
