// Package java reads Java.
package java

import (
	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/lang/spec"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Language describes it to the registry.
func Language() *spec.Language {
	return &spec.Language{
		Name: "java", Ecosystem: searchdocs.Maven,
		Dialects: []spec.Dialect{{Name: model.Java, Extensions: []string{".java"}, Extract: walk}},
	}
}
