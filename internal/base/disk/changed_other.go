//go:build !linux && !darwin

package disk

import (
	"io/fs"
	"time"
)

// Changed returns the zero time, since this system gives no ctime.
func Changed(fs.FileInfo) time.Time { return time.Time{} }
