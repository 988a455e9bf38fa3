package resolve

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Key names a file or a symbol by where and what it is, and not by its line, so
// that an edit elsewhere in the file leaves it alone. Overloads have different
// keys; the parts of a partial class or a merged declaration share one.
type Key uint64

// File is the declarations of one file, with the names and keys of its symbols.
type File struct {
	*model.File
	Source *model.Source
	Path   string
	// Qualified and Keys run parallel to Symbols.
	Qualified []string
	Keys      []Key

	rules     *Rules
	indexOnce sync.Once
	tables    fileTables
	keysOnce  sync.Once
	byKey     map[Key]int
}

// maxQualifiedBytes keeps deep nesting from costing the square of its depth.
const maxQualifiedBytes = 512

// NewFile names the symbols of facts, as found at path.
func NewFile(path string, facts *model.File, rules *Rules) *File {
	f := &File{File: facts, Path: path, rules: rules, Qualified: make([]string, len(facts.Symbols)), Keys: make([]Key, len(facts.Symbols))}
	repeats := make(map[Key]int, len(facts.Symbols))
	for i := range facts.Symbols {
		f.Qualified[i] = f.qualify(i)
		key := f.naturalKey(i)
		if n := repeats[key]; n > 0 && !f.merges(i) {
			f.Keys[i] = Key(hash(key).number(n))
		} else {
			f.Keys[i] = key
		}
		repeats[key]++
	}
	return f
}

// ID returns the key as users see it.
func (k Key) ID() string { return fmt.Sprintf("%016x", uint64(k)) }

// FileKey returns the key of the file itself.
func FileKey(path string) Key { return Key(hashOf(path)) }

func (f *File) qualify(i int) string {
	s := &f.Symbols[i]
	switch {
	case attached(s):
		return s.Container + "." + s.Name
	case s.Parent == model.None:
		return s.Name
	case len(f.Qualified[s.Parent]) > maxQualifiedBytes:
		return f.Symbols[s.Parent].Name + "." + s.Name
	}
	return f.Qualified[s.Parent] + "." + s.Name
}

// attached reports whether s is a member of a type that does not enclose it.
func attached(s *model.Declaration) bool {
	return s.Container != "" && s.Kind != model.Impl && !s.Flags.Has(model.Extension)
}

// Owner returns the name of what symbol i is a member of, if anything.
func (f *File) Owner(i int) string {
	owner := strings.TrimSuffix(strings.TrimSuffix(f.Qualified[i], f.Symbols[i].Name), ".")
	return model.LastName(owner)
}

func (f *File) naturalKey(i int) Key {
	s := &f.Symbols[i]
	home := f.Path
	if s.Flags.Has(model.Partial) {
		home = f.Package
	}
	h := hashOf(home, f.Qualified[i], string(s.Kind))
	if s.Kind == model.Impl {
		h = h.text(s.Implements...)
	} else if s.Parent != model.None && f.Symbols[s.Parent].Kind == model.Impl {
		h = h.text(f.Symbols[s.Parent].Implements...) // two traits may name a method alike
	}
	if s.Kind.IsCallable() {
		for _, p := range s.Params {
			h = h.text(p.Type)
		}
	}
	return Key(h)
}

// merges reports whether declaring symbol i again adds to it.
func (f *File) merges(i int) bool {
	s := &f.Symbols[i]
	return s.Flags.Has(model.Partial) || s.Kind == model.Module ||
		slices.Contains(f.rules.Merged, s.Kind)
}
