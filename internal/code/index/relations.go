package index

import (
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// What is here is resolved when asked for, so it needs no stored edges.

// Members returns what s declares itself, wherever that is written: the methods
// of a Go type, those of a Rust type's impl blocks, the members of every part of
// a partial class. For a file it returns the symbols at its top.
func (v *View) Members(s Symbol) []Symbol { return v.symbolsOf(v.resolver().Members(v.declOf(s))) }

// Container returns the symbol that s is a member of, or else its file. For a
// Rust impl block it returns the type, or the block if the type is foreign.
func (v *View) Container(s Symbol) Symbol {
	return v.symbolsOf([]resolve.Decl{v.resolver().Container(v.declOf(s))})[0]
}

// Parents returns the types that s directly extends or embeds, and those that it
// says it implements. Some may be foreign.
func (v *View) Parents(s Symbol) (extends, implements []Symbol) {
	e, i := v.resolver().Parents(v.declOf(s))
	return v.symbolsOf(e), v.symbolsOf(i)
}

// Resolve returns the declarations that an expression, such as a dotted name or
// a symbol's Yields, stands for where the symbol in is written.
func (v *View) Resolve(in Symbol, expr model.Expr) []Symbol {
	return v.symbolsOf(v.resolver().Resolve(v.declOf(in), expr))
}

// Export is a name that a module offers.
type Export struct {
	// Name is syntax.All for all the names of a foreign package.
	Name string
	// Symbols are its declarations, a whole file for a module, or one foreign symbol.
	Symbols []Symbol
}

// Exports returns what a file offers, through re-exports, in order of name. For
// Go that is what its package offers.
func (v *View) Exports(path string) []Export {
	var exports []Export
	for _, e := range v.resolver().Exports(v.file(path)) {
		exports = append(exports, Export{e.Name, v.symbolsOf(e.Decls)})
	}
	return exports
}
