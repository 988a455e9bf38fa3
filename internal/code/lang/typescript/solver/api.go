package solver

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// lister lists a public API.
type lister struct {
	*solver
	// exported holds the first declaration of all that an entry point exports.
	exported map[cst.Node]bool
	// exposed holds the unexported types with members that the API mentions.
	exposed []*symbol
	// expanding counts the unexported aliases being spelled out, one within another.
	expanding int
}

// API implements [model.Checker], for the entry points of the main package. It reads
// no other package, so that the result does not depend on what is installed.
func (c *Checker) API(ctx context.Context) ([]model.APIEntry, error) {
	return solve(ctx, c, func(base *solver) []model.APIEntry {
		s := &lister{solver: base, exported: map[cst.Node]bool{}}
		s.alone = true
		_, entries := c.root.layout.Entries()
		maps.DeleteFunc(entries, func(subpath, _ string) bool { return slices.Contains(strings.Split(subpath, "/"), "internal") })
		subpaths := slices.Sorted(maps.Keys(entries))
		for _, subpath := range subpaths {
			s.refuel()
			exported, _ := s.allExports(s.file(entries[subpath]).module)
			for _, t := range exported {
				s.exported[t.symbol.home()] = true
			}
		}
		var all []model.APIEntry
		for _, subpath := range subpaths {
			for _, entry := range s.surface(s.file(entries[subpath]).module, "", nil) {
				entry.Module = subpath
				all = append(all, entry)
			}
		}
		return append(all, s.exposedMembers(all)...)
	})
}

// exposedMembers lists the members of the exposed types. One that shares its name
// with another type could not be paired with its other version, and is left out.
func (s *lister) exposedMembers(public []model.APIEntry) []model.APIEntry {
	uses := map[string]int{}
	for _, entry := range public {
		uses[entry.Name]++
	}
	var entries []model.APIEntry
	for i := 0; i < len(s.exposed); i++ { // members can expose more
		t := target{name: plainName(s.exposed[i]), symbol: s.exposed[i]}
		owner, _ := newEntry(s.describeTarget(t), "")
		uses[t.name]++
		owner.Unnamed = true
		entries = append(append(entries, owner), s.memberEntries(t, owner)...)
	}
	return slices.DeleteFunc(entries, func(entry model.APIEntry) bool { return uses[cmp.Or(entry.Owner, entry.Name)] > 1 })
}

// surface lists what a module or a namespace exports; outer holds those around it.
func (s *lister) surface(container *symbol, owner string, outer []*symbol) []model.APIEntry {
	const deepest = 3
	s.refuel()
	// A namespace that repeats the module around it adds nothing.
	repeats := func(around *symbol) bool { return slices.Contains(s.passedOn(around), container) }
	if len(outer) > deepest || slices.ContainsFunc(outer, repeats) {
		return nil
	}
	exported, elsewhere := s.allExports(container)
	var entries []model.APIEntry
	for _, module := range elsewhere {
		name := `* from "` + module + `"`
		entries = append(entries, model.APIEntry{Owner: owner, Name: name, Kind: model.KindReexport, Signature: "export " + name, Location: s.locate(container.home())})
	}
	for _, t := range exported {
		clear(s.known) // or it would hold every instance of every generic type
		entry, public := s.entry(t, owner)
		if !public {
			continue
		}
		entries = append(entries, entry)
		if t.symbol.foreign == "" {
			entries = append(entries, s.memberEntries(t, entry)...)
			entries = append(entries, s.surface(t.symbol, entry.Name, append(outer, container))...)
		}
	}
	return entries
}

func newEntry(r model.Result, owner string) (entry model.APIEntry, public bool) {
	entry = model.APIEntry{Owner: owner, Name: model.Result{Name: r.Name, Container: owner}.Qualified(), Kind: r.Kind, Signature: r.Signature, Location: r.Location}
	entry.Note, entry.Deprecated = model.Deprecation(r.Doc)
	return entry, !strings.Contains(r.Doc, "@internal") && !strings.Contains(r.Doc, "@private") && !strings.Contains(r.Doc, "@api private")
}

