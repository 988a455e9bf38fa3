package index

import (
	"encoding/binary"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// WholeFile is the kind of the [Symbol] that stands for a file in an edge.
const WholeFile model.Kind = "file"

// Symbol is one declaration. Those that add up to one thing, as the parts of a
// partial class do, share an ID.
type Symbol struct {
	model.Declaration
	// ID stays the same over edits, moves and renames.
	ID   string
	File string
	// Index is its position among the file's symbols, or syntax.None for a file.
	Index int
	// Qualified is its name within the file, as in Type.member.
	Qualified string
	// Foreign is the package that declares it, if that is not this source. Such a
	// symbol has only a name besides.
	Foreign string
}

func formatID(id resolve.Key) string { return fmt.Sprintf("%016x", uint64(id)) }

func (v *View) loadIdentities() map[resolve.Key]resolve.Key {
	ids := map[resolve.Key]resolve.Key{}
	var key, id int64
	v.each(`SELECT key, id FROM identities`, nil, []any{&key, &id}, func() { ids[resolve.Key(key)] = resolve.Key(id) })
	return ids
}

// Symbols returns the symbols of a file, in the order of its facts.
func (v *View) Symbols(path string) []Symbol {
	return v.symbols.Get(path, func(path string) []Symbol {
		f := v.file(path)
		symbols := make([]Symbol, len(f.Symbols))
		for i := range symbols {
			symbols[i] = v.symbolAt(f, i)
		}
		return symbols
	})
}

func (v *View) symbolAt(f *resolve.File, i int) Symbol {
	if i == model.None {
		whole := model.Declaration{Name: f.Path, Kind: WholeFile, Parent: model.None, Line: 1, StartLine: 1, DocLine: 1, EndLine: f.Lines, Doc: f.Doc}
		return Symbol{Declaration: whole, ID: formatID(resolve.FileKey(f.Path)), File: f.Path, Index: i, Qualified: f.Path}
	}
	id, carried := v.identities()[f.Keys[i]]
	if !carried {
		id = f.Keys[i]
	}
	return Symbol{Declaration: f.Symbols[i], ID: formatID(id), File: f.Path, Index: i, Qualified: f.Qualified[i]}
}

// FileSymbol returns the symbol that stands for a file in edges.
func (v *View) FileSymbol(path string) Symbol { return v.symbolAt(v.file(path), model.None) }

// Lookup returns the declarations of a name, in order of path and line. The name
// may be qualified, with dots, :: or #, by the types, namespaces, packages or
// modules around it.
func (v *View) Lookup(name string) []Symbol {
	parts := strings.Split(strings.NewReplacer("::", ".", "#", ".").Replace(name), ".")
	found := v.named(name, "", nil)
	if last := len(parts) - 1; len(found) == 0 && last > 0 {
		if found = v.named(parts[last], parts[last-1], parts); len(found) == 0 {
			found = v.named(parts[last], "", parts)
		}
		// http.Server means package http, if that has one, and not a package below it.
		if direct := slices.DeleteFunc(slices.Clone(found), func(s Symbol) bool { return !v.isDirectlyIn(s, parts) }); len(direct) > 0 {
			return direct
		}
	}
	return found
}

func (v *View) isDirectlyIn(s Symbol, parts []string) bool {
	outer := len(parts) - strings.Count(s.Qualified, ".") - 2
	if outer < 0 {
		return true
	}
	home := "." + v.file(s.File).Package
	if home == "." {
		home += strings.TrimSuffix(path.Base(s.File), path.Ext(s.File))
	}
	return strings.HasSuffix(home, "."+parts[outer])
}

// named returns the symbols of that name, of that owner if one is given, whose
// full name holds the parts in order.
func (v *View) named(name, owner string, parts []string) []Symbol {
	var found []Symbol
	for _, path := range column[string](v.session, `SELECT DISTINCT path FROM names JOIN files ON id = file
		WHERE name = ?1 AND (?2 = '' OR owner = ?2) ORDER BY path`, name, owner) {
		f := v.file(path)
		for i := range f.Symbols {
			if s := &f.Symbols[i]; s.Name == name && s.Kind != model.Impl && isNamedBy(f, i, parts) {
				found = append(found, v.symbolAt(f, i))
			}
		}
	}
	return found
}

// isNamedBy wants the parts to end with as much of the qualified name as they
// hold; any before that may be found in the file's path or package.
func isNamedBy(f *resolve.File, i int, parts []string) bool {
	own := strings.Split(f.Qualified[i], ".")
	shared := min(len(own), len(parts))
	if !slices.Equal(own[len(own)-shared:], parts[len(parts)-shared:]) {
		return false
	}
	around := strings.FieldsFunc(f.Path+"/"+f.Package, func(r rune) bool { return r == '/' || r == '.' })
	return !slices.ContainsFunc(parts[:len(parts)-shared], func(part string) bool {
		return part != "crate" && !slices.Contains(around, part)
	})
}

// Names returns every declared name once, in order.
func (v *View) Names() []string {
	return column[string](v.session, `SELECT DISTINCT name FROM names ORDER BY name`)
}

// Symbol returns the first declaration with that ID.
func (v *View) Symbol(id string) (Symbol, bool) { return first(v.Declarations(id)) }

// Declarations returns the declarations that share an ID: the spans of one symbol.
func (v *View) Declarations(id string) []Symbol {
	number, err := strconv.ParseUint(id, 16, 64)
	if err != nil {
		return nil
	}
	key := resolve.Key(number)
	for _, moved := range column[int64](v.session, `SELECT key FROM identities WHERE id = ?`, int64(number)) {
		key = resolve.Key(moved)
	}
	var found []Symbol
	for _, path := range column[string](v.session, `SELECT path FROM nodes CROSS JOIN files ON id = file WHERE instr(keys, ?) ORDER BY path`,
		binary.LittleEndian.AppendUint64(nil, uint64(key))) {
		for _, s := range v.Symbols(path) {
			if s.ID == id {
				found = append(found, s)
			}
		}
	}
	return found
}

// Parts returns s and the other declarations that share its ID, in order.
func (v *View) Parts(s Symbol) []Symbol {
	if s.Flags.Has(model.Partial) {
		return v.Declarations(s.ID)
	}
	if s.Index == model.None || s.Foreign != "" {
		return []Symbol{s}
	}
	var parts []Symbol
	f := v.file(s.File)
	for i, key := range f.Keys {
		if key == f.Keys[s.Index] {
			parts = append(parts, v.symbolAt(f, i))
		}
	}
	return parts
}
func foreignSymbol(pkg, name string) Symbol {
	return Symbol{Declaration: model.Declaration{Name: name, Parent: model.None}, Index: model.None, Qualified: name, Foreign: pkg}
}

func (v *View) targetOf(s Symbol) resolve.Target { return v.declOf(s).Target() }

func (v *View) declOf(s Symbol) resolve.Decl {
	if s.Foreign != "" {
		return resolve.Decl{Package: s.Foreign, Name: s.Name}
	}
	return resolve.Decl{File: v.file(s.File), Index: s.Index}
}

func (v *View) symbolsOf(decls []resolve.Decl) []Symbol {
	symbols := make([]Symbol, len(decls))
	for i, d := range decls {
		if d.File == nil {
			symbols[i] = foreignSymbol(d.Package, d.Name)
		} else {
			symbols[i] = v.symbolAt(d.File, d.Index)
		}
	}
	return symbols
}
