package gitwire

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
)

const (
	// maxName is the longest file name that file systems take.
	maxName = 255
	// pathBytes bounds all the paths of a tree together.
	pathBytes = limit.Files * 256
	// maxTagDepth bounds a chain of tags that point at tags.
	maxTagDepth = 8
)

var errDamagedTree = errors.New("the server sent a damaged commit or tree")

// Tree lists the regular files of one commit. It is valid while its remote is open.
type Tree struct {
	// Commit is the commit's hash, even if a tag's was asked for.
	Commit string
	// Files are the paths, in git's order. Links and submodules are not among them.
	Files []string

	remote  *Remote
	blobs   map[string]hash
	unsafe  []string
	entries int
	size    int
}

// Tree fetches a commit's list of files. Where the server allows it, none of
// their content comes along.
func (r *Remote) Tree(ctx context.Context, commit string) (*Tree, error) {
	if !plumbing.IsHash(commit) {
		return nil, r.noSuchCommit(commit)
	}
	name := plumbing.NewHash(commit)
	if _, root, err := r.peel(name); err != nil || !r.objects.has(root) {
		if err := r.fetchTrees(ctx, name); err != nil {
			return nil, err
		}
	}
	name, root, err := r.peel(name)
	if err != nil {
		return nil, r.noSuchCommit(commit)
	}
	tree := &Tree{Commit: name.String(), remote: r, blobs: map[string]hash{}}
	if err := tree.walk(root, "", 0); err != nil {
		return nil, r.explain(ctx, err)
	}
	return tree, nil
}

func (r *Remote) fetchTrees(ctx context.Context, commit hash) error {
	if err := r.connect(ctx); err != nil {
		return err
	}
	request := fetchRequest{wants: []hash{commit}, shallow: true}
	if r.server.can("filter") {
		request.filter = "blob:none"
		if err := r.fetch(ctx, request); !errors.Is(err, errRefused) {
			return err
		}
		request.filter = ""
	}
	err := r.fetch(ctx, request)
	if errors.Is(err, errNoSuchObject) {
		return r.noSuchCommit(commit.String())
	}
	return err
}

func (r *Remote) noSuchCommit(commit string) error {
	return searchdocs.Errorf(searchdocs.TypeGit, searchdocs.CodeBranchNotFound, "%s has no commit %s", r.address, commit).
		WithHint("Name a tag, a branch or a commit that was pushed.")
}

// peel follows tags to a commit, and returns it with its root tree.
func (r *Remote) peel(name hash) (commit, root hash, err error) {
	for range maxTagDepth {
		kind, data, err := r.objects.get(name)
		if err != nil {
			return name, root, err
		}
		firstLine, _, _ := bytes.Cut(data, []byte("\n"))
		_, target, _ := strings.Cut(string(firstLine), " ") // "tree HASH" or "object HASH"
		if kind == plumbing.CommitObject {
			return name, plumbing.NewHash(target), nil
		} else if kind != plumbing.TagObject {
			break
		}
		name = plumbing.NewHash(target)
	}
	return name, root, errDamagedTree
}

// walk adds a tree's files. Trees may share subtrees, so a few small objects can
// spell billions of paths: it counts what it visits, not what was sent.
func (t *Tree) walk(name hash, dir string, depth int) error {
	if depth > limit.PathDepth {
		return limit.Exceeded(searchdocs.TypeGit, "the nesting of folders", limit.PathDepth, "levels", "Use the published package with --source registry.")
	}
	kind, data, err := t.remote.objects.get(name)
	if err != nil {
		return err
	} else if kind != plumbing.TreeObject {
		return errDamagedTree
	}
	for len(data) > 0 {
		var next entry
		if next, data, err = cutEntry(data); err != nil {
			return err
		}
		if err := t.add(next, dir, depth); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tree) add(e entry, dir string, depth int) error {
	path := dir + e.name
	t.entries++
	if t.size += len(path); t.entries > limit.Files || t.size > pathBytes {
		return limit.Exceeded(searchdocs.TypeGit, "the commit", limit.Files, "files", "Use the published package with --source registry.")
	}
	_, repeated := t.blobs[path]
	switch {
	case !safeName(e.name) || repeated:
		t.unsafe = append(t.unsafe, path)
	case e.mode == filemode.Dir:
		return t.walk(e.hash, path+"/", depth+1)
	case e.mode.IsRegular() || e.mode == filemode.Executable:
		t.Files = append(t.Files, path)
		t.blobs[path] = e.hash
	}
	return nil
}

type entry struct {
	mode filemode.FileMode
	name string
	hash hash
}

// cutEntry reads "MODE NAME\x00HASH" from the start of a tree object.
func cutEntry(data []byte) (e entry, rest []byte, err error) {
	head, rest, _ := bytes.Cut(data, []byte{0})
	mode, name, ok := strings.Cut(string(head), " ")
	if !ok || len(rest) < len(e.hash) {
		return e, nil, errDamagedTree
	}
	if e.mode, err = filemode.New(mode); err != nil {
		return e, nil, fmt.Errorf("%w: %w", errDamagedTree, err)
	}
	e.name = name
	return e, rest[copy(e.hash[:], rest):], nil
}

// safeName refuses a name that would leave its folder or make a repository of
// it, in any spelling that some file system takes for ".git".
func safeName(name string) bool {
	if len(name) > maxName || strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, unicode.IsControl) {
		return false
	}
	seen, _, _ := strings.Cut(name, ":") // an NTFS stream
	seen = strings.TrimRight(strings.Map(func(c rune) rune {
		if unicode.Is(unicode.Cf, c) { // HFS+ ignores these
			return -1
		}
		return unicode.ToLower(c)
	}, seen), ". ")
	return strings.Trim(name, ". ") != "" && seen != ".git" && seen != "git~1" && filepath.IsLocal(name)
}
