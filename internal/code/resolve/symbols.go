package resolve

import (
	"cmp"
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Symbol returns the declaration at index i, or for model.None the file itself.
func (f *File) Symbol(i int) model.Symbol {
	if i == model.None {
		whole := model.Declaration{Name: f.Path, Kind: model.WholeFile, Parent: model.None, Line: 1, StartLine: 1, DocLine: 1, EndLine: f.Lines, Doc: f.Doc}
		return model.Symbol{Declaration: whole, ID: FileKey(f.Path).ID(), Source: f.Source, File: f.Path, Index: i, Qualified: f.Path}
	}
	return model.Symbol{Declaration: f.Symbols[i], ID: f.Keys[i].ID(), Source: f.Source, File: f.Path, Index: i, Qualified: f.Qualified[i]}
}

// At returns the index of the declaration whose name is at that place.
func (f *File) At(line, column int) (int, bool) {
	i, ok := f.index().placed[[2]int{line, column}]
	return i, ok
}

func symbolsOf(decls []Decl) []model.Symbol {
	symbols := make([]model.Symbol, len(decls))
	for i, d := range decls {
		if d.File == nil {
			symbols[i] = model.ForeignSymbol(d.Package, d.Name)
		} else {
			symbols[i] = d.File.Symbol(d.Index)
		}
	}
	return symbols
}

// declOf returns a foreign name for a symbol that the facts do not list.
func (r *Resolver) declOf(s model.Symbol) Decl {
	if s.Source != nil {
		if f := r.Of(s.Source).File(s.File); s.Kind == model.WholeFile || 0 <= s.Index && s.Index < len(f.Symbols) {
			return Decl{File: f, Index: s.Index}
		}
	}
	return Decl{Package: cmp.Or(s.Foreign, model.UnknownImport), Name: s.Name}
}

// Members returns what s declares itself, wherever that is written: in impl
// blocks, beside the type, or in other parts of a partial class. For a file it
// returns the symbols at its top.
func (r *Resolver) Members(s model.Symbol) []model.Symbol { return symbolsOf(r.membersOf(r.declOf(s))) }

// Container returns the symbol that s is a member of, or else its file. For an
// impl block it returns the type, or the block if the type is foreign.
func (r *Resolver) Container(s model.Symbol) model.Symbol {
	return symbolsOf([]Decl{r.containerOf(r.declOf(s))})[0]
}

// Parents returns the types that s directly extends or embeds, and those that it
// says it implements. Some may be foreign.
func (r *Resolver) Parents(s model.Symbol) (extends, implements []model.Symbol) {
	e, i := r.parentsOf(r.declOf(s))
	return symbolsOf(e), symbolsOf(i)
}

// Lineage returns a type and its ancestors, in the order in which a member is sought.
func (r *Resolver) Lineage(s model.Symbol) []model.Symbol {
	d := r.declOf(s)
	if d.Declaration() == nil {
		return []model.Symbol{s}
	}
	return symbolsOf(r.Ask(d.File).Lineage(d))
}

// Constructors returns those that make a value of a type, its own or inherited.
func (r *Resolver) Constructors(s model.Symbol) []model.Symbol {
	d := r.declOf(s)
	if d.Declaration() == nil {
		return nil
	}
	return symbolsOf(r.Ask(d.File).Constructors(d))
}

// Parts returns s and the other declarations that add up to the same symbol, in order.
func (r *Resolver) Parts(s model.Symbol) []model.Symbol {
	d := r.declOf(s)
	switch {
	case d.Declaration() == nil:
		return []model.Symbol{s}
	case d.IsCallable() && s.Flags.Has(model.Partial):
		return symbolsOf(r.Ask(d.File).findParts(d))
	}
	return symbolsOf(r.Ask(d.File).Parts(d))
}

// Impls returns the blocks that add members to a type from outside it.
func (r *Resolver) Impls(s model.Symbol) []model.Symbol { return symbolsOf(r.implsOf(r.declOf(s))) }

// Resolve returns the declarations that an expression, such as a dotted name or
// a symbol's Yields, stands for where the symbol in is written.
func (r *Resolver) Resolve(in model.Symbol, expr model.Expr) []model.Symbol {
	at := r.declOf(in)
	if at.File == nil {
		return nil
	}
	q := r.Ask(at.File)
	return symbolsOf(q.targets(q.Eval(at, expr, WantAny)))
}

// Enclosing returns the index of the symbol that a use is written in, or
// model.None. The refs are the file's.
func (f *File) Enclosing(use model.Use, refs []model.Ref) int {
	if use.Kind == model.Imports || use.Kind == model.ReExports {
		return model.None
	}
	inClause := use.Kind == model.Extends || use.Kind == model.Implements
	if at, found := slices.BinarySearchFunc(refs, use, func(ref model.Ref, use model.Use) int {
		return cmp.Or(int(ref.Line)-use.Line, int(ref.Column)-use.Column)
	}); found && !inClause {
		return int(refs[at].In)
	}
	for i := len(f.Symbols) - 1; i >= 0; i-- { // children come after their parents
		s := &f.Symbols[i]
		startsLater := s.Line == use.Line && s.Column > use.Column && s.Kind != model.Impl
		if s.StartLine <= use.Line && use.Line <= s.EndLine && !startsLater && (!inClause || s.Kind.IsType() || len(s.Extends)+len(s.Implements) > 0) {
			return i
		}
	}
	return model.None
}
