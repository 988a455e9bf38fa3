package tree

import (
	"io/fs"
	"syscall"
)

// lastChange gives a [File.ModTime].
func lastChange(info fs.FileInfo) int64 {
	changed := info.ModTime().UnixNano()
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		changed = max(changed, stat.Ctimespec.Nano())
	}
	return changed
}
