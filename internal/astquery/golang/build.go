package golang

import (
	"context"
	"go/ast"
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

// folder is one package of the source, with its tests.
type folder struct {
	dir                      string
	library, tests, external []*file // external tests are in package p_test
	types                    *types.Package
	checking                 bool
	uses                     map[*ast.Ident]types.Object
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
	p := &folder{dir: dir}
	for _, name := range b.dirs[dir] {
		switch f := b.file(name); {
		case !f.builtFor(b.platform) || f.syntax.Name.Name == "":
		case !f.isTest():
			if len(p.library) == 0 || p.library[0].syntax.Name.Name == f.syntax.Name.Name {
				p.library = append(p.library, f)
			}
		case strings.HasSuffix(f.syntax.Name.Name, "_test"):
			p.external = append(p.external, f)
		default:
			p.tests = append(p.tests, f)
		}
	}
	b.folders[dir] = p
	return p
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

// usesIn returns what each identifier in dir stands for, bodies and tests
// included. One that declares a name maps to nil.
func (b *build) usesIn(ctx context.Context, dir string) map[*ast.Ident]types.Object {
	p := b.folder(dir)
	if p.uses != nil {
		return p.uses
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}, Defs: map[*ast.Ident]types.Object{}}
	b.check(ctx, dir, slices.Concat(p.library, p.tests), info)
	b.check(ctx, dir+"_test", p.external, info)
	if ctx.Err() != nil {
		return nil
	}
	for ident := range info.Defs {
		if info.Uses[ident] == nil {
			info.Uses[ident] = nil
		}
	}
	p.uses = info.Uses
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
	switch p := b.folder(dir); {
	case slices.Contains(p.library, d.file):
		pkg = b.packageIn(ctx, dir)
	case slices.Contains(p.external, d.file):
		pkg = b.check(ctx, dir, p.external, nil)
	default: // a test, or a file behind a build tag; it comes first so that its names win
		pkg = b.check(ctx, dir, slices.Concat([]*file{d.file}, slices.DeleteFunc(slices.Concat(p.library, p.tests), func(f *file) bool { return f == d.file })), nil)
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
