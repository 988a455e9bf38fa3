//go:build !linux

package lsp

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/searchdocs/searchdocs/internal/base/proc"
)

const memoryInterval = 2 * time.Second

// groupMemory returns the resident bytes of a process group, or 0 on Windows.
func groupMemory(group int) (total int64) {
	if runtime.GOOS == "windows" {
		return 0
	}
	out, _ := proc.Run(context.Background(), proc.Command{Name: "ps", Args: []string{"-A", "-o", "pgid=", "-o", "rss="}}) // no output, no measure
	for line := range strings.Lines(string(out.Stdout)) {
		var itsGroup, kibibytes int64
		if _, err := fmt.Sscan(line, &itsGroup, &kibibytes); err == nil && itsGroup == int64(group) {
			total += kibibytes << 10
		}
	}
	return total
}
