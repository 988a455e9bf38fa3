// Package document reads the sections of Markdown and reStructuredText.
package document

import (
	"github.com/searchdocs/searchdocs/internal/code/lang/spec"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Language describes it to the registry.
func Language() *spec.Language {
	return &spec.Language{
		Name: "document",
		Dialects: []spec.Dialect{
			{Name: model.Markdown, Extensions: []string{".md", ".mdx", ".markdown"}, Extract: walkMarkdown},
			{Name: model.RST, Extensions: []string{".rst", ".rest"}, Extract: walkRST},
		},
	}
}
