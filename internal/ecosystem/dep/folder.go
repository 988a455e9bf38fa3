package dep

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/limit"
	"github.com/searchdocs/searchdocs/internal/text"
)

// Folder reads a project's files, and collects a warning for each one that is
// there but cannot be used.
type Folder struct {
	Dir      string // absolute
	Warnings []string
	// Incomplete says that a file could not be read.
	Incomplete bool
}

// Warnf adds a warning, once.
func (f *Folder) Warnf(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(f.Warnings, warning) {
		f.Warnings = append(f.Warnings, warning)
	}
}

// Damaged warns that file could not be understood.
func (f *Folder) Damaged(file string, err error) {
	f.Incomplete = true
	const longest = 200
	reason, _, _ := strings.Cut(err.Error(), "\n")
	f.Warnf("%s cannot be read, so the versions in it are unknown: %s", file, text.Clip(reason, longest))
}

// Read returns a file's decoded text, and false if it is absent or unreadable.
func (f *Folder) Read(file string) ([]byte, bool) {
	data, err := ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		f.Damaged(file, err)
	}
	return data, err == nil
}

// Load reads file and parses it, and reports whether both worked.
func Load[T any](f *Folder, file string, parse func([]byte) (T, error)) (T, bool) {
	var none T
	data, ok := f.Read(file)
	if !ok {
		return none, false
	}
	value, err := parse(data)
	// An empty yarn.lock is how berry marks a project; any other was cut short.
	if name := filepath.Base(file); len(data) == 0 && name != "yarn.lock" && Fits(name, "*.lock", "*.lockfile") {
		err = errors.New("it is empty")
	}
	if err != nil {
		f.Damaged(file, err)
		return none, false
	}
	return value, true
}

// Above returns the nearest file of that name in f.Dir or a folder above it.
func (f *Folder) Above(name string) (string, bool) {
	for dir := range Upwards(f.Dir) {
		if file := filepath.Join(dir, name); Exists(file) {
			return file, true
		}
	}
	return "", false
}

// Upwards yields dir and each folder above it; for no dir, nothing.
func Upwards(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; at != "" && yield(at) && at != filepath.Dir(at); {
			at = filepath.Dir(at)
		}
	}
}

// ReadFile returns a regular file's decoded text, within [limit.FileBytes].
func ReadFile(file string) ([]byte, error) {
	info, err := os.Stat(file)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > limit.FileBytes:
		return nil, limit.Exceeded(searchdocs.TypeInput, "the file", limit.FileBytes, "bytes", "Name the version outright.")
	}
	raw, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return Decode(raw)
}

// Decode is [text.Decode] with an error for binary data. In a file with no line
// feed, carriage returns end the lines.
func Decode(raw []byte) ([]byte, error) {
	data, ok := text.Decode(raw)
	if !ok {
		return nil, errors.New("it is not text")
	}
	if !bytes.Contains(data, []byte("\n")) {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	return data, nil
}

// Exists reports whether there is a file or folder at name.
func Exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// Match returns the entries of dir whose names fit one of the patterns, in any
// letter case. Unlike a glob, it takes dir literally.
func Match(dir string, patterns ...string) []string {
	entries, _ := os.ReadDir(dir)
	var found []string
	for _, entry := range entries {
		if Fits(entry.Name(), patterns...) {
			found = append(found, filepath.Join(dir, entry.Name()))
		}
	}
	return found
}

// Fits reports whether name fits one of the patterns, in any letter case.
func Fits(name string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		ok, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name))
		return ok
	})
}

// Join resolves a path that a file in dir spells, with either kind of slash.
func Join(dir, spelled string) string {
	native := filepath.FromSlash(strings.ReplaceAll(spelled, `\`, "/"))
	if filepath.IsAbs(native) {
		return filepath.Clean(native)
	}
	return filepath.Join(dir, native)
}

// Rel returns dir relative to root, with slashes; "." if they are the same.
func Rel(root, dir string) string {
	rel, err := filepath.Rel(root, dir)
	if err != nil {
		return filepath.ToSlash(dir)
	}
	return filepath.ToSlash(rel)
}

// Home returns the folder that variable names, or else one in the user's home.
func Home(variable string, fallback ...string) string {
	if dir := os.Getenv(variable); dir != "" {
		return dir
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(append([]string{home}, fallback...)...)
}

// NonEmpty returns the values that say something, trimmed and without repeats.
func NonEmpty(values ...string) []string {
	var kept []string
	for _, value := range values {
		if value = strings.TrimSpace(value); value != "" && !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}
