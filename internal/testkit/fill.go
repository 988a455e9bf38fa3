package testkit

import (
	"context"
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
