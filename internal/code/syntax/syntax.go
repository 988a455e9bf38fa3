// Package syntax turns one file into its facts: what it declares, imports,
// exports and uses, its routes, and a document's sections.
//
// [Parse] is a pure function of a file's language and content. Facts are plain
// data that name no path, so they can be cached by content hash, and they
// resolve nothing across files: a use carries an [Expr] for the index to follow.
//
// To add a language, name its grammar in package cst, write a walker that tells
// a builder what it meets (Java's is the shortest model), give it a row in
// languageRows and a file under testdata, and raise [Version]. The graph, search,
// type queries and diffs then take it up with no change of their own.
package syntax

import (
	"context"

	"github.com/searchdocs/searchdocs/internal/base/limit"
)

// Version changes whenever the same content would give other facts, which
// makes cached facts stale.
const Version = 7

// Parse returns the facts of content, which is decoded text; path only chooses
// the language. It never returns nil: a file that cannot be parsed, wholly or
// in time, gives what it can and has HasErrors set. Facts made under a context
// that has since ended may be incomplete and must not be cached.
func Parse(ctx context.Context, path string, content []byte) (file *File) {
	row := rowOf(path)
	if len(content) > limit.ParsedFileBytes {
		return &File{Language: row.language, HasErrors: true}
	}
	if row.extract == nil {
		return &File{Language: row.language, Lines: countLines(content)}
	}
	b := newBuilder(row.language, content)
	defer func() {
		// A tree of unforeseen shape must cost one file's facts, not the process.
		if recover() != nil {
			file = b.finish()
			file.HasErrors = true
		}
	}()
	row.extract(ctx, b)
	return b.finish()
}
