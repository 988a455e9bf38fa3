package tree

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Reason says why a file or folder was left out.
type Reason string

// The reasons for which a walk or a search leaves something out.
const (
	Binary     Reason = "binary"
	TooLarge   Reason = "too large"
	Unreadable Reason = "unreadable"
	Ignored    Reason = "ignored"
	Link       Reason = "symbolic link"
)

// namedPaths is how many paths an [Omission] names.
const namedPaths = 3

// Omission counts the files and folders that were left out for one reason.
type Omission struct {
	Reason Reason   `json:"reason"`
	Count  int      `json:"count"`
	Paths  []string `json:"paths" jsonschema:"The first few; a folder ends in a slash"`
}

// Omissions are sorted by reason, and do not depend on the order of the calls to Add.
type Omissions []Omission

// Add counts one more path.
func (o *Omissions) Add(path string, reason Reason) {
	i, found := slices.BinarySearchFunc(*o, reason, func(have Omission, r Reason) int { return cmp.Compare(have.Reason, r) })
	if !found {
		*o = slices.Insert(*o, i, Omission{Reason: reason})
	}
	group := &(*o)[i]
	group.Count++
	if at, _ := slices.BinarySearch(group.Paths, path); at < namedPaths {
		group.Paths = slices.Insert(group.Paths, at, path)
		group.Paths = group.Paths[:min(len(group.Paths), namedPaths)]
	}
}

// String lists them for a sentence: "a.png, b.png, c.png and 2 more (binary); dist/ (ignored)".
func (o Omissions) String() string {
	groups := make([]string, len(o))
	for i, group := range o {
		more := ""
		if n := group.Count - len(group.Paths); n > 0 {
			more = fmt.Sprintf(" and %d more", n)
		}
		groups[i] = fmt.Sprintf("%s%s (%s)", strings.Join(group.Paths, ", "), more, group.Reason)
	}
	return strings.Join(groups, "; ")
}
