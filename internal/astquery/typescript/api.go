package typescript

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/astquery/check"
	"github.com/searchdocs/searchdocs/internal/syntax/cst"
)

// API implements [check.Checker], for the entry points of the main package.
func (c *Checker) API(ctx context.Context) ([]check.Entry, error) {
	return solve(ctx, c, func(s *solver) []check.Entry {
		var all []check.Entry
		entries := c.layout.entries()
		for _, subpath := range slices.Sorted(maps.Keys(entries)) {
			if first, _, _ := strings.Cut(subpath, "/"); first == "internal" {
				continue
			}
			for _, entry := range s.surface(s.file(entries[subpath]).module, "", nil) {
				entry.Module = subpath
				all = append(all, entry)
			}
		}
		return all
	})
}

// surface lists what a module or a namespace exports; outer holds those around it.
func (s *solver) surface(container *symbol, owner string, outer []*symbol) []check.Entry {
	const deepest = 3
	if len(outer) > deepest || slices.Contains(outer, container) {
		return nil
	}
	s.refuel()
	exported, elsewhere := s.allExports(container)
	var entries []check.Entry
	for _, module := range elsewhere {
		name := `* from "` + module + `"`
		entries = append(entries, check.Entry{Owner: owner, Name: name, Kind: "reexport", Signature: "export " + name, Location: s.locate(container.home())})
	}
	for _, t := range exported {
		entry, public := s.entry(t, owner)
		if !public {
			continue
		}
		entries = append(entries, entry)
		if t.symbol.foreign == "" {
			entries = slices.Concat(entries, s.memberEntries(t, entry), s.surface(t.symbol, entry.Name, append(outer, container)))
		}
	}
	return entries
}

func newEntry(r check.Result, owner string) (entry check.Entry, public bool) {
	entry = check.Entry{Owner: owner, Name: check.Result{Name: r.Name, Container: owner}.Qualified(), Kind: r.Kind, Signature: r.Signature, Location: r.Location}
	entry.Note, entry.Deprecated = check.Deprecation(r.Doc)
	return entry, !strings.Contains(r.Doc, "@internal")
}

func (s *solver) entry(t target, owner string) (check.Entry, bool) {
	entry, public := newEntry(s.describeTarget(t), owner)
	if note, deprecated := check.Deprecation(s.docOf(t.via)); deprecated && is(t.via, "export_specifier") {
		entry.Note, entry.Deprecated = note, true
	}
	if t.symbol.foreign != "" {
		return entry, public
	}
	if value := s.valueOf(t.symbol, nil); !t.symbol.decl(isClass).Exists() && len(s.shapeOf(value).calls) > 0 {
		s.setOverloads(&entry, s.shapeOf(value).calls, t)
		return entry, public
	}
	decl := t.symbol.decl(func(n cst.Node) bool { return meaningOf(n)&asType != 0 }).Or(t.symbol.home())
	form := check.Form{Head: s.canonical(whole(decl).Field("type"), nil)}
	if meaningOf(decl)&asType != 0 {
		form = s.typeForm(decl)
	} else if t.symbol.means(asValue) && form.Head == "" {
		form.Head = "value"
	}
	entry.Forms = []check.Form{form}
	return entry, public
}

// typeForm leaves members to their own entries.
func (s *solver) typeForm(decl cst.Node) check.Form {
	form := check.Form{Head: "type"}
	if isClass(decl) || is(decl, "enum_declaration") {
		form.Head = kindOf(decl)
	}
	for _, parameter := range typeParametersOf(decl) {
		form.Slots = append(form.Slots, check.Slot{Types: s.choices(parameter.Field("constraint").First(), nil), Optional: parameter.Field("value").Exists()})
	}
	if value := decl.Field("value"); value.Exists() && !s.isRecord(s.typeFrom(value, nil)) {
		form.Choices = s.choices(value, nil)
	}
	return form
}

// isRecord reports whether a type's members say all that there is to say.
func (s *solver) isRecord(t *typ) bool {
	sh := s.shapeOf(t)
	return (t.kind() == kindObject || t.kind() == kindIntersection) && len(s.ownMembers(sh)) > 0 && len(sh.missing) == 0
}

