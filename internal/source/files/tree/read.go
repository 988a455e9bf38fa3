package tree

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

// readFlags keep a named pipe from blocking the open.
const readFlags = syscall.O_RDONLY | syscall.O_NONBLOCK

// ErrBinary is the cause of a failure to read a file that holds no text.
var ErrBinary = errors.New("a binary file")

// ReadFile returns a text file as UTF-8 (see [text.Decode]), unpacked if it
// [IsCompressed]. A missing file is FILE_NOT_FOUND with the nearest names; a
// binary one is INVALID_INPUT, and wraps [ErrBinary].
func (t *Tree) ReadFile(name string) ([]byte, error) {
	raw, err := t.ReadRaw(name)
	if err == nil && IsCompressed(name) {
		raw, err = unpack(name, raw)
	}
	if err != nil {
		return nil, err
	}
	content, ok := text.Decode(raw)
	if !ok {
		return nil, limit.InvalidInput("%s is %w", name, ErrBinary).
			WithHint("Only text files can be read.")
	}
	return content, nil
}

// ReadRaw returns a file's bytes as they are on disk.
func (t *Tree) ReadRaw(name string) ([]byte, error) {
	rel, err := t.Clean(name)
	if err != nil {
		return nil, err
	}
	if content, ok := readWhole(t.top, rel); ok {
		return content, nil
	}
	if err := t.checkLinks(rel); err != nil {
		return nil, err
	}
	file, err := t.root.OpenFile(filepath.FromSlash(rel), readFlags, 0)
	if err != nil {
		return nil, t.explain(rel, err)
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, t.explain(rel, err)
	case !info.Mode().IsRegular():
		return nil, limit.InvalidInput("%s is not a file", rel).
			WithHint("For a folder, use list_directory.")
	case info.Size() > limit.FileBytes:
		return nil, tooLarge(rel)
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(file, limit.FileBytes+1)); err != nil {
		return nil, t.explain(rel, err)
	}
	if content.Len() > limit.FileBytes {
		return nil, tooLarge(rel)
	}
	return content.Bytes(), nil
}

// Stat describes a file or folder, failing as [Tree.ReadFile] does.
func (t *Tree) Stat(name string) (fs.FileInfo, error) {
	rel, err := t.Clean(name)
	if err != nil {
		return nil, err
	}
	if err := t.checkLinks(rel); err != nil {
		return nil, err
	}
	info, err := t.root.Stat(filepath.FromSlash(rel))
	if err != nil {
		return nil, t.explain(rel, err)
	}
	return info, nil
}

// checkLinks refuses a symlink into .git, which [os.Root] would follow.
func (t *Tree) checkLinks(rel string) error {
	if rel == "." {
		return nil
	}
	target, _ := filepath.EvalSymlinks(filepath.Join(t.real, filepath.FromSlash(rel))) // opening reports any failure
	if _, err := t.Clean(target); err != nil {
		return outside(rel)
	}
	return nil
}

func tooLarge(rel string) error {
	return limit.Exceeded(searchdocs.TypeInput, "the file "+rel, limit.FileBytes, "bytes", "Read a smaller file.")
}

// explain turns a failure of os.Root into one that a user can act on.
func (t *Tree) explain(rel string, err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return &missing{tree: t, rel: rel}
	}
	// os.Root has no exported error for a symlink that leads out.
	if strings.Contains(cause(err).Error(), "path escapes") {
		return outside(rel)
	}
	return limit.InvalidInput("cannot read %s: %w", rel, cause(err)).
		WithHint("Check the path and its permissions.")
}

// missing is FILE_NOT_FOUND. Its near names cost a walk of the source, so they
// are found only when [errors.As] asks for the [searchdocs.Error]: code that
// probes for optional files pays nothing, and can test for [fs.ErrNotExist].
type missing struct {
	tree *Tree
	rel  string
}

func (m *missing) Error() string { return m.rel + " does not exist in the source" }

func (m *missing) Is(target error) bool { return target == fs.ErrNotExist }

func (m *missing) As(target any) bool {
	out, ok := target.(**searchdocs.Error)
	if !ok {
		return false
	}
	*out = searchdocs.Errorf(searchdocs.TypeSearch, searchdocs.CodeFileNotFound, "%s", m.Error()).
		WithHint("Use list_directory or grep_search to find the path.")
	if near := m.tree.nearest(m.rel); len(near) > 0 {
		*out = (*out).WithHint("Did you mean %s?", strings.Join(near, ", ")).WithDetails(searchdocs.Details{Available: near})
	}
	return true
}

// nearest finds paths that rel may have meant: a misspelling, or the same name
// in another folder or with another extension.
func (t *Tree) nearest(rel string) []string {
	const most = 5
	files, _ := t.Walk(context.Background(), WalkOptions{}) // a failure only costs the hint
	byStem := map[string][]string{}
	var stems []string
	add := func(name string) {
		if byStem[stem(name)] == nil {
			stems = append(stems, stem(name))
		}
		byStem[stem(name)] = append(byStem[stem(name)], name)
	}
	folders := map[string]bool{".": true}
	for _, file := range files {
		add(file.Path)
		for dir := path.Dir(file.Path); !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
			add(dir)
		}
	}
	var near []string
	distance := map[string]int{}
	for _, found := range text.Nearest(stem(rel), stems, most) {
		for _, name := range byStem[found] {
			near, distance[name] = append(near, name), text.Distance(rel, name)
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return distance[a] - distance[b] })
	return near[:min(most, len(near))]
}

func stem(name string) string {
	base := path.Base(name)
	if dot := strings.IndexByte(base[1:], '.'); dot >= 0 {
		return base[:dot+1]
	}
	return base
}
