//go:build linux

package endtoend

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

// withOwnMounts reports whether this process may mount what it likes, unseen by
// others. If not, it runs the test in one that may.
func withOwnMounts(t *testing.T) bool {
	if os.Getenv("OWN_MOUNTS") != "" {
		return true
	}
	t.Parallel()
	self, err := os.Executable()
	testkit.OK(t, err)
	cmd := exec.CommandContext(t.Context(), self, "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "OWN_MOUNTS=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	switch out, err := cmd.CombinedOutput(); {
	case cmd.ProcessState == nil || strings.Contains(string(out), "--- SKIP"):
		t.Skipf("this system allows no private mounts: %v\n%s", err, out)
	case err != nil:
		t.Errorf("%v\n%s", err, out)
	default:
		t.Logf("%s", out)
	}
	return false
}

// onSmallDisk puts the cache on a disk of its own, and returns how to change that disk.
func (w world) onSmallDisk() (remount func(flags uintptr, kilobytes int)) {
	if err := syscall.Mount("tmpfs", w.cache, "tmpfs", 0, "size=64m"); err != nil {
		w.Skip(err)
	}
	w.Cleanup(func() { _ = syscall.Unmount(w.cache, syscall.MNT_DETACH) })
	return func(flags uintptr, kilobytes int) {
		testkit.OK(w, syscall.Mount("", w.cache, "", syscall.MS_REMOUNT|flags, fmt.Sprintf("size=%dk", kilobytes)))
	}
}

// The disk grows until there is room, so it fills in the store, the snapshot,
// the index and a checkpoint in turn, and each run meets what the last one left.
func TestAFullDiskIsNamedAndLeavesTheCacheUsable(t *testing.T) {
	if !withOwnMounts(t) {
		return
	}
	w := newWorld(t, tidewatch("1.0.0", 30))
	want := w.ask().answer()
	w = w.in(t)
	remount := w.onSmallDisk()
	var stopped []string
	for kilobytes := 8; ; kilobytes += 8 + kilobytes/4 {
		remount(0, kilobytes)
		p := w.ask()
		if p.wait() == 0 {
			same(t, p.answer(), want)
			break
		}
		failure := p.failure(searchdocs.CodeDisk)
		t.Logf("%d KB: %s", kilobytes, failure.Message)
		if id := failure.Details.RunID; id != "" {
			stopped = append(stopped, id)
		}
		w.snapshotsAreWhole()
	}
	if aside := w.cached("store-damaged-*"); len(stopped) < 2 || len(aside) > 0 {
		t.Fatalf("the disk stopped %v, and set aside %v", stopped, aside)
	}
	remount(0, 64<<10)
	for _, id := range []string{stopped[0], stopped[len(stopped)-1]} {
		same(t, w.resume(id).answer(), want)
	}
}

func TestAReadOnlyCacheIsNamedAndStillRead(t *testing.T) {
	if !withOwnMounts(t) {
		return
	}
	w := newWorld(t, tidewatch("1.0.0", 2))
	remount := w.onSmallDisk()
	remount(syscall.MS_RDONLY, 64<<10)
	contains(t, w.ask().failure(searchdocs.CodeDisk).Message, w.cache, "cannot be written")

	for _, warm := range []struct {
		name string
		run  func()
	}{
		{"fetched and never indexed", func() { w.about("path").output() }},
		{"indexed", func() { w.ask().answer() }},
		{"left with its log by a kill", func() {
			p := w.about("tool", "search_code", "-", "--version=1")
			requests := testkit.Must(p.StdinPipe())(t)
			p.Stdout = nil
			replies := bufio.NewScanner(testkit.Must(p.StdoutPipe())(t))
			p.start()
			if fmt.Fprintln(requests, `{"query": "timeout"}`); !replies.Scan() || p.Process.Kill() != nil || p.wait() == 0 || len(w.cached("store.db-wal")) == 0 {
				t.Fatal("no log was left: ", p)
			}
			remount(syscall.MS_RDONLY, 64<<10)
			w.about("path", "--offline", "--version=1").output() // which only the log knows
		}},
	} {
		t.Log(warm.name)
		remount(0, 64<<10)
		warm.run()
		remount(syscall.MS_RDONLY, 64<<10)
		for _, call := range [][3]string{
			{"file_read", `{"path": "src/wait.ts"}`, "10000"},
			{"grep_search", `{"pattern": "timeout ="}`, "10000"},
			{"search_code", `{"query": "default timeout"}`, "src/wait.ts"},
			{"ast_query", `{"queryType": "get_signature", "target": "waitFor"}`, "timeout"},
			{"get_callers", `{"name": "waitFor"}`, "moor0"},
		} {
			p := w.about("tool", call[0], call[1], "--offline")
			contains(t, p.output(), call[2])
			if left, _ := filepath.Glob(filepath.Join(p.scratch, "search-docs-*")); len(left) > 0 {
				t.Errorf("%s left %v", call[0], left)
			}
		}
		result := w.ask("--offline").answer()
		answered(t, result, "1.0.0")
		contains(t, strings.Join(result.Warnings, "\n"), w.cache+" is read-only")
		contains(t, w.command("catalog", "add", "buoy", w.repo.URL, "--ecosystem=npm", "--json").failure(searchdocs.CodeDisk).Message, "cannot be written")
	}
}
