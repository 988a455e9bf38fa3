package gotypes

import (
	"context"
	"go/ast"
	"go/types"
	"maps"
	"path"
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// mentioning returns the files in which d's name can stand for d.
func (b *build) mentioning(ctx context.Context, d *declaration) []*file {
	names := b.paths
	if !d.name.IsExported() {
		names = b.dirs[path.Dir(d.file.path)]
	}
	names, _ = b.source.Mentioning(ctx, names, d.name.Name) // the caller reports a done ctx
	var files []*file
	for _, name := range names {
		// What is not a member can only be named by its package or an importer.
		if f := b.file(name); d.owner != "" || b.sees(f, path.Dir(d.file.path)) {
			files = append(files, f)
		}
	}
	return files
}

func (b *build) sees(f *file, dir string) bool {
	return path.Dir(f.path) == dir || slices.ContainsFunc(f.syntax.Imports, func(spec *ast.ImportSpec) bool {
		quoted := spec.Path.Value
		return len(quoted) > 2 && b.ownDir(quoted[1:len(quoted)-1]) == dir
	})
}

// implements reports whether t or *t has the methods of an interface that has
// some. types.Implements would say yes to any type that it could not check.
func implements(t, contract types.Type) bool {
	body, ok := contract.Underlying().(*types.Interface)
	if !ok || body.NumMethods() == 0 {
		return false
	}
	named, ok := types.Unalias(contract).(*types.Named)
	generic := ok && named.TypeParams().Len() > 0 && named.TypeArgs().Len() == 0
	for want := range body.Methods() {
		found, _, _ := types.LookupFieldOrMethod(t, true, want.Pkg(), want.Name())
		have, ok := found.(*types.Func)
		if !ok || !types.Identical(have.Type(), want.Type()) && (!generic || !sameArity(have.Signature(), want.Signature())) {
			return false
		}
	}
	return true
}

func sameArity(a, b *types.Signature) bool {
	return a.Params().Len() == b.Params().Len() && a.Results().Len() == b.Results().Len()
}

// implementations finds the types that implement an interface or, for one of
// its methods, their methods.
func (b *build) implementations(ctx context.Context, d *declaration) model.Answer {
	contract := d
	if i := slices.IndexFunc(d.file.declarations(), func(o *declaration) bool { return o.owner == "" && o.name.Name == d.owner }); i >= 0 {
		contract = d.file.declarations()[i]
	}
	object := b.object(ctx, contract)
	if object == nil || !types.IsInterface(object.Type()) {
		return model.Answer{Warnings: []string{contract.name.Name + " is not an interface; get_extensions finds the types that embed it."}}
	}
	var answer model.Answer
	for _, name := range b.namedTypes(ctx) {
		if types.IsInterface(name.Type()) || !implements(name.Type(), object.Type()) {
			continue
		}
		var found types.Object = name
		if d != contract {
			found, _, _ = types.LookupFieldOrMethod(name.Type(), true, object.Pkg(), d.name.Name)
		}
		if found == nil {
			continue
		}
		if declared := b.declarationAt(found.Pos()); declared != nil && declared != d {
			answer.Results = append(answer.Results, declared.describe())
		}
	}
	var missing []string
	for _, part := range embeds(object.Type()) {
		if named, ok := part.(*types.Named); ok && named.Obj().Pkg() != nil && b.stubs[named.Obj().Pkg().Path()] == named.Obj().Pkg() {
			missing = append(missing, named.String())
		}
	}
	answer.Warnings = model.Warn("The methods of these missing interfaces were not required", missing)
	return answer
}

// namedTypes returns the package-level types that the source defines outside tests.
func (b *build) namedTypes(ctx context.Context) []*types.TypeName {
	var names []*types.TypeName
	for _, dir := range slices.Sorted(maps.Keys(b.dirs)) {
		if !isBuiltDir(dir) || ctx.Err() != nil {
			continue
		}
		if pkg := b.packageIn(ctx, dir); pkg != nil {
			for _, name := range pkg.Scope().Names() {
				if object, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok && !object.IsAlias() {
					names = append(names, object)
				}
			}
		}
	}
	return names
}

func (b *build) extensions(ctx context.Context, d *declaration) []model.Result {
	var results []model.Result
	for _, f := range b.mentioning(ctx, d) {
		for _, child := range f.declarations() {
			if slices.ContainsFunc(child.embedded(), func(parent ast.Expr) bool {
				name := baseName(parent)
				return name.Name == d.name.Name && b.refersTo(ctx, f, name, d)
			}) {
				results = append(results, child.describe())
			}
		}
	}
	return results
}

func (b *build) refersTo(ctx context.Context, f *file, name *ast.Ident, d *declaration) bool {
	info := b.infoOf(ctx, f)
	return info != nil && info.Uses[name] != nil && info.Uses[name].Pos() == d.name.Pos()
}

// Implementers implements [model.Matcher].
func (c *Checker) Implementers(ctx context.Context, contract model.Site) ([]model.Site, error) {
	return c.matching(ctx, contract, func(subject, other types.Type) bool { return !types.IsInterface(other) && implements(other, subject) })
}

// Implemented implements [model.Matcher].
func (c *Checker) Implemented(ctx context.Context, typ model.Site) ([]model.Site, error) {
	return c.matching(ctx, typ, func(subject, other types.Type) bool { return implements(subject, other) })
}

// matching returns the source's types that pass, beside the one declared at site.
func (c *Checker) matching(ctx context.Context, site model.Site, pass func(subject, other types.Type) bool) (sites []model.Site, _ error) {
	b := c.buildFor(variant{platform: defaultPlatform()})
	var subject types.Object
	if d := c.declaredAt(site); d != nil {
		b = c.buildOf(d.file)
		subject = b.object(ctx, d)
	}
	named := b.namedTypes(ctx)
	if site.Source != c.source {
		importPath := ImportPath(site.Source, c.of(site.Source).projects, site.File)
		if pkg := b.dependencyAt(ctx, address{site.Source, path.Dir(site.File)}, importPath); pkg != nil {
			subject = pkg.Scope().Lookup(site.Word())
		}
	}
	for _, other := range named {
		if subject != nil && pass(subject.Type(), other.Type()) {
			sites = append(sites, c.fileAt(other.Pos()).site(other.Pos()))
		}
	}
	return sites, ctx.Err()
}
