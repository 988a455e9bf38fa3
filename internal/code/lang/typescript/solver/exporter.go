package solver

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/layout"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Resolve implements [model.Exporter]. A package with no types of its own is asked
// through DefinitelyTyped's as well.
func (c *Checker) Resolve(ctx context.Context, name string) (model.Resolution, error) {
	parts := strings.Split(strings.ReplaceAll(name, ".prototype.", "."), ".")
	return solve(ctx, c, func(s *solver) model.Resolution {
		manifest, entries := s.root.layout.Entries()
		var modules []*symbol
		for _, subpath := range slices.Sorted(maps.Keys(entries)) {
			modules = append(modules, s.entryModule(location{s.root, entries[subpath]}, manifest))
		}
		r := s.resolveIn(modules, parts)
		if r.Found() || manifest == nil || !layout.IsJavaScript(entries[""]) {
			return r
		}
		types, entry, _ := s.open(request{from: location{s.root, entries[""]}, specifier: layout.TypesOf(manifest.Name), byRequire: true})
		if !layout.IsTyped(entry.path) {
			return r
		}
		types.describes, s.program.queue = s.root, append(s.program.queue, entry)
		return s.resolveIn([]*symbol{s.entryModule(entry, manifest)}, parts)
	})
}

// entryModule returns an entry file's module, or the one that the file declares by name.
func (s *solver) entryModule(entry location, manifest *layout.Manifest) *symbol {
	f := s.fileAt(entry)
	if manifest == nil || !f.isScript() || f.isJavaScript() {
		return f.module
	}
	return cmp.Or(s.declaredModule(s.ownAmbients(), manifest.Name), s.declaredModule(s.importedAmbients(), manifest.Name), f.module)
}

// resolveIn gives the first declaration that a module has. The name is missing only if each lacks it.
func (s *solver) resolveIn(modules []*symbol, parts []string) model.Resolution {
	var starts []*symbol
	for _, module := range modules {
		s.refuel()
		if y := s.importedFrom(module, parts[0]); y != nil {
			starts = append(starts, s.resolveAs(y, asAnything))
		} else if y := s.resolve(s.importedFrom(module, "default")); y.name == parts[0] && y.foreign == "" {
			starts = append(starts, y) // the name under which the default export is declared
		}
	}
	if len(starts) > 0 {
		modules, parts = starts, parts[1:]
	}
	r := model.Resolution{Unknown: "the package has no entry point"}
	for i, y := range modules {
		s.refuel()
		if own := s.resolveBelow(y, parts); own.Found() {
			return own
		} else if i == 0 || r.Missing && !own.Missing {
			r = own
		}
	}
	return r
}

// resolveBelow follows parts from a symbol, through exports, members and options.
func (s *solver) resolveBelow(y *symbol, parts []string) model.Resolution {
	for len(parts) > 0 && y.foreign == "" && s.export(y, parts[0]) != nil {
		y, parts = s.resolve(s.export(y, parts[0])), parts[1:]
	}
	if len(parts) == 0 || y.foreign != "" {
		return s.symbolUse(y, asAnything)
	}
	// Each step is a function, so that a proof sees every guess that led to it.
	holder := func() *typ {
		if f := s.fileOf(y.home()); isFunctionDeclaration(y.home()) && !y.means(asType) && !f.isJavaScript() {
			return s.namedThrough(s.valueOf(y, nil)) // only in JavaScript has a function instances
		}
		return s.namedThrough(s.sides(y)...)
	}
	for i, name := range parts {
		m := s.shapeOf(holder()).named[name]
		if m == nil {
			return s.absent(absence{name: name, receiver: holder})
		}
		if sites := s.sitesOf(m.decls); i == len(parts)-1 && len(sites) > 0 {
			return model.Resolution{Sites: sites}
		}
		outer := holder
		holder = func() *typ { return s.namedThrough(s.property(outer(), name)) }
	}
	return model.Resolution{Unknown: "it is built into the language, or made by a mapped type"}
}

// namedThrough returns a type with all that a dot can name after one of these:
// their members, and the options of their signatures.
func (s *solver) namedThrough(types ...*typ) *typ {
	if !slices.ContainsFunc(types, func(t *typ) bool { return t != nil }) {
		return nil
	}
	return object(func(into *shape) {
		for _, t := range types {
			if t != nil && t.kind() != kindObject && t.kind() != kindIntersection {
				s.doubt()
			}
			into.inherit(s.shapeOf(t))
		}
		for _, sig := range slices.Concat(into.calls, into.constructs) {
			for _, parameter := range parametersOf(sig.node) {
				into.inherit(s.shapeOf(s.typeFrom(parameter.Field("type"), sig.env)))
			}
		}
	})
}

