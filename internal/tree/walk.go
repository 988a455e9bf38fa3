package tree

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/limit"
)

// File is one regular file of a source.
type File struct {
	Path string
	// Size and ModTime (Unix nanoseconds) are set only under [WalkOptions.Stat].
	Size, ModTime int64
}

// WalkOptions narrows a walk. The zero value lists the whole source.
type WalkOptions struct {
	// Under is the only file or folder to list. Named outright, it is listed
	// even if it is ignored.
	Under string
	// Stat asks for each file's size and time, at one system call a file.
	Stat bool
}

// Walk lists the source's regular files, sorted by path. It follows no symlink
// and skips .git, folders that it may not read, and in a working folder
// node_modules and whatever git would ignore.
func (t *Tree) Walk(ctx context.Context, opts WalkOptions) ([]File, error) {
	under, err := t.Clean(opts.Under)
	if err != nil {
		return nil, err
	}
	info, err := t.Stat(under)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return []File{}, nil
	}
	if !info.IsDir() {
		return []File{{Path: under, Size: info.Size(), ModTime: info.ModTime().UnixNano()}}, nil
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	w := &walker{tree: t, stat: opts.Stat, group: group}
	top := &folder{}
	if under != "." {
		top.prefix = under + "/"
	}
	group.Go(func() error { return w.visit(ctx, top, t.rulesAbove(under)) })
	if err := group.Wait(); err != nil {
		return nil, searchdocs.AsError(err, searchdocs.TypeSearch)
	}
	return top.flatten(make([]File, 0, w.files.Load())), nil
}

// folder is one listed folder. Each sorts its own children, so that the whole
// comes out in order however the goroutines were scheduled.
type folder struct {
	prefix   string // "" or "a/b/"
	children []child
}

// child is a file, or a folder whose Path ends in a slash.
type child struct {
	File
	folder *folder
}

func (f *folder) flatten(files []File) []File {
	for _, c := range f.children {
		if c.folder != nil {
			files = c.folder.flatten(files)
		} else {
			files = append(files, c.File)
		}
	}
	return files
}

type walker struct {
	tree  *Tree
	stat  bool
	group *errgroup.Group
	files atomic.Int64
}

func (w *walker) visit(ctx context.Context, f *folder, rules *ruleSet) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if strings.Count(f.prefix, "/") > limit.PathDepth {
		return limit.Exceeded(searchdocs.TypeInput, "the nesting of folders", limit.PathDepth, "levels", "Choose a narrower folder, or ignore the deep one.")
	}
	rules = w.list(f, rules)
	if w.files.Load() > limit.Files {
		return limit.Exceeded(searchdocs.TypeInput, "the source", limit.Files, "files", "Choose a narrower folder.")
	}
	for _, c := range f.children {
		if c.folder == nil {
			continue
		}
		visit := func() error { return w.visit(ctx, c.folder, rules) }
		if !w.group.TryGo(visit) {
			if err := visit(); err != nil {
				return err
			}
		}
	}
	return nil
}

// list fills in f's children and returns the rules that hold inside it.
func (w *walker) list(f *folder, rules *ruleSet) *ruleSet {
	dir, err := openFolder(filepath.Join(w.tree.real, filepath.FromSlash(f.prefix)))
	if err != nil {
		return rules // unreadable, or deleted since its parent was listed
	}
	defer dir.Close()
	entries, _ := dir.ReadDir(-1) // on failure, keep what was read
	if w.tree.working && slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == ignoreFile }) {
		rules = w.tree.withRulesOf(f.prefix, rules)
	}
	files := 0
	f.children = make([]child, 0, len(entries))
	for _, entry := range entries {
		c := child{File: File{Path: f.prefix + entry.Name()}}
		switch {
		case w.tree.skips(c.Path, entry.IsDir(), rules):
			continue
		case entry.IsDir():
			c.Path += "/"
			c.folder = &folder{prefix: c.Path}
		case !entry.Type().IsRegular() || w.stat && statAt(dir, entry, &c.File) != nil:
			continue
		default:
			files++
		}
		f.children = append(f.children, c)
	}
	w.files.Add(int64(files))
	slices.SortFunc(f.children, func(a, b child) int { return strings.Compare(a.Path, b.Path) })
	return rules
}

func (t *Tree) skips(rel string, isDir bool, rules *ruleSet) bool {
	name := rel[strings.LastIndexByte(rel, '/')+1:]
	return name == ".git" || t.working && (name == "node_modules" || rules.ignores(rel, name, isDir))
}

// Ignored reports whether a walk of the whole source would leave rel out.
func (t *Tree) Ignored(rel string, isDir bool) bool {
	for ; rel != "." && rel != "/"; rel, isDir = path.Dir(rel), true {
		if t.skips(rel, isDir, t.rulesAbove(rel)) {
			return true
		}
	}
	return false
}
