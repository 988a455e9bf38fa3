package codetool

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/index"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/tools"
)

const (
	defaultOutline = 200
	// summaryBytes is where the first line of a doc comment is clipped.
	summaryBytes = 160
)

func outlineTools(open Opener) []tools.Tool {
	return []tools.Tool{
		define(open, "get_file_outline", "List what a file declares, with lines and signatures, or a document's headings. "+
			"Cheaper than reading the file.", fileOutline),
	}
}

type outlineArgs struct {
	Path string `json:"path" jsonschema:"Relative to the source's root"`
	common
}

type heading struct {
	Title     string `json:"title"`
	Level     int    `json:"level"`
	StartLine int    `json:"startLine"`
	EndLine   int    `json:"endLine"`
}

type outlineResult struct {
	index.File
	Symbols   []declaration `json:"symbols"`
	Sections  []heading     `json:"sections,omitempty"`
	Imports   []string      `json:"imports,omitempty"`
	Truncated bool          `json:"truncated"`
}

func fileOutline(ctx context.Context, c *call, in outlineArgs) (out outlineResult, err error) {
	path, err := c.scope(cmp.Or(in.Path, "."))
	if err != nil {
		return out, err
	}
	err = c.View(ctx, index.Symbols, func(v *index.View) error {
		file, ok := v.File(path)
		if !ok {
			return limit.InvalidInput("%s is a folder, a link or an ignored file, so it has no outline", path).WithHint("Use list_directory or file_read.")
		}
		out = outlineOf(v, file)
		var cutSymbols, cutSections bool
		out.Symbols, cutSymbols = firstOf(out.Symbols, in.limitOr(defaultOutline))
		out.Sections, cutSections = firstOf(out.Sections, in.limitOr(defaultOutline))
		out.Truncated = cutSymbols || cutSections
		return nil
	})
	return out, err
}

func outlineOf(v *index.View, file index.File) outlineResult {
	out, facts := outlineResult{File: file}, v.Facts(file.Path)
	for _, s := range v.Symbols(file.Path) {
		if !s.Flags.Has(model.Local | model.Option) {
			summary, _, _ := strings.Cut(s.Doc, "\n")
			d := declarationOf(s, text.Clip(summary, summaryBytes))
			d.File = ""
			out.Symbols = append(out.Symbols, d)
		}
	}
	for _, s := range facts.Sections {
		if s.Level > 0 {
			out.Sections = append(out.Sections, heading{s.Title, s.Level, s.StartLine, s.EndLine})
		}
	}
	imports := map[string]bool{}
	for _, imported := range facts.Imports {
		imports[imported.From] = true
	}
	out.Imports = slices.Sorted(maps.Keys(imports))
	return out
}
