//go:build linux

package endtoend

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// A table or a pattern that a package builds as it loads is paid for by every command.
func TestStartUpDoesNoWork(t *testing.T) {
	const mostBytes = 4 << 10 // about one compiled pattern
	w := world{home: t.TempDir()}.in(t).with("GODEBUG=inittrace=1")
	for _, command := range []string{"version", "help", "graph", "tool"} {
		p := w.command(command)
		p.output()
		inits := regexp.MustCompile(`(?m)^init (\S+) .* (\d+) bytes, \d+ allocs$`).FindAllStringSubmatch(p.stderr.String(), -1)
		if len(inits) == 0 {
			t.Fatalf("no trace from %s", p)
		}
		for _, loaded := range inits {
			ours := strings.HasPrefix(loaded[1], module) && !strings.HasSuffix(loaded[1], "/endtoend")
			if n, _ := strconv.Atoi(loaded[2]); ours && n > mostBytes {
				t.Fatalf("%s allocates %d bytes as it loads: use sync.OnceValue or text.Pattern", loaded[1], n)
			}
		}
		if made := w.cached("*"); len(made) > 0 {
			t.Errorf("%s made %s", command, made)
		}
	}
}
