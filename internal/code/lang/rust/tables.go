package rust

import (
	"bytes"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// The scopes that all of a source's files share.
const (
	macrosByName = "macros"
	implsByType  = "impls"
	implsByTrait = "traits"
)

func tableEntries(f *resolve.File, add func(resolve.TableKey, int)) {
	for i := range f.Symbols {
		switch s := &f.Symbols[i]; s.Kind {
		case model.Impl:
			add(resolve.TableKey{Scope: implsByType, Name: s.Name}, i)
			for _, trait := range s.Implements {
				add(resolve.TableKey{Scope: implsByTrait, Name: model.LastName(trait)}, i)
			}
		case model.Macro:
			add(resolve.TableKey{Scope: macrosByName, Name: s.Name}, i)
		}
	}
}

var identifier = text.Pattern(`[\pL_][\pL\d_]*`)

// tableHints reads the lines that start an impl block or a macro.
func tableHints(content []byte, add func(resolve.TableKey)) {
	offset := 0
	for line := range bytes.Lines(content) {
		rest := content[offset:]
		offset += len(line)
		if bytes.HasPrefix(bytes.TrimSpace(line), []byte("//")) {
			continue
		}
		if bytes.Contains(line, []byte("macro_rules!")) || bytes.Contains(line, []byte("proc_macro_derive")) {
			for _, name := range identifier().FindAll(line, -1) {
				add(resolve.TableKey{Scope: macrosByName, Name: string(name)})
			}
		}
		if model.HasWord(line, "impl") {
			hintImpl(rest[bytes.Index(rest, []byte("impl")):], add)
		}
	}
}

// hintImpl takes every name of a header that is outside angle brackets, and before a where clause.
func hintImpl(code []byte, add func(resolve.TableKey)) {
	const longestHeader = 1000
	var outside []byte
	for i, depth := 0, 0; i < min(len(code), longestHeader) && code[i] != '{'; i++ {
		switch {
		case code[i] == '<':
			depth, outside = depth+1, append(outside, ' ')
		case code[i] == '>' && code[i-1] != '-':
			depth--
		case depth == 0:
			outside = append(outside, code[i])
		}
	}
	names := identifier().FindAllString(string(outside), -1)
	if end := slices.Index(names, "where"); end >= 0 {
		names = names[:end]
	}
	for i, name := range names {
		if i < slices.Index(names, "for") {
			add(resolve.TableKey{Scope: implsByTrait, Name: name})
		} else {
			add(resolve.TableKey{Scope: implsByType, Name: name})
		}
	}
}

// findMacro prefers the nearest, since a macro's scope is the text after it and not a module.
func findMacro(q *resolve.Query, at resolve.Decl, name string) resolve.Value {
	all := q.InTable(macrosByName, "", name)
	for _, near := range []func(resolve.Decl) bool{
		func(d resolve.Decl) bool { return d.File == at.File },
		func(d resolve.Decl) bool { return sameCrate(q, d, at) },
	} {
		if found := slices.DeleteFunc(slices.Clone(all), func(d resolve.Decl) bool { return !near(d) }); len(found) > 0 {
			return resolve.ValueOf(found...)
		}
	}
	return resolve.ValueOf(resolve.Keep(all, func(s *model.Declaration) bool { return s.Flags.Has(model.Exported) })...)
}

// macroInScope also looks in the crates whose macros #[macro_use] brings in.
func macroInScope(q *resolve.Query, at resolve.Decl, name string) resolve.Value {
	if v := findMacro(q, at, name); v.Known() {
		return v
	}
	for _, root := range crateRoot(q, at).Decls {
		for _, imp := range root.File.Imports {
			if !imp.Global {
				continue
			}
			found := q.Member(q.Module(root, imp.From), name, resolve.WantCallable)
			if len(found.Decls) > 0 && found.Decls[0].Is(model.Macro) {
				return found
			}
		}
	}
	return resolve.Value{}
}

// exportedMacro finds one that #[macro_export] puts at the root of its crate.
func exportedMacro(q *resolve.Query, module resolve.Decl, name string, w resolve.Want) resolve.Value {
	if w == resolve.WantType || w == resolve.WantQualifier || module.Index != model.None || !isRoot(q, module.File.Path) {
		return resolve.Value{}
	}
	return resolve.ValueOf(resolve.Keep(findMacro(q, module, name).Decls, func(s *model.Declaration) bool { return s.Flags.Has(model.Exported) })...)
}

// expandedExports returns the re-exports in the macros without parameters that a module invokes.
func expandedExports(q *resolve.Query, module resolve.Decl) (exports []model.Export) {
	for _, expansion := range module.File.Expansions {
		name, isBare := strings.CutSuffix(expansion.Macro, "!()")
		if !isBare || expansion.In != module.Index {
			continue
		}
		for _, macro := range findMacro(q.At(module), module, name).Decls {
			for _, e := range macro.File.Exports {
				if e.In == macro.Index && e.Name != model.All {
					exports = append(exports, e)
				}
			}
		}
	}
	return exports
}
