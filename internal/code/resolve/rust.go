package resolve

import (
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/project"
)

// rust is Rust. Modules are found where the compiler looks by default; macros
// are not expanded.
type rust struct{}

func (r rust) module(q *query, at Decl, from string) value {
	segments := strings.Split(string(dotted(from)), ".")
	v := q.name(at, segments[0], aQualifier)
	if !v.known() { // "use a_crate;" binds the very name that it starts with
		v = r.crate(q, segments[0])
	}
	if !v.known() { // in the 2015 edition a path starts at the crate's root
		v = q.member(r.crateRoot(q, at), segments[0], aQualifier)
	}
	if !v.known() {
		v = foreign(segments[0], "")
	}
	for _, name := range segments[1:] {
		v = q.member(v, name, aQualifier)
	}
	return v
}

// keepsType reports whether steps start with a call that gives its receiver's
// type, and is mostly derived rather than written.
func keepsType(steps []model.Step) bool {
	return len(steps) > 1 && steps[1].Op == model.OpCall && slices.Contains([]string{"clone", "default", "from"}, steps[0].Name)
}

func isPathKeyword(name string) bool {
	return name == "crate" || name == "$crate" || name == "self" || name == "super"
}

func (r rust) keyword(q *query, at Decl, name string) value {
	switch name {
	case "self":
		return valueOf(r.enclosing(at))
	case "super":
		return r.parentModule(q, r.enclosing(at))
	default:
		return r.crateRoot(q, at)
	}
}

func (r rust) global(q *query, at Decl, name string, w want) value {
	if v := r.crate(q, name); v.known() && w != aCallable {
		return v
	}
	if v := q.starred(r.enclosing(at), name, w); v.known() || w != aCallable {
		return v
	}
	return r.macro(q, at, name)
}

// crate returns the root of a crate of the source, or one of the compiler's own.
func (rust) crate(q *query, name string) value {
	for _, p := range q.projectsOf(project.Cargo) {
		if p.Kind == project.Cargo && p.Name == name && len(p.Entries) > 0 {
			return q.firstFile(p.Entries[0])
		}
	}
	if name == "std" || name == "core" || name == "alloc" {
		return foreign(name, "")
	}
	return value{}
}

// macro prefers the nearest, since a macro's scope is the text after it and not a module.
func (rust) macro(q *query, at Decl, name string) value {
	all := q.inTable(rustMacros, "", name)
	for _, near := range []func(Decl) bool{
		func(d Decl) bool { return d.File == at.File },
		func(d Decl) bool { return q.sameCrate(d, at) },
	} {
		if found := slices.DeleteFunc(slices.Clone(all), func(d Decl) bool { return !near(d) }); len(found) > 0 {
			return valueOf(found...)
		}
	}
	return valueOf(keep(all, func(s *model.Declaration) bool { return s.Flags.Has(model.Exported) })...)
}

// public finds what a wildcard takes from a module that is not above it: what
// that declares or passes on, but not what it imports for itself.
func (r rust) public(q *query, module Decl, name string, w want) value {
	if module.File == nil || module.Index != model.None && !module.is(model.Module) {
		return q.member(valueOf(module), name, w)
	}
	return q.once(stepPublic, module, name, w, func() value {
		if len(q.declared(module, name))+len(q.exportsOf(module, name)) > 0 {
			return q.bound(module, name, w)
		}
		for _, further := range q.stars(module) {
			if v := r.public(q, further, name, w); further.File != nil && v.known() {
				return v
			}
		}
		return value{}
	})
}

// enclosing returns the inline module or the file that at is in.
func (rust) enclosing(at Decl) Decl {
	for at.Index != model.None && !at.is(model.Module) {
		at = at.parent()
	}
	return at
}

func (r rust) parentModule(q *query, module Decl) value {
	if module.Index != model.None {
		return valueOf(r.enclosing(module.parent()))
	}
	file := module.File.Path
	dir := path.Dir(file)
	if r.isRoot(q, file) || path.Base(file) == "mod.rs" && dir == "." {
		return value{}
	}
	if path.Base(file) == "mod.rs" {
		dir = path.Dir(dir)
	}
	candidates := []string{path.Join(dir, "mod.rs"), dir + ".rs", path.Join(dir, "lib.rs"), path.Join(dir, "main.rs")}
	if p := q.projectsOf(project.Cargo).Owner(project.Cargo, file); p != nil {
		candidates = append(candidates, slices.DeleteFunc(slices.Clone(p.Entries), func(entry string) bool { return path.Dir(entry) != dir })...)
	}
	return q.firstFile(candidates...)
}

