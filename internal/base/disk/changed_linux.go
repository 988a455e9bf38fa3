package disk

import (
	"io/fs"
	"syscall"
	"time"
)

// Changed returns a file's ctime, which every change moves and no program can
// set. It is zero where the system gives none.
func Changed(info fs.FileInfo) time.Time {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return time.Unix(stat.Ctim.Unix())
	}
	return time.Time{}
}
