package tree

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/searchdocs/searchdocs/internal/base/limit"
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

// listFolder reads the kernel's own records (see getdents64(2)), and asks for a
// file's size relative to its open folder, which spares a walk down the path.
func listFolder(top *os.File, prefix string, stat bool) ([]child, bool) {
	const lengthAt, typeAt, nameAt = 16, 18, 19
	fd, err := openBeneath(top, prefix+".")
	if err != nil {
		return nil, false
	}
	defer unix.Close(fd)
	var children []child
	var buf [16 << 10]byte
	for {
		n, err := unix.Getdents(fd, buf[:])
		if err != nil || n == 0 {
			return children, err == nil
		}
		const usualRecord = 32
		children = slices.Grow(children, n/usualRecord)
		for record := buf[:n]; len(record) > 0; record = record[binary.NativeEndian.Uint16(record[lengthAt:]):] {
			name := record[nameAt : nameAt+bytes.IndexByte(record[nameAt:], 0)]
			switch kind := record[typeAt]; {
			case kind == unix.DT_UNKNOWN: // some file systems never say
				return nil, false
			case kind == unix.DT_DIR && string(name) != "." && string(name) != "..":
				children = append(children, folderChild(prefix+string(name)+"/"))
			case kind == unix.DT_LNK:
				children = append(children, child{File: File{Path: prefix + string(name)}, link: true})
			case kind == unix.DT_REG:
				if file := (File{Path: prefix + string(name)}); !stat || statAt(fd, file.Path[len(prefix):], &file) {
					children = append(children, child{File: file})
				}
			}
		}
	}
}

func statAt(fd int, name string, file *File) bool {
	var stat unix.Stat_t
	err := unix.Fstatat(fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW)
	for err == unix.EINTR {
		err = unix.Fstatat(fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW)
	}
	file.Size, file.ModTime = stat.Size, max(stat.Mtim.Nano(), stat.Ctim.Nano())
	return err == nil
}
