//go:build !linux && !darwin

package tree

import "io/fs"

// lastChange gives a [File.ModTime].
func lastChange(info fs.FileInfo) int64 { return info.ModTime().UnixNano() }
