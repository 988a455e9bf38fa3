package resolve

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Link returns the edges that leave f, given its refs, and the lookups that they
// rest on. Once ctx has ended they are incomplete.
func (r *Resolver) Link(ctx context.Context, f *File, refs []model.Ref) ([]Edge, []Lookup) {
	l := linker{query: r.ask(f), edges: make([]Edge, 0, len(refs))}
	for _, imp := range f.Imports {
		l.linkImport(imp)
	}
	for _, e := range f.Exports {
		l.linkExport(e)
	}
	for i := range f.Symbols {
		if s := &f.Symbols[i]; len(s.Extends)+len(s.Implements) > 0 {
			extends, implements := l.writtenParents(Decl{File: f, Index: i})
			l.add(Edge{Kind: Extends, From: i, Line: s.Line, Column: s.Column}, extends)
			l.add(Edge{Kind: Implements, From: i, Line: s.Line, Column: s.Column}, implements)
		}
	}
	for _, ref := range refs {
		if ctx.Err() != nil {
			break
		}
		l.linkRef(ref)
	}
	SortEdges(l.edges)
	return l.edges, l.sortedLookups()
}

type linker struct {
	*query
	edges []Edge
}

func (l *linker) add(edge Edge, targets []Decl) {
	if len(targets) > 1 {
		targets = distinct(targets)
	}
	for _, d := range targets {
		edge.To = d.Target()
		l.edges = append(l.edges, edge)
	}
}

func (l *linker) linkImport(imp model.Import) {
	scope := Decl{File: l.home, Index: imp.In}
	targets := l.targets(l.importValue(scope, imp, anything))
	if len(targets) == 0 {
		targets = l.moduleTargets(scope, imp.From)
	}
	l.add(Edge{Kind: Imports, From: model.None, Line: imp.Line}, targets)
	// A package's __init__.py imports in order to offer.
	if strings.HasPrefix(path.Base(l.home.Path), "__init__.") && imp.In == model.None && (imp.Name != model.All || imp.Local == model.All) &&
		len(l.home.Exports) == 0 {
		l.add(Edge{Kind: ReExports, From: model.None, Line: imp.Line}, targets)
	}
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

func (l *linker) linkExport(e model.Export) {
	scope := Decl{File: l.home, Index: e.In}
	var v value
	if e.From != "" {
		v = l.importValue(scope, model.Import{From: e.From, Name: e.Local}, anything)
	} else {
		v = l.eval(scope, dotted(e.Local), anything)
	}
	elsewhere := slices.DeleteFunc(slices.Clone(v.decls), func(d Decl) bool { return d.File == l.home && e.From == "" })
	l.add(Edge{Kind: ReExports, From: model.None, Line: e.Line}, elsewhere)
}

func (l *linker) linkRef(ref model.Ref) {
	at := Decl{File: l.home, Index: int(ref.In)}
	edge := Edge{Kind: References, From: at.Index, Line: int(ref.Line), Column: int(ref.Column)}
	w := aValue
	switch ref.Kind {
	case model.RefCall:
		w, edge.Kind = aCallable, Calls
	case model.RefNew:
		w, edge.Kind = aType, Calls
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
	if !v.known() {
		edge.Kind, edge.To = Unresolved, Target{Package: UnknownPackage, Name: ref.Name}
		l.edges = append(l.edges, edge)
	}
	if len(v.decls) == 0 || v.isForeign() {
		return
	}
	targets := l.used(v.decls, edge.Kind)
	if edge.Kind == Calls && len(targets) > 0 && targets[0].symbol().Kind.IsType() {
		if l.home.Language == model.Go { // a conversion or a literal runs nothing
			edge.Kind = References
		} else {
			targets = slices.Concat(targets, accepting(l.constructors(targets), ref))
		}
	} else if edge.Kind == Calls {
		targets = accepting(targets, ref)
	}
	l.add(edge, targets)
}

// used leaves out modules, which are only the way to a symbol; but to call a
// CommonJS module is to call what it exports.
func (l *linker) used(decls []Decl, kind EdgeKind) []Decl {
	if decls[0].symbol() == nil && (kind == Calls || l.home.Language == model.JavaScript) {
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
