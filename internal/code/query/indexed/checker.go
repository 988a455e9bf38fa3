// Package indexed answers type-aware queries from the code graph. It serves the
// languages that have no checker of their own: Python, Rust, Java and C#.
package indexed

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/index"
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Opener returns a source's index, up to date.
type Opener func(context.Context) (*index.Index, error)

// Checker is the [check.Checker] that reads the index.
type Checker struct {
	source *model.Source
	open   Opener
}

// New returns a checker for the files of source, which the index also holds.
func New(source *model.Source, open Opener) *Checker { return &Checker{source, open} }

// graph is a view of the index, with the source whose lines results quote.
type graph struct {
	*index.View
	source *model.Source
}

func read[T any](ctx context.Context, c *Checker, ix *index.Index, level index.Level, work func(graph) T) (result T, err error) {
	err = ix.Read(ctx, level, func(v *index.View) error {
		result = work(graph{v, c.source})
		return nil
	})
	return result, err
}

// Serves reports whether file is code in a language that has no checker of its own.
func Serves(file string) bool {
	language := lang.NameOf(file)
	return language.IsCode() && language != model.Go && !language.IsScript()
}

// Lookup implements [check.Checker]. Overloads are one match.
func (c *Checker) Lookup(ctx context.Context, target, in string) ([]model.Match, error) {
	ix, err := c.open(ctx)
	if err != nil {
		return nil, err
	}
	return read(ctx, c, ix, index.Symbols, func(g graph) []model.Match {
		var matches []model.Match
		for _, group := range g.overloadGroups(g.find(target, in)) {
			matches = append(matches, model.Match{
				Result: g.describe(group[0]), Public: group[0].Flags.Has(model.Exported) && !model.IsAuxiliary(group[0].File),
				Answer: func(ctx context.Context, query model.Query) (model.Answer, error) {
					level := index.Edges
					if query == model.GetSignature || query == model.ResolveType {
						level = index.Symbols
					}
					return read(ctx, c, ix, level, func(g graph) model.Answer { return g.answer(query, group) })
				},
			})
		}
		return matches
	})
}

func (g graph) find(target, in string) []index.Symbol {
	found := slices.DeleteFunc(slices.Clone(g.Lookup(target)), func(s index.Symbol) bool {
		return !Serves(s.File) || s.Kind == model.Impl || in != "" && s.File != in
	})
	found = model.Prefer(found, func(s index.Symbol) bool { return s.Kind != model.Constructor && !s.Flags.Has(model.Local) })
	found = model.Prefer(found, func(s index.Symbol) bool { return path.Ext(s.File) != ".pyi" })
	if len(found) > 0 {
		return found
	}
	if dot := strings.LastIndexByte(target, '.'); dot > 0 {
		for _, owner := range g.find(target[:dot], in) {
			members, _ := g.members(owner)
			found = append(found, slices.DeleteFunc(members, func(m index.Symbol) bool { return m.Name != target[dot+1:] })...)
		}
		return found
	}
	for _, export := range g.Exports(g.entryOf(in)) {
		if export.Name == target {
			for _, s := range export.Symbols {
				if s.Foreign != "" {
					s.File = g.entryOf(in)
					s.Line = g.importOf(s.File, target).Line
				}
				found = append(found, s)
			}
		}
	}
	return found
}

// overloadGroups puts together the declarations of one name in one container.
func (g graph) overloadGroups(symbols []index.Symbol) [][]index.Symbol {
	var groups [][]index.Symbol
	at := map[[2]string]int{}
	for _, s := range symbols {
		key := [2]string{s.ID}
		if s.Foreign == "" && s.Kind.IsCallable() {
			key = [2]string{g.Container(s).ID, s.Name}
		}
		if i, known := at[key]; known {
			groups[i] = append(groups[i], s)
		} else {
			at[key], groups = len(groups), append(groups, []index.Symbol{s})
		}
	}
	return groups
}

// entryOf returns the file that stands for a file or a folder, or "".
func (g graph) entryOf(name string) string {
	if g.source.Has(name) {
		return name
	}
	best := ""
	for _, file := range g.source.Under(name) {
		isEntry := slices.Contains([]string{"__init__.py", "__init__.pyi", "lib.rs"}, path.Base(file)) || file == path.Join(name, "mod.rs")
		if isEntry && !model.IsAuxiliary(file) && (best == "" || strings.Count(file, "/") < strings.Count(best, "/")) {
			best = file
		}
	}
	return best
}

// Exports implements [check.Checker]. A folder stands for its entry point or, in
// a language with none, for all of its files.
func (c *Checker) Exports(ctx context.Context, name string) (model.Answer, error) {
	ix, err := c.open(ctx)
	if err != nil {
		return model.Answer{}, err
	}
	return read(ctx, c, ix, index.Symbols, func(g graph) model.Answer {
		files := []string{g.entryOf(name)}
		if files[0] == "" {
			files = slices.DeleteFunc(slices.Clone(c.source.Under(name)), func(file string) bool { return !Serves(file) || model.IsAuxiliary(file) })
		}
		var answer model.Answer
		var elsewhere []string
		for _, file := range files {
			for _, export := range g.Exports(file) {
				if len(export.Symbols) == 0 {
					continue
				}
				r := g.describe(export.Symbols[0])
				if r.Name, r.Container = export.Name, ""; r.Package != "" {
					r.Location = g.importOf(file, export.Name)
				}
				if export.Name == model.All {
					elsewhere = append(elsewhere, r.Package)
				} else {
					answer.Results = append(answer.Results, r)
				}
			}
		}
		answer.Warnings = model.Warn(model.WarnPassedOn, elsewhere)
		return answer
	})
}

// importOf returns where a file imports name, or else its first line.
func (g graph) importOf(file, name string) model.Span {
	for _, imported := range g.Facts(file).Imports {
		if imported.Local == name {
			return model.Span{File: file, Line: imported.Line}
		}
	}
	return model.Span{File: file, Line: 1}
}

// Describe turns a declaration's facts into a result.
func Describe(file string, s model.Declaration) model.Result {
	r := model.Result{
		Name: s.Name, Kind: string(s.Kind), Container: s.Container, Signature: s.Signature, Doc: s.Doc,
		Location: model.Span{File: file, Line: s.Line, Column: s.Column, EndLine: s.EndLine},
		Extends:  s.Extends, Implements: s.Implements, Deprecated: s.Flags.Has(model.Deprecated),
	}
	for _, p := range s.Params {
		r.Parameters = append(r.Parameters, model.Parameter{Name: p.Name, Type: p.Type, Optional: p.Optional && !p.Rest, Rest: p.Rest})
	}
	if s.Kind.IsCallable() {
		r.ReturnType = s.Type
	}
	return r
}

func (g graph) describe(s index.Symbol) model.Result {
	r := Describe(s.File, s.Declaration)
	r.Location.Line = max(1, r.Location.Line)
	switch {
	case s.Foreign != "":
		r.Kind, r.Signature = model.KindReexport, s.Name+" from "+s.Foreign
		r.Package, _, _ = strings.Cut(strings.ReplaceAll(s.Foreign, "::", "."), ".")
	case s.Kind == index.WholeFile:
		r.Kind = string(model.Module)
	default:
		if container := g.Container(s); container.Kind.IsType() || container.Kind == model.Impl {
			r.Container = container.Name
		}
	}
	return r
}