func (s *solver) setOverloads(entry *check.Entry, signatures []*signature, t target) {
	var lines []string
	deprecated := 0
	for _, sig := range signatures {
		form := check.Form{Head: s.canonical(annotated(resultOf(sig.node)), sig.env)}
		for _, n := range parametersOf(sig.node) {
			form.Slots = append(form.Slots, check.Slot{
				Types: s.choices(annotated(n.Field("type")), sig.env), Default: s.canonical(n.Field("value"), nil),
				// Plain JavaScript does not say which parameters can be left out.
				Optional: isOptional(n) || s.fileOf(n).isJavaScript(), Rest: isRest(n),
			})
		}
		entry.Forms = append(entry.Forms, form)
		lines = append(lines, s.spellSignature(t.name, sig, s.spell(annotated(resultOf(sig.node)), sig.env)))
		if _, is := check.Deprecation(s.docOf(sig.node)); is {
			deprecated++
		}
	}
	entry.Signature = strings.Join(lines, "\n")
	if deprecated > 0 && deprecated < len(signatures) {
		entry.Deprecated, entry.Note = false, "" // only some overloads are
	}
}

func (s *solver) memberEntries(t target, owner check.Entry) []check.Entry {
	var entries []check.Entry
	seen := map[string]bool{}
	isClass := t.symbol.decl(isClass).Exists()
	for i, side := range s.sides(t.symbol) {
		if side.kind() == kindUnion || i == 0 && t.symbol.means(asType) && !s.isRecord(side) && side.kind() != kindObject {
			continue
		}
		sh := s.shapeOf(side)
		if !t.symbol.means(asType) && side.kind() == kindObject && side.symbol != nil && len(side.symbol.prototype) == 0 {
			continue // a constant of a named type, whose members are that type's
		}
		for _, m := range s.ownMembers(sh) {
			if m.hidden || m.partial || seen[m.name] || s.export(t.symbol, m.name) != nil {
				continue
			}
			seen[m.name] = true
			if entry, public := s.memberEntry(t, m, owner); public {
				entry.Required = !m.optional && !isClass && i == 0 && t.symbol.means(asType)
				entries = append(entries, entry)
			}
		}
		if name, signatures := "constructor", sh.constructs; len(signatures) > 0 && isClass || len(sh.calls) > 0 && i == 0 && is(t.symbol.home(), "interface_declaration") {
			if !isClass {
				name, signatures = "call", sh.calls
			}
			entry := check.Entry{Owner: owner.Name, Name: owner.Name + "." + name, Kind: name, Location: owner.Location}
			if s.isOwn(signatures[0].node) {
				entry.Location = s.locate(signatures[0].node)
			}
			s.setOverloads(&entry, signatures, t)
			entries = append(entries, entry)
		}
	}
	return entries
}

func (s *solver) memberEntry(t target, m *member, owner check.Entry) (check.Entry, bool) {
	s.refuel()
	r := check.Result{Name: m.name, Kind: "field", Location: owner.Location}
	var decl cst.Node
	if len(m.decls) > 0 {
		decl = m.decls[0]
		r = s.describe(m.name, decl)
	}
	entry, public := newEntry(r, owner.Name)
	entry.Inherited = ownerOf(decl).Exists() && !slices.Contains(t.symbol.decls, ownerOf(decl))
	name := m.name
	if m.optional {
		name += "?"
	}
	annotation := annotated(resultOf(decl))
	if m.isMethod() || !m.retyped && (is(annotation, "function_type") || !annotation.Exists() && callableOf(decl).Exists()) {
		s.setOverloads(&entry, s.shapeOf(s.force(m.value)).calls, target{name: name})
	} else {
		entry.Signature = strings.TrimSuffix(name+": "+s.spellMember(m), ": ")
		entry.Forms = []check.Form{{Choices: s.choices(annotation, m.env)}}
		if m.retyped && m.value.node.Exists() {
			entry.Forms[0].Choices = s.choices(m.value.node, m.value.env)
		}
	}
	return entry, public
}