func (s *lister) entry(t target, owner string) (model.APIEntry, bool) {
	entry, public := newEntry(s.describeTarget(t), owner)
	if note, deprecated := model.Deprecation(docOf(t.via)); deprecated && is(t.via, "export_specifier") {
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
	form := model.Form{Head: s.canonical(whole(decl).Field("type"), nil)}
	if meaningOf(decl)&asType != 0 {
		form = s.typeForm(decl)
	} else if t.symbol.means(asValue) && form.Head == "" {
		form.Head = "value"
	}
	entry.Forms = []model.Form{form}
	return entry, public
}

// typeForm leaves members to their own entries.
func (s *lister) typeForm(decl cst.Node) model.Form {
	form := model.Form{Head: "type"}
	if isClass(decl) || is(decl, "enum_declaration") {
		form.Head = kindOf(decl)
	}
	for _, parameter := range typeParametersOf(decl) {
		form.Slots = append(form.Slots, model.Slot{Types: s.choices(parameter.Field("constraint").First(), nil), Optional: parameter.Field("value").Exists()})
	}
	if value := decl.Field("value"); value.Exists() && !s.isRecord(s.typeFrom(value, nil)) {
		form.Choices = s.choices(value, nil)
	}
	return form
}

// isRecord reports whether a type's members say all that there is to say.
func (s *lister) isRecord(t *typ) bool {
	sh := s.shapeOf(t)
	return (t.kind() == kindObject || t.kind() == kindIntersection) && len(s.ownMembers(sh)) > 0 && len(sh.missing) == 0
}

func (s *lister) setOverloads(entry *model.APIEntry, signatures []*signature, t target) {
	var lines []string
	deprecated := 0
	for _, sig := range signatures {
		form := model.Form{Head: s.canonical(jsnode.ResultType(sig.node), sig.env)}
		for _, n := range parametersOf(sig.node) {
			form.Slots = append(form.Slots, model.Slot{
				Types: s.choices(jsnode.Annotated(n.Field("type")), sig.env), Default: s.canonical(n.Field("value"), nil),
				// Plain JavaScript does not say which parameters can be left out.
				Optional: isOptional(n) || s.fileOf(n).isJavaScript(), Rest: isRest(n),
			})
		}
		entry.Forms = append(entry.Forms, form)
		lines = append(lines, s.spellSignature(t.name, sig, s.spell(jsnode.ResultType(sig.node), sig.env)))
		if _, is := model.Deprecation(docOf(sig.node)); is {
			deprecated++
		}
	}
	entry.Signature = strings.Join(lines, "\n")
	if deprecated > 0 && deprecated < len(signatures) {
		entry.Deprecated, entry.Note = false, "" // only some overloads are
	}
}

// memberEntries lists a type's members, a value's, and a function's options.
func (s *lister) memberEntries(t target, owner model.APIEntry) []model.APIEntry {
	var entries []model.APIEntry
	seen := map[string]bool{}
	add := func(side *typ, supplied bool) {
		for _, m := range s.ownMembers(s.shapeOf(side)) {
			if m.hidden || m.partial || seen[m.name] || s.export(t.symbol, m.name) != nil {
				continue
			}
			seen[m.name] = true
			if entry, public := s.memberEntry(t, m, owner); public {
				entry.Required, entry.Sealed = supplied && !m.optional, !supplied
				entries = append(entries, entry)
			}
		}
	}
	sides, class := s.sides(t.symbol), t.symbol.decl(isClass)
	instance, value := sides[0], sides[len(sides)-1]
	if len(sides) > 1 && (instance.kind() == kindObject || s.isRecord(instance)) {
		add(instance, t.symbol.means(asType) && !class.Exists())
	}
	// The members of a constant with a named type are that type's, unless it is a
	// function, whose entry shows its signatures and never names the type.
	if value.kind() == kindObject && (value.symbol == nil || t.symbol.means(asValue) && len(s.shapeOf(value).calls) > 0) {
		add(value, false)
	}
	add(s.optionsOf(t.symbol, true), true)
	switch {
	case class.Exists():
		return append(entries, s.callEntry(t, owner, "constructor", s.shapeOf(value).constructs)...)
	case is(t.symbol.home(), "interface_declaration"), is(t.symbol.home(), "type_alias_declaration") && s.isRecord(instance):
		return append(entries, s.callEntry(t, owner, "call", s.shapeOf(instance).calls)...)
	}
	return entries
}

// callEntry returns the entry, if any, for the signatures that have no name of their own.
func (s *lister) callEntry(t target, owner model.APIEntry, name string, signatures []*signature) []model.APIEntry {
	if len(signatures) == 0 {
		return nil
	}
	entry := model.APIEntry{Owner: owner.Name, Name: owner.Name + "." + name, Kind: name, Location: owner.Location}
	if s.isWritten(signatures[0].node) {
		entry.Location = s.locate(signatures[0].node)
	}
	s.setOverloads(&entry, signatures, t)
	return []model.APIEntry{entry}
}

func (s *lister) memberEntry(t target, m *member, owner model.APIEntry) (model.APIEntry, bool) {
	s.refuel()
	r := model.Result{Name: m.name, Kind: "field", Location: owner.Location}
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
	annotation := jsnode.ResultType(decl)
	if m.isMethod() || !m.retyped && (is(annotation, "function_type") || !annotation.Exists() && callableOf(decl).Exists()) {
		s.setOverloads(&entry, s.shapeOf(s.force(m.value)).calls, target{name: name})
	} else {
		entry.Signature = strings.TrimSuffix(name+": "+s.spellMember(m), ": ")
		entry.Forms = []model.Form{{Choices: s.choices(annotation, m.env)}}
		if m.retyped && m.value.node.Exists() {
			entry.Forms[0].Choices = s.choices(m.value.node, m.value.env)
		}
	}
	return entry, public
}
