package exact

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/graph"
	"github.com/searchdocs/searchdocs/internal/code/lsp"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// file is what the graph has at each place of one file.
type file struct {
	symbols []model.Symbol
	refs    map[lsp.Place]model.Ref
	edges   map[lsp.Place][]graph.Edge
}

func (p *pass) file(path string) *file {
	if f := p.files[path]; f != nil {
		return f
	}
	f := &file{symbols: p.graph.Symbols(path), refs: map[lsp.Place]model.Ref{}, edges: map[lsp.Place][]graph.Edge{}}
	for _, ref := range p.graph.Facts(path).Refs {
		f.refs[lsp.Place{File: path, Line: int(ref.Line), Column: int(ref.Column)}] = ref
	}
	for _, e := range p.graph.FileEdges(path, model.Calls, model.References) {
		place := lsp.Place{File: path, Line: e.Line, Column: e.Column}
		f.edges[place] = append(f.edges[place], e)
	}
	p.files[path] = f
	return f
}

func (p *pass) edgesAt(place lsp.Place) []graph.Edge { return p.file(place.File).edges[place] }

// word returns the name that starts at a place.
func (p *pass) word(place lsp.Place) string {
	return model.WordAt(p.server.Line(place.File, place.Line), place.Column)
}

// symbolAt returns the symbol whose name is declared at a place.
func (p *pass) symbolAt(place lsp.Place) (model.Symbol, bool) {
	if place.File != "" {
		for _, s := range p.file(place.File).symbols {
			if placeOf(s) == place && s.Kind != model.Impl {
				return s, true
			}
		}
	}
	return model.Symbol{}, false
}

// enclosing returns the innermost symbol around a place, or its file.
func (p *pass) enclosing(place lsp.Place) model.Symbol {
	f := p.file(place.File)
	ref, isRef := f.refs[place]
	for _, s := range slices.Backward(f.symbols) {
		if isRef && s.Index == int(ref.In) || !isRef && s.StartLine <= place.Line && place.Line <= s.EndLine {
			return s
		}
	}
	return p.graph.File(place.File).Symbol(model.None)
}

// clause is a type's naming of a parent.
type clause struct {
	child model.Symbol
	kind  model.EdgeKind
}

// clausesAt returns the clauses that the name at a place stands in.
func (p *pass) clausesAt(place lsp.Place) (found []clause) {
	f, name := p.file(place.File), p.word(place)
	isName := func(written string) bool { return written[strings.LastIndexAny(written, ".:")+1:] == name }
	for _, s := range f.symbols {
		kind := model.Extends
		if slices.ContainsFunc(s.Implements, isName) {
			kind = model.Implements
		} else if !slices.ContainsFunc(s.Extends, isName) {
			continue
		}
		// The facts give no place for a clause, but no use of its name comes before it.
		isFirst := s.StartLine <= place.Line && place.Line <= s.EndLine
		for other, ref := range f.refs {
			isFirst = isFirst && (ref.Name != name || other.Line < s.StartLine || other.Compare(place) >= 0)
		}
		if isFirst {
			found = append(found, clause{s, kind})
		}
	}
	return found
}

// isUse tells a use from the declarations, comments, imports and exports that
// servers list too. The parser does not see every use: it has none for a keyword
// argument, say.
func (p *pass) isUse(place lsp.Place) bool {
	if _, ok := p.file(place.File).refs[place]; ok {
		return true
	}
	if _, ok := p.symbolAt(place); ok {
		return false
	}
	line := strings.TrimSpace(p.server.Line(place.File, place.Line))
	isComment := slices.ContainsFunc([]string{"//", "/*", "* ", "# "}, func(mark string) bool { return strings.HasPrefix(line, mark) })
	return !isComment && !p.isImport(place)
}

// isImport reports whether an import or export of the name at a place starts on
// its line, or above it with no other code between.
func (p *pass) isImport(place lsp.Place) bool {
	name, facts, f := p.word(place), p.graph.Facts(place.File), p.file(place.File)
	start := 0
	note := func(line int, names ...string) {
		if line <= place.Line && slices.ContainsFunc(names, func(s string) bool { return strings.Contains(s, name) }) {
			start = max(start, line)
		}
	}
	for _, i := range facts.Imports {
		note(i.Line, i.Name, i.Local, i.From)
	}
	for _, e := range facts.Exports {
		note(e.Line, e.Name, e.Local, e.From)
	}
	isBetween := func(line int) bool { return start < line && line <= place.Line }
	for ref := range f.refs {
		if isBetween(ref.Line) {
			return false
		}
	}
	return start > 0 && !slices.ContainsFunc(f.symbols, func(s model.Symbol) bool { return isBetween(s.Line) })
}
