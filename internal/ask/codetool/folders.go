package codetool

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/source/files/tree"
	"github.com/searchdocs/searchdocs/tools"
)

const (
	defaultEntries = 200
	defaultDepth   = 3
)

func folderTools(open Opener) []tools.Tool {
	return []tools.Tool{
		define(open, "list_directory", "List a folder's files and folders. "+
			"With pattern, find the files below it, at any depth, whose name or path matches that glob.", listDirectory),
		define(open, "get_directory_tree", "Show a folder's layout as an indented tree, with the number of files in each folder. "+
			"A good first look at an unfamiliar source.", directoryTree),
	}
}

type listArgs struct {
	Path    string `json:"path,omitempty" jsonschema:"The folder; default: the root"`
	Pattern string `json:"pattern,omitempty" jsonschema:"Glob such as *.md or src/**/*.ts"`
	common
}

type entry struct {
	Path  string `json:"path"`
	Type  string `json:"type" jsonschema:"file or directory"`
	Size  int64  `json:"size" jsonschema:"Bytes, of all its files for a directory"`
	Files int    `json:"files,omitempty" jsonschema:"Files in a directory, at any depth"`
}

type listResult struct {
	Path      string  `json:"path"`
	Entries   []entry `json:"entries"`
	Truncated bool    `json:"truncated"`
}

func listDirectory(ctx context.Context, c *call, in listArgs) (listResult, error) {
	glob, err := tree.ParseGlob(in.Pattern)
	if err != nil {
		return listResult{}, err
	}
	under, files, err := filesUnder(ctx, c, in.Path, true)
	if err != nil {
		return listResult{}, err
	}
	var entries []entry
	if len(glob) == 0 {
		entries = entriesOf(files, under, 1)
	}
	for _, f := range files {
		if glob.Match(f.Path, under) {
			entries = append(entries, entry{Path: f.Path, Type: "file", Size: f.Size})
		}
	}
	result := listResult{Path: under}
	result.Entries, result.Truncated = firstOf(entries, in.limitOr(defaultEntries))
	return result, nil
}

type treeArgs struct {
	Path  string `json:"path,omitempty" jsonschema:"The folder; default: the root"`
	Depth int    `json:"depth,omitempty" jsonschema:"Levels to show; default 3"`
	common
}

type treeResult struct {
	Path      string `json:"path"`
	Tree      string `json:"tree"`
	Files     int    `json:"files"`
	Truncated bool   `json:"truncated"`
}

func directoryTree(ctx context.Context, c *call, in treeArgs) (treeResult, error) {
	if in.Depth < 0 {
		return treeResult{}, limit.InvalidInput("depth is %d", in.Depth).WithHint("Give a depth of 1 or more, or none.")
	}
	under, files, err := filesUnder(ctx, c, in.Path, false)
	if err != nil {
		return treeResult{}, err
	}
	level := func(e entry) int { return strings.Count(strings.TrimPrefix(e.Path, under+"/"), "/") }
	// Over the limit, the deepest entries go first, and files before folders.
	entries := entriesOf(files, under, cmp.Or(in.Depth, defaultDepth))
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Or(level(a)-level(b), strings.Compare(a.Type, b.Type)) })
	entries, _ = firstOf(entries, in.limitOr(defaultEntries))
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.Path+"/", b.Path+"/") })

	var drawn strings.Builder
	hidden := len(files)
	for _, e := range entries {
		drawn.WriteString(strings.Repeat("  ", level(e)) + path.Base(e.Path))
		if e.Files > 0 {
			fmt.Fprintf(&drawn, "/ (%d)", e.Files)
		} else {
			hidden--
		}
		drawn.WriteByte('\n')
	}
	return treeResult{Path: under, Tree: drawn.String(), Files: len(files), Truncated: hidden > 0}, nil
}

func filesUnder(ctx context.Context, c *call, folder string, sizes bool) (string, []tree.File, error) {
	under, err := c.Tree().Clean(folder)
	if err != nil {
		return "", nil, err
	}
	files, err := c.Tree().Walk(ctx, tree.WalkOptions{Under: under, Stat: sizes})
	if len(files) == 1 && files[0].Path == under {
		return "", nil, limit.InvalidInput("%s is a file, not a folder", under).WithHint("Use file_read to read it.")
	}
	return under, files, err
}

// entriesOf lists the files and folders down to depth levels below under.
func entriesOf(files []tree.File, under string, depth int) []entry {
	var entries []entry
	folders := map[string]int{} // index in entries
	for _, f := range files {
		end := len(f.Path) - len(strings.TrimPrefix(f.Path, under+"/"))
		for range depth {
			slash := strings.IndexByte(f.Path[end:], '/')
			if slash < 0 {
				entries = append(entries, entry{Path: f.Path, Type: "file", Size: f.Size})
				break
			}
			folder := f.Path[:end+slash]
			if _, seen := folders[folder]; !seen {
				folders[folder], entries = len(entries), append(entries, entry{Path: folder, Type: "directory"})
			}
			entries[folders[folder]].Files++
			entries[folders[folder]].Size += f.Size
			end += slash + 1
		}
	}
	return entries
}
