package check

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
)

// Source is a set of files that does not change.
type Source struct {
	// Paths is sorted.
	Paths []string
	// Read returns a file's decoded text, or nil for one that is absent, binary or
	// too large to parse. It is safe for concurrent use.
	Read func(path string) []byte
}

// Has reports whether the source holds that file.
func (s Source) Has(file string) bool {
	_, found := slices.BinarySearch(s.Paths, file)
	return found
}

// Under returns the files at any depth in dir.
func (s Source) Under(dir string) []string {
	if dir == "." || dir == "" {
		return s.Paths
	}
	start, _ := slices.BinarySearch(s.Paths, dir+"/")
	end, _ := slices.BinarySearch(s.Paths, dir+"0") // '0' follows '/'
	return s.Paths[start:end]
}

// Mentioning returns those of files that hold word. Reading is far cheaper than
// parsing, so checkers use it to choose what to load.
func (s Source) Mentioning(ctx context.Context, files []string, word string) ([]string, error) {
	var found []string
	for _, file := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if HasWord(s.Read(file), word) {
			found = append(found, file)
		}
	}
	return found, nil
}

// HasWord reports whether content holds word, and not as part of a longer one.
func HasWord(content []byte, word string) bool {
	for at := 0; word != ""; at++ {
		i := bytes.Index(content[at:], []byte(word))
		if i < 0 {
			break
		}
		at += i
		end := at + len(word)
		if (at == 0 || !IsWordByte(content[at-1])) && (end == len(content) || !IsWordByte(content[end])) {
			return true
		}
	}
	return false
}

// IsWordByte reports whether b is an ASCII letter, digit or underscore.
func IsWordByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

// IsAuxiliary reports whether file is a test, an example or a copy of a dependency.
func IsAuxiliary(file string) bool {
	for dir := range strings.SplitSeq(strings.ToLower(path.Dir(file)), "/") {
		switch dir {
		case "test", "tests", "__tests__", "__mocks__", "testdata", "fixtures", "example", "examples", "_examples",
			"samples", "benchmarks", "benches", "vendor", "node_modules":
			return true
		}
		if strings.HasSuffix(dir, ".tests") || strings.HasSuffix(dir, ".test") {
			return true
		}
	}
	name := path.Base(file)
	return strings.Contains(name, "_test.") || strings.Contains(name, ".test.") || strings.Contains(name, ".spec.") ||
		strings.HasPrefix(name, "test_") || name == "conftest.py"
}

// OneLine puts code on one line of bounded length.
func OneLine(code string) string {
	const longest = 2000
	return text.Clip(text.Collapse(code), longest)
}

// Summary returns the first paragraph of a doc comment, shortened.
func Summary(doc string) string {
	const longest = 200
	first, _, _ := strings.Cut(doc, "\n\n")
	return text.Clip(OneLine(first), longest)
}

// LineAt returns the line of content around offset, trimmed and shortened.
func LineAt(content []byte, offset int) string {
	const reach = 160
	from := max(0, offset-reach)
	from += bytes.LastIndexByte(content[from:offset], '\n') + 1
	line, _, _ := bytes.Cut(content[from:min(len(content), offset+reach)], []byte("\n"))
	return strings.ToValidUTF8(strings.TrimSpace(string(line)), "")
}

// Warn returns a warning that lists the first few items, or none without items.
func Warn(message string, items []string) []string {
	const shown = 8
	items = slices.Compact(slices.Sorted(slices.Values(items)))
	if len(items) == 0 {
		return nil
	}
	if len(items) > shown {
		items = append(items[:shown], fmt.Sprintf("and %d more", len(items)-shown))
	}
	return []string{message + ": " + strings.Join(items, ", ") + "."}
}

// Deprecation returns the note that follows a deprecation mark in a doc comment.
func Deprecation(doc string) (note string, deprecated bool) {
	for _, mark := range []string{"@deprecated", "\nDeprecated:", ".. deprecated::"} {
		if _, after, found := strings.Cut("\n"+doc, mark); found {
			note, _, _ = strings.Cut(after, "\n@")
			return Summary(strings.TrimSpace(note)), true
		}
	}
	return "", false
}
