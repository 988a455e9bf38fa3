package index

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/searchdocs/searchdocs/internal/base/memo"
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// DeadCode returns the functions, methods, types and variables that nothing in
// use can reach, without their members. Exports, entry points, tests and what a
// framework may call are in use, and so is any symbol whose name stands where the
// graph cannot see: in an unresolved use, or in a file that was not parsed, which
// read is asked for. It needs the level Edges.
func (v *View) DeadCode(read func(path string) ([]byte, error)) []Symbol {
	r := reach{View: v, next: map[resolve.Key][]resolve.Key{}, live: map[resolve.Key]bool{}, inDoubt: map[string]bool{}}
	var code []*resolve.File
	for _, row := range v.Files() {
		if row.Language.IsCode() && row.Skipped == "" {
			code = append(code, v.file(row.Path))
			r.addEdges(v.file(row.Path))
		}
		if hidesUses(row) {
			content, _ := read(row.Path) // what cannot be read cannot run either
			r.doubtWords(content)
		} else if row.Language == model.Rust && row.Skipped == "" {
			content, _ := read(row.Path)
			r.doubtAttributes(content)
		}
	}
	for _, f := range code {
		r.addSymbols(f)
	}
	r.tieTwins(code)
	r.spread()
	var dead []Symbol
	for _, f := range code {
		for i, key := range f.Keys {
			d := resolve.Decl{File: f, Index: i}
			if !r.live[key] && !r.spared(f, i) && r.live[v.resolver().Container(d).Target().Key] && !f.Symbols[i].Flags.Has(model.Overload) {
				dead = append(dead, v.symbolAt(f, i))
			}
		}
	}
	return dead
}

// hidesUses reports whether a file may use symbols without an edge to show for
// it, as assembly, templates and generated code do.
func hidesUses(f File) bool {
	if f.Language == model.Text {
		return f.Skipped == "" && path.Ext(f.Path) != ".txt"
	}
	return f.Language.IsCode() && (f.HasErrors || f.Skipped == lang.Generated)
}

// reach works out what is in use.
type reach struct {
	*View
	next    map[resolve.Key][]resolve.Key // what is in use if the key is
	live    map[resolve.Key]bool
	roots   []resolve.Key
	inDoubt map[string]bool
	parents memo.Map[resolve.Decl, []resolve.Decl]
}

func (r *reach) addEdges(f *resolve.File) {
	for _, e := range r.storedEdges(f.Path) {
		from := resolve.Decl{File: f, Index: e.From}.Target().Key
		if e.Kind == Unresolved {
			r.inDoubt[e.To.Name] = true
		} else if e.To.Path != "" {
			r.next[from] = append(r.next[from], e.To.Key)
		}
	}
	for i := range f.Symbols {
		if s := &f.Symbols[i]; s.Kind == model.Method && s.Flags.Has(model.Abstract) {
			r.inDoubt[s.Name] = true // a call to it may run any method of that name
		}
	}
}

