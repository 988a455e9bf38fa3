package rust

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// externPrefix starts a path that no module of the file can hide.
const externPrefix = "::"

func findModule(q *resolve.Query, at resolve.Decl, from string) resolve.Value {
	segments := strings.Split(string(resolve.Dotted(from)), ".")
	var v resolve.Value
	if !strings.HasPrefix(from, externPrefix) {
		v = q.Name(at, segments[0], resolve.WantQualifier)
	}
	if !v.Known() { // "use a_crate;" binds the very name that it starts with
		v = fromTop(q, at, segments[0])
	}
	for _, name := range segments[1:] {
		v = q.Member(v, name, resolve.WantQualifier)
	}
	return v
}

// fromTop finds a crate or, as in the 2015 edition, an item at the root of at's own.
func fromTop(q *resolve.Query, at resolve.Decl, name string) resolve.Value {
	if v := findCrate(q, at, name); v.Known() {
		return v
	}
	other := openCrate(q, at, name)
	if other.IsForeign() && mayBeOf2015(q, at.File.Path) {
		if own := q.Member(crateRoot(q, at), name, resolve.WantQualifier); own.Known() {
			return own
		}
	}
	return other
}

func mayBeOf2015(q *resolve.Query, file string) bool {
	p := q.Projects().Owner(searchdocs.Crates, file)
	if p == nil {
		return true
	}
	manifest := q.Source().Read(path.Join(p.Dir, "Cargo.toml"))
	return !model.HasWord(manifest, "edition") || bytes.Contains(manifest, []byte(`"2015"`))
}

func isPathKeyword(name string) bool {
	return name == "crate" || name == "$crate" || name == "self" || name == "super"
}

func keyword(q *resolve.Query, at resolve.Decl, name string) (resolve.Value, bool) {
	crate, isExtern := strings.CutPrefix(name, externPrefix)
	if !isExtern && !isPathKeyword(name) {
		return resolve.Value{}, false
	}
	return q.Remember(at, name, resolve.WantQualifier, func() resolve.Value {
		switch {
		case isExtern:
			return fromTop(q, at, crate)
		case name == "self":
			return resolve.ValueOf(enclosingModule(at))
		case name == "super":
			return parentModule(q, enclosingModule(at))
		}
		return crateRoot(q, at)
	}), true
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

func isModule(d resolve.Decl) bool {
	return d.File != nil && (d.Index == model.None || d.Is(model.Module))
}

// enclosingModule returns the inline module or the file that at is in.
func enclosingModule(at resolve.Decl) resolve.Decl {
	for !isModule(at) {
		at = at.Parent()
	}
	return at
}

func parentModule(q *resolve.Query, module resolve.Decl) resolve.Value {
	if module.Index != model.None {
		return resolve.ValueOf(enclosingModule(module.Parent()))
	}
	if parent, _ := parentFile(q.At(module), module.File.Path); parent != nil {
		return resolve.ValueOf(parent.Whole())
	}
	return resolve.Value{}
}

// parentFile returns the file that declares a file as a module. If none is seen to,
// as where a macro does, it returns the likeliest.
func parentFile(q *resolve.Query, file string) (parent *resolve.File, declares bool) {
	dir, name := path.Dir(file), strings.TrimSuffix(path.Base(file), ".rs")
	if isRoot(q, file) || name == "mod" && dir == "." {
		return nil, false
	}
	if name == "mod" {
		dir, name = path.Dir(dir), path.Base(dir)
	}
	candidates := []string{path.Join(dir, "mod.rs"), dir + ".rs", path.Join(dir, "lib.rs"), path.Join(dir, "main.rs")}
	if p := q.Projects().Owner(searchdocs.Crates, file); p != nil {
		candidates = append(candidates, slices.DeleteFunc(slices.Clone(p.Entries), func(entry string) bool { return path.Dir(entry) != dir })...)
	}
	for _, candidate := range slices.DeleteFunc(candidates, func(file string) bool { return !q.Source().Has(file) }) {
		f := q.File(candidate)
		if slices.ContainsFunc(q.Declared(f.Whole(), name), func(d resolve.Decl) bool { return d.Is(model.Module) && d.Declaration().Type == "" }) {
			return f, true
		}
		if parent == nil {
			parent = f
		}
	}
	return parent, false
}

func isRoot(q *resolve.Query, file string) bool {
	p := q.Projects().Owner(searchdocs.Crates, file)
	return path.Base(file) == "lib.rs" || path.Base(file) == "main.rs" || p != nil && slices.Contains(p.Entries, file)
}

func crateRoot(q *resolve.Query, at resolve.Decl) resolve.Value {
	return q.Remember(at.File.Whole(), "<root>", resolve.WantAny, func() resolve.Value {
		if parent := parentModule(q, at.File.Whole()); parent.Known() {
			if root := crateRoot(q, parent.Decls[0]); root.Known() {
				return root
			}
		}
		return resolve.ValueOf(at.File.Whole())
	})
}

func sameCrate(q *resolve.Query, a, b resolve.Decl) bool {
	return slices.Equal(crateRoot(q, a).Decls, crateRoot(q, b).Decls)
}

// bodiesOf returns all that hold a module's items: cfg may choose among several of one name.
func bodiesOf(q *resolve.Query, module resolve.Decl) (bodies []resolve.Decl) {
	if !module.Is(model.Module) {
		return []resolve.Decl{module}
	}
	for _, part := range q.Parts(module) {
		bodies = append(bodies, moduleBodies(q.At(part), part)...)
	}
	return bodies
}

// moduleBodies returns the file of a module that has one. The module itself stands
// for what could not be read.
func moduleBodies(q *resolve.Query, module resolve.Decl) []resolve.Decl {
	var files []resolve.Decl
	switch s := module.Declaration(); {
	case !s.Flags.Has(model.Abstract):
	case s.Type == "" || s.Type == string(model.Unknown):
		files = moduleFile(q, module.Parent(), s.Name).Decls
	case s.Parent == model.None:
		files = q.FirstFile(path.Join(path.Dir(module.File.Path), s.Type)).Decls
	}
	if len(files) == 0 || module.Declaration().Type == string(model.Unknown) {
		return append(files, module)
	}
	return files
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

// moduleName returns the path of a file's module, from its crate's name.
func moduleName(r *resolve.Resolver, f *resolve.File) string {
	q, names, file := r.Ask(f), []string{}, f.Path
	for parent, _ := parentFile(q, file); parent != nil && len(names) < resolve.MaxDepth; parent, _ = parentFile(q, file) {
		names, file = append(names, path.Base(strings.TrimSuffix(strings.TrimSuffix(file, "/mod.rs"), ".rs"))), parent.Path
	}
	crate := "crate"
	if p := r.Projects().Owner(searchdocs.Crates, file); p != nil && slices.Contains(p.Entries, file) {
		crate = p.Name
	}
	names = append(names, crate)
	slices.Reverse(names)
	return strings.Join(names, "::")
}
