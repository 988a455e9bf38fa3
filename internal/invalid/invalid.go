// Package invalid makes the commonest error, without adding to the public API.
package invalid

import "github.com/searchdocs/searchdocs"

// Input reports that what the caller gave cannot be used.
func Input(format string, args ...any) *searchdocs.Error {
	return searchdocs.Errorf(searchdocs.TypeInput, searchdocs.CodeInvalidInput, format, args...)
}
