//go:build unix

package tree

import (
	"os"

	"golang.org/x/sys/unix"
)

// readFlags keep a named pipe from blocking the open.
const readFlags = os.O_RDONLY | unix.O_NONBLOCK

// statAt asks relative to the open folder, which spares the kernel a walk down
// the whole path for every file.
func statAt(dir *os.File, entry os.DirEntry, file *File) error {
	var stat unix.Stat_t
	err := unix.Fstatat(int(dir.Fd()), entry.Name(), &stat, unix.AT_SYMLINK_NOFOLLOW)
	file.Size, file.ModTime = stat.Size, stat.Mtim.Nano()
	return err
}

// openFolder skips the five system calls with which [os.Open] tries to poll a file.
func openFolder(name string) (*os.File, error) {
	fd, err := unix.Open(name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return os.OpenFile(name, unix.O_RDONLY|unix.O_DIRECTORY, 0) // which knows when to retry
	}
	return os.NewFile(uintptr(fd), name), nil
}
