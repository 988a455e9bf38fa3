package resolve

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Uses resolves the uses in a file, as a [model.Linker] does. The refs are the
// file's; they are passed in since the index keeps them apart from its declarations.
func (r *Resolver) Uses(f *File, refs []model.Ref, wanted func(name string) bool) []model.Use {
	l := linker{query: r.ask(f), wanted: wanted}
	for _, imp := range f.Imports {
		l.linkImport(imp)
	}
	for _, e := range f.Exports {
		l.linkExport(e)
	}
	inClause := map[int]bool{}
	for i := range f.Symbols {
		l.linkParents(Decl{File: f, Index: i}, refs, inClause)
	}
	for i, ref := range refs {
		if r.ctx.Err() != nil {
			break
		}
		if !inClause[i] && l.wants(ref.Name) {
			l.linkRef(ref)
		}
	}
	slices.SortStableFunc(l.uses, func(a, b model.Use) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return l.uses
}

type linker struct {
	*query
	wanted func(name string) bool
	uses   []model.Use
}

func (l *linker) wants(name string) bool { return l.wanted == nil || l.wanted(name) }

// add notes a use of the targets, or else why it has none.
func (l *linker) add(use model.Use, targets []Decl, unknown string) {
	for _, d := range distinct(targets) {
		if d.File != nil {
			use.Sites = append(use.Sites, d.site())
		} else if use.Import == "" {
			use.Import, unknown = d.Package, "it comes from "+d.Package+", which was not read"
		}
	}
	if use.Found() {
		use.Import = ""
	} else {
		use.Unknown = unknown
	}
	l.uses = append(l.uses, use)
}

func (l *linker) linkImport(imp model.Import) {
	use := model.Use{Name: strings.TrimPrefix(imp.Name, model.All), Kind: model.Imports, Line: imp.Line}
	if !l.wants(use.Name) && !l.wants(imp.Local) {
		return
	}
	scope := Decl{File: l.home, Index: imp.In}
	targets := l.targets(l.importValue(scope, imp, anything))
	if len(targets) == 0 {
		targets = l.moduleTargets(scope, imp.From)
	}
	l.add(use, targets, "the module was not found")
	// A package's __init__.py imports in order to offer.
	if strings.HasPrefix(path.Base(l.home.Path), "__init__.") && imp.In == model.None && (imp.Name != model.All || imp.Local == model.All) &&
		len(l.home.Exports) == 0 {
		use.Kind = model.ReExports
		l.add(use, targets, "the module was not found")
	}
}

func (l *linker) linkExport(e model.Export) {
	use := model.Use{Name: strings.TrimPrefix(e.Local, model.All), Kind: model.ReExports, Line: e.Line}
	if !l.wants(use.Name) && !l.wants(e.Name) {
		return
	}
	scope := Decl{File: l.home, Index: e.In}
	var v value
	if e.From != "" {
		v = l.importValue(scope, model.Import{From: e.From, Name: e.Local}, anything)
	} else {
		v = l.eval(scope, dotted(e.Local), anything)
	}
	if elsewhere := slices.DeleteFunc(slices.Clone(v.decls), func(d Decl) bool { return d.File == l.home && e.From == "" }); len(elsewhere) > 0 {
		l.add(use, elsewhere, "")
	}
}

// linkParents notes the parents that d names, and marks the refs that name them.
func (l *linker) linkParents(d Decl, refs []model.Ref, inClause map[int]bool) {
	s := d.symbol()
	for i := range len(s.Extends) + len(s.Implements) {
		use := model.Use{Name: model.LastName(string(dotted(writtenParent(s, i)))), Line: s.Line, Column: s.Column}
		if !l.wants(use.Name) {
			continue
		}
		// The facts give no place for a clause, but no use of its name comes before it.
		at, _ := slices.BinarySearchFunc(refs, s.Line, func(ref model.Ref, line int) int { return int(ref.Line) - line })
		for ; at < len(refs) && int(refs[at].Line) <= s.EndLine; at++ {
			if ref := refs[at]; ref.Name == use.Name && !inClause[at] && (ref.Kind == model.RefType || ref.Kind == model.RefValue) {
				use.Line, use.Column, inClause[at] = int(ref.Line), int(ref.Column), true
				break
			}
		}
		var parents []Decl
		parents, use.Kind = l.parentAt(d, i)
		l.add(use, parents, "")
	}
}

func (l *linker) linkRef(ref model.Ref) {
	at := Decl{File: l.home, Index: int(ref.In)}
	use := model.Use{Name: ref.Name, Kind: model.References, Line: int(ref.Line), Column: int(ref.Column)}
	w := aValue
	switch ref.Kind {
	case model.RefCall:
		w, use.Kind = aCallable, model.Calls
	case model.RefNew:
		w, use.Kind = aType, model.Calls
	case model.RefType:
		w = aType
	}
	var v value
	if ref.Receiver == "" {
		v = l.name(at, ref.Name, w)
	} else {
		v = l.member(l.eval(at, ref.Receiver, aQualifier), ref.Name, w)
	}
	if !v.known() && l.language == (csharp{}) && ref.Receiver == "" { // [Tag] names TagAttribute
		v = l.name(at, ref.Name+"Attribute", aType)
	}
	if v.isForeign() && v.decls[0].Name == "" && use.Kind != model.Calls {
		return // a module is only the way to a name
	}
	if !v.known() || v.isForeign() {
		l.add(use, v.decls, "its declaration was not found")
		return
	}
	if len(v.decls) == 0 {
		return
	}
	targets := l.used(v.decls, use.Kind)
	switch {
	case len(targets) == 0:
		return
	case use.Kind != model.Calls:
	case !targets[0].symbol().Kind.IsType():
		targets = accepting(targets, ref)
	case l.home.Language == model.Go: // a conversion or a literal runs nothing
		use.Kind = model.References
	default:
		targets = slices.Concat(targets, accepting(l.constructors(targets), ref))
	}
	l.add(use, targets, "")
}

// moduleTargets stands a namespace for its first file, or else for a foreign package.
func (l *linker) moduleTargets(scope Decl, from string) []Decl {
	if module := l.module(scope, from); len(module.decls) > 0 || !l.hasNamespaces() {
		return module.decls
	}
	if f := l.scopeFile(l.home.Language, from); f != nil {
		return []Decl{f.whole()}
	}
	return foreign(from, "").decls
}

// used leaves out modules, which are only the way to a symbol; but to call a
// CommonJS module is to call what it exports.
func (l *linker) used(decls []Decl, kind model.EdgeKind) []Decl {
	if decls[0].symbol() == nil && (kind == model.Calls || l.home.Language == model.JavaScript) {
		decls = l.held(decls[0]).decls
	}
	if slices.ContainsFunc(decls, func(d Decl) bool { return d.symbol() == nil }) {
		return slices.DeleteFunc(slices.Clone(decls), func(d Decl) bool { return d.symbol() == nil })
	}
	return decls
}

func (l *linker) constructors(types []Decl) []Decl {
	var found []Decl
	for _, t := range types {
		for _, name := range []string{t.symbol().Name, "constructor", "__init__"} {
			found = append(found, keep(l.children(t, name), func(s *model.Declaration) bool { return s.Kind == model.Constructor })...)
		}
	}
	return found
}

// accepting picks the overloads that take as many arguments as a call gives. The
// body behind TypeScript's or Python's overloads is always kept, since it is what runs.
func accepting(overloads []Decl, call model.Ref) []Decl {
	args := int(call.Args)
	if len(overloads) < 2 || overloads[0].File.Language == model.Rust || overloads[0].File.Language == model.Go { // which have none
		return overloads
	}
	fitting := keep(overloads, func(s *model.Declaration) bool {
		least, most := 0, len(s.Params)
		for _, p := range s.Params {
			if p.Rest {
				most = args
			} else if !p.Optional && p.Default == "" {
				least++
			}
		}
		if s.Flags.Has(model.Extension) { // which may be called either way
			least--
		}
		return least <= args && args <= most || s.Flags.Has(model.Implementation)
	})
	if len(fitting) == 0 {
		return overloads
	}
	return fitting
}
