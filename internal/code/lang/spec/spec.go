// Package spec says what a language tells the rest of the program about itself.
// Each folder beside this one fills in a [Language], and package lang lists them.
package spec

import (
	"context"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Language is a language, or a family whose files import each other. With only a
// name and a dialect, its files get an outline, search and names within one file.
type Language struct {
	Name string
	// Ecosystem is where its packages are published.
	Ecosystem searchdocs.Ecosystem
	Dialects  []Dialect
	// Checker, if set, replaces the general resolver for queries about declarations.
	// If it is a [model.Linker] too, it supplies the graph's edges.
	Checker func(*model.Source) model.Checker
}

// Dialect is one kind of file.
type Dialect struct {
	Name       model.Language
	Extensions []string
	// Extract walks a file, and tells the builder what it meets.
	Extract func(context.Context, *extract.Builder)
	// OftenMinified makes shorter lines count as minified.
	OftenMinified bool
}
