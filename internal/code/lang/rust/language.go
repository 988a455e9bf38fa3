// Package rust reads Rust.
package rust

import (
	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/lang/spec"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Language describes it to the registry.
func Language() *spec.Language {
	return &spec.Language{
		Name: "rust", Ecosystem: searchdocs.Crates,
		Dialects: []spec.Dialect{{Name: model.Rust, Extensions: []string{".rs"}, Extract: walk}},
	}
}
