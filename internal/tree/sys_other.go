//go:build !unix

package tree

import "os"

const readFlags = os.O_RDONLY

// statAt is free on Windows, where a listing carries sizes and times.
func statAt(_ *os.File, entry os.DirEntry, file *File) error {
	info, err := entry.Info()
	if err == nil {
		file.Size, file.ModTime = info.Size(), info.ModTime().UnixNano()
	}
	return err
}

func openFolder(name string) (*os.File, error) { return os.Open(name) }
