package rust

import (
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

func findModule(q *resolve.Query, at resolve.Decl, from string) resolve.Value {
	segments := strings.Split(string(resolve.Dotted(from)), ".")
	v := q.Name(at, segments[0], resolve.WantQualifier)
	if !v.Known() { // "use a_crate;" binds the very name that it starts with
		v = findCrate(q, at, segments[0])
	}
	if !v.Known() { // in the 2015 edition a path starts at the crate's root
		v = q.Member(crateRoot(q, at), segments[0], resolve.WantQualifier)
	}
	if !v.Known() {
		v = openCrate(q, at, segments[0])
	}
	for _, name := range segments[1:] {
		v = q.Member(v, name, resolve.WantQualifier)
	}
	return v
}

func isPathKeyword(name string) bool {
	return name == "crate" || name == "$crate" || name == "self" || name == "super"
}

func pathKeyword(q *resolve.Query, at resolve.Decl, name string) resolve.Value {
	switch name {
	case "self":
		return resolve.ValueOf(enclosingModule(at))
	case "super":
		return parentModule(q, enclosingModule(at))
	default:
		return crateRoot(q, at)
	}
}

func findGlobal(q *resolve.Query, at resolve.Decl, name string, w resolve.Want) resolve.Value {
	if v := findCrate(q, at, name); v.Known() && w != resolve.WantCallable {
		return v
	}
	if v := q.Starred(enclosingModule(at), name, w); v.Known() {
		return v
	}
	if w == resolve.WantQualifier && !extract.IsCapitalized(name) {
		if v := openCrate(q, at, name); !v.IsForeign() {
			return v
		}
	}
	if w != resolve.WantCallable {
		return resolve.Value{}
	}
	return findMacro(q, at, name)
}

// findCrate returns the root of a crate of the source, or one of the compiler's own.
func findCrate(q *resolve.Query, at resolve.Decl, name string) resolve.Value {
	for _, p := range q.Projects() {
		if p.Ecosystem == searchdocs.Crates && p.Name == name && len(p.Entries) > 0 {
			return q.FirstFile(p.Entries[0])
		}
	}
	if name == "std" || name == "core" || name == "alloc" {
		return openCrate(q, at, name)
	}
	return resolve.Value{}
}

// openCrate returns the root of another package's crate, or a foreign module.
func openCrate(q *resolve.Query, at resolve.Decl, name string) resolve.Value {
	providers, unread := q.Open(at, searchdocs.Crates, name)
	for _, p := range providers {
		if root := q.In(p.Source).FirstFile(p.Subpath); root.Known() {
			return root
		}
	}
	if unread.Known() {
		return unread
	}
	return resolve.Foreign(name, "")
}

// findMacro prefers the nearest, since a macro's scope is the text after it and not a module.
func findMacro(q *resolve.Query, at resolve.Decl, name string) resolve.Value {
	all := q.InTable(rustMacros, "", name)
	for _, near := range []func(resolve.Decl) bool{
		func(d resolve.Decl) bool { return d.File == at.File },
		func(d resolve.Decl) bool { return sameCrate(q, d, at) },
	} {
		if found := slices.DeleteFunc(slices.Clone(all), func(d resolve.Decl) bool { return !near(d) }); len(found) > 0 {
			return resolve.ValueOf(found...)
		}
	}
	return resolve.ValueOf(resolve.Keep(all, func(s *model.Declaration) bool { return s.Flags.Has(model.Exported) })...)
}

// publicIn finds what a wildcard takes from a module that is not above it: what
// that declares or passes on, but not what it imports for itself.
func publicIn(q *resolve.Query, module resolve.Decl, name string, w resolve.Want) resolve.Value {
	if module.File == nil || module.Index != model.None && !module.Is(model.Module) {
		return q.Member(resolve.ValueOf(module), name, w)
	}
	return q.Remember(module, name, w, func() resolve.Value {
		if len(q.Declared(module, name))+len(q.ExportsOf(module, name)) > 0 {
			return q.Bound(module, name, w)
		}
		for _, further := range q.Stars(module) {
			if v := publicIn(q, further, name, w); further.File != nil && v.Known() {
				return v
			}
		}
		return resolve.Value{}
	})
}

// enclosingModule returns the inline module or the file that at is in.
func enclosingModule(at resolve.Decl) resolve.Decl {
	for at.Index != model.None && !at.Is(model.Module) {
		at = at.Parent()
	}
	return at
}

func parentModule(q *resolve.Query, module resolve.Decl) resolve.Value {
	if module.Index != model.None {
		return resolve.ValueOf(enclosingModule(module.Parent()))
	}
	q = q.At(module)
	file := module.File.Path
	dir := path.Dir(file)
	if isRoot(q, file) || path.Base(file) == "mod.rs" && dir == "." {
		return resolve.Value{}
	}
	if path.Base(file) == "mod.rs" {
		dir = path.Dir(dir)
	}
	candidates := []string{path.Join(dir, "mod.rs"), dir + ".rs", path.Join(dir, "lib.rs"), path.Join(dir, "main.rs")}
	if p := q.Projects().Owner(searchdocs.Crates, file); p != nil {
		candidates = append(candidates, slices.DeleteFunc(slices.Clone(p.Entries), func(entry string) bool { return path.Dir(entry) != dir })...)
	}
	return q.FirstFile(candidates...)
}

func isRoot(q *resolve.Query, file string) bool {
	p := q.Projects().Owner(searchdocs.Crates, file)
	return path.Base(file) == "lib.rs" || path.Base(file) == "main.rs" || p != nil && slices.Contains(p.Entries, file)
}

func crateRoot(q *resolve.Query, at resolve.Decl) resolve.Value {
	root := resolve.ValueOf(at.File.Whole())
	for range resolve.MaxDepth {
		parent := parentModule(q, root.Decls[0])
		if !parent.Known() {
			break
		}
		root = parent
	}
	return root
}

func moduleFile(q *resolve.Query, parent resolve.Decl, name string) resolve.Value {
	if parent.Index != model.None {
		name = strings.ReplaceAll(parent.File.Qualified[parent.Index], ".", "/") + "/" + name
	}
	file := parent.File.Path
	dir := strings.TrimSuffix(file, ".rs")
	if path.Base(file) == "mod.rs" || !parentModule(q, parent.File.Whole()).Known() {
		dir = path.Dir(file)
	}
	v := q.FirstFile(path.Join(dir, name+".rs"), path.Join(dir, name, "mod.rs"))
	if v.Known() && v.Decls[0].File == parent.File {
		return resolve.Value{}
	}
	return v
}

func inModule(q *resolve.Query, module resolve.Value, name string, w resolve.Want) resolve.Value {
	d := module.Decls[0]
	if name == "super" {
		return parentModule(q, d)
	}
	if v := q.Bound(d, name, w); v.Known() {
		return v
	}
	if v := q.Starred(d, name, w); v.Known() {
		return v
	}
	if w == resolve.WantQualifier || w == resolve.WantAny { // a macro may have declared it
		if v := moduleFile(q, d, name); v.Known() {
			return v
		}
	}
	if d.Index == model.None && isRoot(q, d.File.Path) { // where #[macro_export] puts them
		return q.Narrow(findMacro(q, d, name).Decls, w)
	}
	return resolve.Value{}
}

func offered(q *resolve.Query, f *resolve.File) []string {
	var names []string
	for _, module := range q.StarClosure(f) {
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

// implsOf returns the impl blocks of a type, those for no trait first.
func implsOf(q *resolve.Query, d resolve.Decl) []resolve.Decl {
	var inherent, forTraits []resolve.Decl
	for _, impl := range q.InTable(rustImpls, "", d.Declaration().Name) {
		// A name that cannot be followed lost its path, as in "impl crate::a::T".
		if types := q.ImplType(impl).Decls; len(types) > 0 && !slices.Contains(types, d) || len(types) == 0 && !sameCrate(q, impl, d) {
			continue
		}
		if len(impl.Declaration().Implements) == 0 {
			inherent = append(inherent, impl)
		} else {
			forTraits = append(forTraits, impl)
		}
	}
	return append(inherent, forTraits...)
}

func sameCrate(q *resolve.Query, a, b resolve.Decl) bool {
	return crateRoot(q, a).Decls[0] == crateRoot(q, b).Decls[0]
}

// implMembers lets a type's own method hide those of its traits.
func implMembers(q *resolve.Query, d resolve.Decl, name string) []resolve.Decl {
	var members []resolve.Decl
	inherent := false
	for _, impl := range q.Impls(d) {
		forTrait := len(impl.Declaration().Implements) > 0
		if forTrait && inherent {
			break
		}
		members = append(members, q.Declared(impl, name)...)
		inherent = !forTrait && len(members) > 0
	}
	return members
}

// The scopes that all of a source's files share.
const (
	rustMacros = "macros"
	rustImpls  = "impls"
)

// nameRules find modules where the compiler looks by default. Macros are not expanded.
func nameRules() resolve.Rules {
	return resolve.Rules{
		Module: findModule, InModule: inModule, ModuleFile: moduleFile, Global: findGlobal,
		Attached: implMembers, Impls: implsOf, Offered: offered, Exported: (*resolve.Query).ModuleMember,
		Keyword: func(q *resolve.Query, at resolve.Decl, name string) (resolve.Value, bool) {
			if !isPathKeyword(name) {
				return resolve.Value{}, false
			}
			return q.Remember(at, name, resolve.WantQualifier, func() resolve.Value { return pathKeyword(q, at, name) }), true
		},
		InScope: func(q *resolve.Query, scope, _ resolve.Decl, name string, w resolve.Want) (resolve.Value, bool) {
			if scope.Index != model.None && !scope.Is(model.Module) {
				return resolve.Value{}, false
			}
			return q.Bound(scope, name, w), true // crates come before its wildcards
		},
		Starred: func(q *resolve.Query, module resolve.Value, from, name string, w resolve.Want) resolve.Value {
			if isPathKeyword(model.LastName(string(resolve.Dotted(from)))) {
				return q.Member(module, name, w)
			}
			return publicIn(q, module.Decls[0], name, w)
		},
		Entries: func(f *resolve.File, add func(resolve.TableKey, int)) {
			for i := range f.Symbols {
				if s := &f.Symbols[i]; s.Kind == model.Impl {
					add(resolve.TableKey{Scope: rustImpls, Name: s.Name}, i)
				} else if s.Kind == model.Macro {
					add(resolve.TableKey{Scope: rustMacros, Name: s.Name}, i)
				}
			}
		},
		Separate: []resolve.Want{resolve.WantType, resolve.WantQualifier}, KeepsType: []string{"clone", "default", "from"}, HasOpaqueModules: true, LacksOverloads: true,
	}
}
