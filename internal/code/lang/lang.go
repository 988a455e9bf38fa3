// Package lang is the registry of languages. Each has a folder below this one and
// a row in [All]; no other code asks which language it has.
//
// [Parse] turns one file into its facts. It is a pure function of the file's kind
// and content, and resolves nothing across files.
package lang

import (
	"context"

	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Version changes whenever the same content would give other facts, which
// makes cached facts stale.
const Version = 7

// Parse returns the facts of content, which is decoded text; path only chooses
// the language. It never returns nil: a file that cannot be parsed, wholly or
// in time, gives what it can and has HasErrors set. Facts made under a context
// that has since ended may be incomplete and must not be cached.
func Parse(ctx context.Context, path string, content []byte) (file *model.File) {
	kind := Of(path)
	if len(content) > limit.ParsedFileBytes {
		return &model.File{Language: kind.Name, HasErrors: true}
	}
	if kind.Extract == nil {
		return &model.File{Language: kind.Name, Lines: extract.CountLines(content)}
	}
	b := extract.NewBuilder(kind.Name, content)
	defer func() {
		// A tree of unforeseen shape must cost one file's facts, not the process.
		if recover() != nil {
			file = b.Finish()
			file.HasErrors = true
		}
	}()
	kind.Extract(ctx, b)
	return b.Finish()
}
