package testkit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

// What [Fill] writes.
const (
	FilledFiles = 6
	FilledBytes = FilledFiles * fileBytes

	fileBytes = 100
)

// FilledName returns the path of one of the files that [Fill] writes, counted from 0.
func FilledName(i int) string {
	return filepath.Join("src", strconv.Itoa(i%2), strconv.Itoa(i)+".txt")
}

// Fill builds a small snapshot in dir. It takes no test, so a child process can call it.
func Fill(_ context.Context, dir string) error {
	for i := range FilledFiles {
		path := filepath.Join(dir, FilledName(i))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, make([]byte, fileBytes), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// CheckFilled fails unless dir holds all that [Fill] writes.
func CheckFilled(dir string) error {
	for i := range FilledFiles {
		if content, err := os.ReadFile(filepath.Join(dir, FilledName(i))); len(content) != fileBytes {
			return fmt.Errorf("a partial snapshot was served: %s has %d bytes: %w", FilledName(i), len(content), err)
		}
	}
	return nil
}

// EditUnseen turns a file's ones to sevens and changes its last byte, in place,
// and leaves its size, mode and modification time as they were.
func EditUnseen(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	edited := bytes.ReplaceAll(content, []byte("1"), []byte("7"))
	edited[len(edited)-1]++
	return errors.Join(os.Chmod(path, 0o644), os.WriteFile(path, edited, 0o644), os.Chmod(path, info.Mode()), os.Chtimes(path, info.ModTime(), info.ModTime()))
}
