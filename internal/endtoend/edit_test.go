//go:build linux

package endtoend

import (
	"bufio"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func TestASnapshotEditedInPlaceIsNeverServed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, tidewatch("1.0.0", 0))
	want := w.ask().answer()
	file := filepath.Join(strings.TrimSpace(w.about("path").output()), "src", "wait.ts")

	testkit.OK(t, testkit.EditUnseen(file))
	contains(t, w.ask("--offline").failure(searchdocs.CodeOffline).Message, "is not as it was fetched")
	same(t, w.ask().answer(), want)

	testkit.OK(t, testkit.EditUnseen(file))
	contains(t, w.about("tool", "grep_search", `{"pattern": "0000"}`).output(), "timeout = 10000")

	stream := w.about("tool", "file_read", "-")
	requests := testkit.Must(stream.StdinPipe())(t)
	stream.Stdout = nil
	replies := bufio.NewScanner(testkit.Must(stream.StdoutPipe())(t))
	stream.start()
	for range 3 { // it holds the snapshot open throughout
		fmt.Fprintln(requests, `{"path": "src/wait.ts"}`)
		replies.Scan()
		contains(t, replies.Text(), "timeout = 10000")
		testkit.OK(t, testkit.EditUnseen(file))
	}
	requests.Close()
	stream.output()
}