func (r *reach) doubtWords(content []byte) {
	for word := range bytes.FieldsFuncSeq(content, func(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
		if !r.inDoubt[string(word)] {
			r.inDoubt[string(word)] = true
		}
	}
}

// doubtAttributes covers the functions that Rust's macros are given by name, as
// in #[serde(default = "zero")].
func (r *reach) doubtAttributes(content []byte) {
	for line := range bytes.Lines(content) {
		if _, value, ok := bytes.Cut(line, []byte("=")); ok && bytes.HasPrefix(bytes.TrimSpace(line), []byte("#[")) {
			r.doubtWords(value)
		}
	}
}

// addSymbols ties each symbol to its container: a spared one lives as long as
// that does, and no container is dead while a member is in use.
func (r *reach) addSymbols(f *resolve.File) {
	r.roots = append(r.roots, resolve.FileKey(f.Path))
	for i, key := range f.Keys {
		d := resolve.Decl{File: f, Index: i}
		container := r.resolver().Container(d).Target().Key
		if container == key { // an impl block for a foreign type
			container = resolve.FileKey(f.Path)
		}
		if r.spared(f, i) {
			r.next[container] = append(r.next[container], key)
		}
		if s := &f.Symbols[i]; s.Flags.Has(model.Entry) && strings.EqualFold(s.Name, "main") || s.Flags.Has(model.Extension) && r.inDoubt[s.Name] {
			r.roots = append(r.roots, key) // even in a class that nothing names
		}
		r.next[key] = append(r.next[key], container)
	}
	for _, e := range f.Endpoints {
		r.roots = append(r.roots, resolve.Decl{File: f, Index: e.In}.Target().Key)
	}
}

func (r *reach) spared(f *resolve.File, i int) bool {
	const marks = model.Exported | model.Entry | model.Test | model.Override | model.Decorated | model.Abstract | model.Local | model.Option
	s := &f.Symbols[i]
	switch {
	case s.Flags.Has(marks) || r.inDoubt[s.Name] || isTestPath(f.Path) || unusedByConvention(f, i):
		return true
	case s.Kind == model.Method:
		return !s.Flags.Has(model.Private) && f.Language != model.Rust && r.mayOverride(resolve.Decl{File: f, Index: i})
	}
	return s.Kind != model.Function && s.Kind != model.Variable && s.Kind != model.Constant && !s.Kind.IsType()
}

// unusedByConvention knows the names that are meant to have no use in the code.
func unusedByConvention(f *resolve.File, i int) bool {
	name := f.Symbols[i].Name
	if strings.HasSuffix(f.Path, ".d.ts") && len(f.Imports)+len(f.Exports) == 0 {
		return true // a global, which may merge with one declared elsewhere
	}
	switch f.Language {
	case model.Rust:
		return strings.HasPrefix(name, "_") || strings.HasPrefix(f.Qualified[i], "tests.")
	case model.Java: // which serialization finds by reflection
		return slices.Contains([]string{"serialVersionUID", "readObject", "writeObject", "readResolve", "writeReplace", "readObjectNoData"}, name)
	default:
		return name == "_" || strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
	}
}

// mayOverride reports whether a method's type has a parent that declares the
// same name, or one that cannot be asked.
func (r *reach) mayOverride(method resolve.Decl) bool {
	parents := r.parents.Get(r.resolver().Container(method), func(typ resolve.Decl) []resolve.Decl {
		extends, implements := r.resolver().Parents(typ)
		return append(extends, implements...)
	})
	return slices.ContainsFunc(parents, func(parent resolve.Decl) bool {
		return parent.File == nil || len(r.resolver().Resolve(parent, model.This+"."+model.Expr(method.File.Symbols[method.Index].Name))) > 0
	})
}

// tieTwins spares Rust's alternatives under #[cfg], of which a use reaches only
// the first, by keeping namesakes in use together.
func (r *reach) tieTwins(code []*resolve.File) {
	type named struct {
		owner, name string
		kind        model.Kind
	}
	twins := map[named][]resolve.Key{}
	for _, f := range code {
		for i, s := range f.Symbols {
			if f.Language == model.Rust {
				id := named{s.Container, s.Name, s.Kind}
				twins[id] = append(twins[id], f.Keys[i])
			}
		}
	}
	for _, keys := range twins {
		for i, key := range keys { // a ring, so that one in use reaches all
			r.next[key] = append(r.next[key], keys[(i+1)%len(keys)])
		}
	}
}

func (r *reach) spread() {
	for todo := r.roots; len(todo) > 0; {
		key := todo[len(todo)-1]
		if todo = todo[:len(todo)-1]; !r.live[key] {
			r.live[key], todo = true, append(todo, r.next[key]...)
		}
	}
}

// isTestPath goes by the conventions of the languages and their test runners.
func isTestPath(file string) bool {
	words := strings.FieldsFunc(strings.ToLower(file), func(c rune) bool { return strings.ContainsRune("/._-", c) })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"test", "tests", "spec", "testdata", "conftest", "fixtures", "benches"}, word)
	})
}