// ImportLine implements [model.Exporter]. For a declaration of the source, it reads no other package.
func (c *Checker) ImportLine(ctx context.Context, declaration model.Site) (string, error) {
	return solve(ctx, c, func(s *solver) string {
		if declaration.Source != s.root.source {
			return s.reexportLine(declaration)
		}
		s.alone = true
		manifest, entries := s.root.layout.Entries()
		if manifest == nil || !layout.IsCode(declaration.File) {
			return ""
		}
		names := s.namesAround(declaration)
		for _, anyName := range []bool{false, true} { // most are exported under their own name, which is cheap to check
			for _, subpath := range slices.Sorted(maps.Keys(entries)) {
				entry := location{s.root, entries[subpath]}
				if name, y := s.exportedAs(s.entryModule(entry, manifest), names, anyName); y != nil {
					return s.spellImport(name, y, path.Join(manifest.Name, subpath), s.fileAt(entry))
				}
			}
		}
		return ""
	})
}

// reexportLine returns the line that imports a dependency's declaration from the
// source, if an entry point offers it under its own name.
func (s *solver) reexportLine(declaration model.Site) string {
	manifest, entries := s.root.layout.Entries()
	symbols := declaration.Source.Facts(s.ctx, declaration.File).Symbols
	outermost := slices.IndexFunc(symbols, func(d model.Declaration) bool {
		return d.StartLine <= declaration.Line && declaration.Line <= d.EndLine
	})
	if manifest == nil || outermost < 0 {
		return ""
	}
	top := symbols[outermost]
	site := model.Site{Source: declaration.Source, File: declaration.File, Line: top.Line, Column: top.Column}
	for _, subpath := range slices.Sorted(maps.Keys(entries)) {
		entry := location{s.root, entries[subpath]}
		s.refuel()
		if y := s.resolve(s.importedFrom(s.entryModule(entry, manifest), top.Name)); y != nil && slices.Contains(s.sitesOf(y.decls), site) {
			return s.spellImport(top.Name, y, path.Join(manifest.Name, subpath), s.fileAt(entry))
		}
	}
	return ""
}

// namesAround returns the outermost symbol that holds a site, and its builds.
func (s *solver) namesAround(site model.Site) []*symbol {
	f := s.file(site.File)
	var at cst.Node
	for n := range walk(f.root, func(n cst.Node) bool { return n.EndLine() < site.Line || n.Line() > site.Line }) {
		if n.Line() == site.Line && n.Column() == site.Column {
			at = n
		}
	}
	if !at.Exists() || isInBody(at) {
		return nil
	}
	var around []*symbol
	for n := at; n.Exists(); n = n.Parent() {
		owner, _ := assignedOwner(n)
		for _, name := range []cst.Node{n.Field("name"), owner} {
			if y := s.local(name, name.Text(), asAnything); y != nil && (name == owner || declares(y.decls, name)) {
				around = append(around, y)
			}
		}
		if is(n, "export_statement", "assignment_expression", "pair", "method_definition", "class") || isCallable(n) {
			around = append(around, &symbol{name: memberName(n), decls: []cst.Node{n}})
		}
	}
	return around
}

func isInBody(n cst.Node) bool {
	for ; n.Exists(); n = n.Parent() {
		if n.FieldName() == "body" && isCallable(n.Parent()) {
			return true
		}
	}
	return false
}

// exportedAs returns the export of a module that is one of wanted, or a namespace with one.
func (s *solver) exportedAs(module *symbol, wanted []*symbol, anyName bool) (string, *symbol) {
	isWanted := func(y *symbol) bool {
		return y != nil && slices.ContainsFunc(wanted, func(other *symbol) bool {
			return y.same(other) || s.isBuildOf(target{symbol: other}, target{symbol: y})
		})
	}
	if s.refuel(); !anyName {
		for _, own := range append(slices.Clone(wanted), &symbol{name: "default"}) {
			if y := s.resolve(s.importedFrom(module, own.name)); isWanted(y) && y.owner == nil {
				return own.name, y
			}
		}
		return "", nil
	}
	exported, _ := s.allExports(module)
	if i := slices.IndexFunc(exported, func(t target) bool { return isWanted(t.symbol) }); i >= 0 {
		return exported[i].name, exported[i].symbol
	}
	for _, t := range exported {
		if s.refuel(); t.symbol.foreign == "" && t.symbol.decl(isContainer).Exists() {
			if inner, _ := s.allExports(t.symbol); slices.ContainsFunc(inner, func(t target) bool { return isWanted(t.symbol) }) {
				return t.name, t.symbol
			}
		}
	}
	return "", nil
}

func (s *solver) spellImport(name string, y *symbol, specifier string, entry *file) string {
	binding := "{ " + name + " }"
	if name == "default" {
		if binding = y.name; binding == "default" || strings.HasPrefix(binding, "_") || is(y.home(), "program") {
			binding = cmp.Or(valueIn(y.home()).Field("name").Text(), y.home().Field("name").Text(), identifierFor(specifier))
		}
	}
	switch {
	case entry.isJavaScript() && entry.isScript():
		return fmt.Sprintf("const %s = require(%q);", binding, specifier)
	case !y.means(asValue):
		binding = "type " + binding
	}
	return fmt.Sprintf("import %s from %q;", binding, specifier)
}

// identifierFor turns the last part of a specifier into a name: "left-pad" into leftPad.
func identifierFor(specifier string) string {
	words := strings.FieldsFunc(path.Base(specifier), func(r rune) bool { return r < 0x80 && !isNameByte(byte(r)) })
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}
