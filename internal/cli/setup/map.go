package setup

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/codebase"
	"github.com/searchdocs/searchdocs/internal/code/index"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// These keep a map to some hundreds of tokens, and well under the 10,000
// characters that Claude Code takes from a hook.
const (
	mapFolders   = 12
	mapFiles     = 15
	mapSymbols   = 6
	mapLineBytes = 300
)

// projectMap names a project's main folders, and its most used files and symbols.
func projectMap(ctx context.Context, project *codebase.Codebase) (string, error) {
	var lines []string
	err := project.View(ctx, index.Ranks, func(v *index.View) error {
		code := slices.DeleteFunc(slices.Clone(v.Files()), func(f index.File) bool { return v.FileRank(f.ID) == 0 })
		if lines = nil; len(code) == 0 {
			return nil
		}
		lines = []string{
			fmt.Sprintf("Project map from search-docs: %d files of code.", len(code)),
			"Languages: " + commonest(code, func(f index.File) string { return string(f.Language) }),
			"Folders: " + commonest(code, topFolder),
			"Most used files, with their main symbols:",
		}
		slices.SortStableFunc(code, func(a, b index.File) int { return cmp.Compare(v.FileRank(b.ID), v.FileRank(a.ID)) })
		code = slices.DeleteFunc(code, func(f index.File) bool { return f.Symbols == 0 })
		for _, f := range code[:min(mapFiles, len(code))] {
			lines = append(lines, "- "+f.Path+": "+mainSymbols(v, f))
		}
		return nil
	})
	for i, line := range lines {
		lines[i] = text.Clip(text.OneLine(line), mapLineBytes)
	}
	return strings.Join(lines, "\n"), err
}

// topFolder returns the first two levels of a file's folder.
func topFolder(f index.File) string {
	levels := strings.Split(path.Dir(f.Path), "/")
	return path.Join(levels[:min(2, len(levels))]...) + "/"
}

func commonest(files []index.File, group func(index.File) string) string {
	counts := map[string]int{}
	for _, f := range files {
		counts[group(f)]++
	}
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	names = names[:min(mapFolders, len(names))]
	for i, name := range names {
		names[i] = fmt.Sprintf("%s (%d)", name, counts[name])
	}
	return strings.Join(names, ", ")
}

func mainSymbols(v *index.View, f index.File) string {
	ranks := v.SymbolRanks(f.ID)
	symbols := slices.DeleteFunc(slices.Clone(v.Symbols(f.Path)), func(s model.Symbol) bool {
		return s.Index >= len(ranks) || s.Kind == model.Field
	})
	slices.SortStableFunc(symbols, func(a, b model.Symbol) int { return cmp.Compare(ranks[b.Index], ranks[a.Index]) })
	var names []string
	for _, s := range symbols {
		if len(names) < mapSymbols && !slices.Contains(names, s.Qualified) {
			names = append(names, s.Qualified)
		}
	}
	return strings.Join(names, ", ")
}
