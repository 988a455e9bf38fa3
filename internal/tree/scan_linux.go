package tree

import (
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/searchdocs/searchdocs/internal/limit"
	"github.com/searchdocs/searchdocs/internal/text"
)

// readInto lets the kernel confine the path in one call, where [os.Root] opens
// every folder on the way. On any failure, an old kernel's too, it reports
// false and the portable way decides.
func readInto(buf []byte, dir *os.File, rel string) ([]byte, bool) {
	fd, err := unix.Openat2(int(dir.Fd()), rel, &unix.OpenHow{
		Flags:   uint64(readFlags | unix.O_CLOEXEC),
		Resolve: unix.RESOLVE_BENEATH | unix.RESOLVE_NO_SYMLINKS,
	})
	if err != nil {
		return buf, false
	}
	defer unix.Close(fd)
	const firstRead = 128 << 10
	buf = slices.Grow(buf[:0], firstRead)
	for {
		n, err := unix.Read(fd, buf[len(buf):cap(buf)])
		if err != nil || n == 0 {
			return buf, err == nil
		}
		if buf = buf[:len(buf)+n]; len(buf) < cap(buf) {
			continue
		}
		if !text.IsUTF16(buf) && text.IsBinary(buf) {
			return buf, true
		}
		var stat unix.Stat_t
		if unix.Fstat(fd, &stat) != nil || max(stat.Size, int64(len(buf))) > limit.FileBytes {
			return buf, false
		}
		buf = slices.Grow(buf, max(int(stat.Size)-len(buf), 0)+firstRead)
	}
}
