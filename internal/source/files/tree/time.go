package tree

import (
	"io/fs"

	"github.com/searchdocs/searchdocs/internal/base/disk"
)

// lastChange gives a [File.ModTime].
func lastChange(info fs.FileInfo) int64 {
	if changed := disk.Changed(info); changed.After(info.ModTime()) {
		return changed.UnixNano()
	}
	return info.ModTime().UnixNano()
}
