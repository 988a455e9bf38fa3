package tree

import (
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/searchdocs/searchdocs/internal/limit"
	"github.com/searchdocs/searchdocs/internal/text"
)

// These are fast paths. On any failure, an old kernel's too, they report false,
// and the portable way decides what went wrong.

// openBeneath lets the kernel confine the path in one call, where [os.Root]
// opens every folder on the way.
func openBeneath(dir *os.File, rel string) (int, error) {
	return unix.Openat2(int(dir.Fd()), rel, &unix.OpenHow{
		Flags:   uint64(readFlags | unix.O_CLOEXEC),
		Resolve: unix.RESOLVE_BENEATH | unix.RESOLVE_NO_SYMLINKS,
	})
}

func readWhole(dir *os.File, rel string) ([]byte, bool) {
	fd, err := openBeneath(dir, rel)
	if err != nil {
		return nil, false
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG || stat.Size > limit.FileBytes {
		return nil, false
	}
	content := make([]byte, stat.Size+1) // the spare byte shows a file that grew
	if n, err := unix.Read(fd, content); err != nil || int64(n) != stat.Size {
		return nil, false
	}
	return content[:stat.Size], true
}

func readInto(buf []byte, dir *os.File, rel string) ([]byte, bool) {
	fd, err := openBeneath(dir, rel)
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
