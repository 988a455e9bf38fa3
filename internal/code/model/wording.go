package model

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
)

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
