package search

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/files/classify"
)

// Role is what a file is for, which decides the questions it may answer.
type Role = classify.Role

// The roles of a file.
const (
	Code      = classify.Code
	Docs      = classify.Docs
	Changelog = classify.Changelog
	Example   = classify.Example
	Test      = classify.Test
	Aside     = classify.Aside
	Data      = classify.Data
)

// among reports whether word is one of the words of list, which spaces separate.
func among(word, list string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == word {
			return true
		}
	}
	return false
}