func (rust) isRoot(q *query, file string) bool {
	p := q.projectsOf(project.Cargo).Owner(project.Cargo, file)
	return path.Base(file) == "lib.rs" || path.Base(file) == "main.rs" || p != nil && slices.Contains(p.Entries, file)
}

func (r rust) crateRoot(q *query, at Decl) value {
	root := valueOf(at.File.whole())
	for range maxDepth {
		parent := r.parentModule(q, root.decls[0])
		if !parent.known() {
			break
		}
		root = parent
	}
	return root
}

// openModules replaces each "mod name;" with its file.
func (r rust) openModules(q *query, decls []Decl) []Decl {
	for i, d := range decls {
		if d.is(model.Module) {
			if file := r.moduleFile(q, d.parent(), d.symbol().Name); file.known() {
				decls[i] = file.decls[0]
			}
		}
	}
	return decls
}

func (r rust) moduleFile(q *query, parent Decl, name string) value {
	if parent.Index != model.None {
		name = strings.ReplaceAll(parent.File.Qualified[parent.Index], ".", "/") + "/" + name
	}
	file := parent.File.Path
	dir := strings.TrimSuffix(file, ".rs")
	if path.Base(file) == "mod.rs" || !r.parentModule(q, parent.File.whole()).known() {
		dir = path.Dir(file)
	}
	v := q.firstFile(path.Join(dir, name+".rs"), path.Join(dir, name, "mod.rs"))
	if v.known() && v.decls[0].File == parent.File {
		return value{}
	}
	return v
}

func (r rust) inModule(q *query, module value, name string, w want) value {
	d := module.decls[0]
	if name == "super" {
		return r.parentModule(q, d)
	}
	if v := q.bound(d, name, w); v.known() {
		return v
	}
	if v := q.starred(d, name, w); v.known() {
		return v
	}
	if w == aQualifier || w == anything { // a macro may have declared it
		if v := r.moduleFile(q, d, name); v.known() {
			return v
		}
	}
	if d.Index == model.None && r.isRoot(q, d.File.Path) { // where #[macro_export] puts them
		return q.narrow(r.macro(q, d, name).decls, w)
	}
	return value{}
}

func (rust) offered(q *query, f *File) []string {
	var names []string
	for _, module := range q.starClosure(f) {
		for _, s := range module.File.Symbols {
			if s.Parent == module.Index && s.Flags.Has(model.Exported) && s.Kind != model.Impl {
				names = append(names, s.Name)
			}
		}
		for _, e := range module.File.Exports {
			if e.In == module.Index {
				names = append(names, e.Name)
			}
		}
	}
	return names
}

// implType returns the type that an impl block adds to.
func (q *query) implType(impl Decl) value {
	return q.eval(impl.parent(), dotted(impl.symbol().Name), aType)
}

// impls returns the impl blocks of a Rust type, those for no trait first.
func (q *query) impls(d Decl) []Decl {
	s := d.symbol()
	if s == nil || d.File.Language != model.Rust || !s.Kind.IsType() {
		return nil
	}
	return q.once(stepImpls, d, "", anything, func() value { return valueOf(q.findImpls(d)...) }).decls
}

func (q *query) findImpls(d Decl) []Decl {
	var inherent, forTraits []Decl
	for _, impl := range q.inTable(rustImpls, "", d.symbol().Name) {
		// A name that cannot be followed lost its path, as in "impl crate::a::T".
		if types := q.implType(impl).decls; len(types) > 0 && !slices.Contains(types, d) || len(types) == 0 && !q.sameCrate(impl, d) {
			continue
		}
		if len(impl.symbol().Implements) == 0 {
			inherent = append(inherent, impl)
		} else {
			forTraits = append(forTraits, impl)
		}
	}
	return append(inherent, forTraits...)
}

func (q *query) sameCrate(a, b Decl) bool {
	return rust{}.crateRoot(q, a).decls[0] == rust{}.crateRoot(q, b).decls[0]
}

// implMembers lets a type's own method hide those of its traits.
func (rust) implMembers(q *query, d Decl, name string) []Decl {
	var members []Decl
	inherent := false
	for _, impl := range q.impls(d) {
		forTrait := len(impl.symbol().Implements) > 0
		if forTrait && inherent {
			break
		}
		members = append(members, q.declared(impl, name)...)
		inherent = !forTrait && len(members) > 0
	}
	return members
}

func (rust) exported(q *query, f *File, name string) []Decl { return q.moduleMember(f, name) }
