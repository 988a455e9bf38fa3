package gotypes

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"
)

// build holds the packages checked so far for one platform.
type build struct {
	*Checker
	platform platform
	roots    Roots
	folders  map[string]*folder
	outside  map[string]*types.Package // by import path; nil while it is being checked
	stubs    map[string]*types.Package
	depth    int // of imports being checked
}

// folder is one package of the source.
type folder struct {
	library  []*file // its files, without tests
	types    *types.Package
	checking bool
	uses     map[*ast.Ident]token.Pos
}

func (c *Checker) newBuild(p platform, roots Roots) *build {
	return &build{
		Checker: c, platform: p, roots: roots, folders: map[string]*folder{},
		outside: map[string]*types.Package{}, stubs: map[string]*types.Package{},
	}
}

// buildOf returns a build that includes f, if a common platform's does.
func (c *Checker) buildOf(f *file) *build { return c.buildFor(f.platform()) }

func (c *Checker) buildFor(p platform) *build {
	if c.builds[p] == nil {
		c.builds[p] = c.newBuild(p, c.roots)
	}
	return c.builds[p]
}

func (b *build) folder(dir string) *folder {
	if b.folders[dir] != nil {
		return b.folders[dir]
	}
	library := b.filesIn(dir, false)
	if len(library) > 0 {
		name := library[0].syntax.Name.Name
		library = slices.DeleteFunc(library, func(f *file) bool { return f.syntax.Name.Name != name })
	}
	b.folders[dir] = &folder{library: library}
	return b.folders[dir]
}

// filesIn returns a folder's tests, or its other files, that this platform builds.
func (b *build) filesIn(dir string, tests bool) []*file {
	var files []*file
	for _, name := range b.dirs[dir] {
		if strings.HasSuffix(name, "_test.go") != tests || !b.platform.builds(path.Base(name), []byte("package p")) {
			continue
		}
		if f := b.file(name); f.builtFor(b.platform) && f.syntax.Name.Name != "" {
			files = append(files, f)
		}
	}
	return files
}

// withTests returns the files of a package with its own tests, and those of package p_test.
func (b *build) withTests(dir string) (internal, external []*file) {
	internal = slices.Clone(b.folder(dir).library)
	for _, f := range b.filesIn(dir, true) {
		if strings.HasSuffix(f.syntax.Name.Name, "_test") {
			external = append(external, f)
		} else {
			internal = append(internal, f)
		}
	}
	return internal, external
}

// packageIn returns the declarations of the package in dir. It is nil for an
// import cycle, and once ctx is done.
func (b *build) packageIn(ctx context.Context, dir string) *types.Package {
	p := b.folder(dir)
	if p.types == nil && !p.checking {
		p.checking = true
		p.types = b.check(ctx, dir, p.library, nil)
		p.checking = false
	}
	return p.types
}

// usesIn returns where each identifier in dir is declared, bodies and tests
// included. One that declares a name maps to no position.
func (b *build) usesIn(ctx context.Context, dir string) map[*ast.Ident]token.Pos {
	p := b.folder(dir)
	if p.uses != nil {
		return p.uses
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}, Defs: map[*ast.Ident]types.Object{}}
	internal, external := b.withTests(dir)
	b.check(ctx, dir, internal, info)
	b.check(ctx, dir+"_test", external, info)
	if ctx.Err() != nil {
		return nil
	}
	p.uses = make(map[*ast.Ident]token.Pos, len(info.Defs)+len(info.Uses))
	for ident := range info.Defs {
		p.uses[ident] = token.NoPos
	}
	for ident, object := range info.Uses {
		p.uses[ident] = object.Pos()
	}
	return p.uses
}

// check type-checks files, with their bodies if info is given. Errors are
// expected, and go/types reads on past them. It returns nil once ctx is done,
// so that nothing half-checked is kept.
func (b *build) check(ctx context.Context, name string, files []*file, info *types.Info) (pkg *types.Package) {
	const deepestImport = 500
	if ctx.Err() != nil || b.depth > deepestImport {
		return nil
	}
	b.depth++
	defer func() {
		b.depth--
		// go/types has been known to panic on code that does not compile.
		if recover() != nil || ctx.Err() != nil {
			pkg = nil
		}
	}()
	config := types.Config{
		IgnoreFuncBodies: info == nil, FakeImportC: true, Error: func(error) {},
		Importer: importer(func(importPath string) *types.Package {
			if found := b.load(ctx, importPath); found != nil {
				return found
			}
			return b.stub(importPath, files)
		}),
	}
	breakGenericCycles(files)
	var trees []*ast.File
	for _, f := range files {
		trees = append(trees, f.syntax)
	}
	pkg, _ = config.Check(name, b.fset, trees, info)
	return pkg
}

// object returns what go/types made of a declaration, or nil.
func (b *build) object(ctx context.Context, d *declaration) types.Object {
	dir := path.Dir(d.file.path)
	var pkg *types.Package
	if slices.Contains(b.folder(dir).library, d.file) {
		pkg = b.packageIn(ctx, dir)
	} else if internal, external := b.withTests(dir); slices.Contains(external, d.file) {
		pkg = b.check(ctx, dir, external, nil)
	} else { // a test, or a file behind a build tag; it comes first so that its names win
		others := slices.DeleteFunc(internal, func(f *file) bool { return f == d.file })
		pkg = b.check(ctx, dir, append([]*file{d.file}, others...), nil)
	}
	if pkg == nil {
		return nil
	}
	if d.owner == "" {
		return pkg.Scope().Lookup(d.name.Name)
	}
	if owner := pkg.Scope().Lookup(d.owner); owner != nil {
		member, _, _ := types.LookupFieldOrMethod(owner.Type(), true, pkg, d.name.Name)
		return member
	}
	return nil
}
