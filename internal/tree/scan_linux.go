package tree

import (
	"io"
	"os"

	"golang.org/x/sys/unix"

	"github.com/searchdocs/searchdocs/internal/limit"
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

// openStream opens a file that a walk listed, without the cost of an [os.File].
func openStream(dir *os.File, rel string) (io.ReadCloser, bool) {
	fd, err := openBeneath(dir, rel)
	return descriptor(fd), err == nil
}

type descriptor int

func (d descriptor) Close() error { return unix.Close(int(d)) }

func (d descriptor) Read(p []byte) (int, error) {
	n, err := unix.Read(int(d), p)
	if n == 0 && err == nil {
		err = io.EOF
	}
	return max(n, 0), err
}
