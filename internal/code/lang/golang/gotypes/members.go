package gotypes

import (
	"context"
	"go/types"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// member is a field or method that a selector can reach.
type member struct {
	types.Object
	promoted bool
}

// pointee looks through aliases and one pointer.
func pointee(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return types.Unalias(t)
}

// methodsOf returns the methods of an addressable value of type t.
func methodsOf(t types.Type) *types.MethodSet {
	if types.IsInterface(t) {
		return types.NewMethodSet(t)
	}
	return types.NewMethodSet(types.NewPointer(t))
}

// embeds returns t and every type that it embeds at any depth, once each.
func embeds(t types.Type) []types.Type {
	const most = 1000
	all := []types.Type{t}
	add := func(parent types.Type) {
		if parent = pointee(parent); len(all) < most && !slices.Contains(all, parent) {
			all = append(all, parent)
		}
	}
	for i := 0; i < len(all); i++ {
		switch body := all[i].Underlying().(type) {
		case *types.Struct:
			for field := range body.Fields() {
				if field.Embedded() {
					add(field.Type())
				}
			}
		case *types.Interface:
			for parent := range body.EmbeddedTypes() {
				add(parent)
			}
		}
	}
	return all
}

// membersOf returns t's fields and then its methods, promoted ones included.
func membersOf(t types.Type) []member {
	t = pointee(t)
	var members []member
	for _, part := range embeds(t) {
		body, ok := part.Underlying().(*types.Struct)
		if !ok {
			continue
		}
		for field := range body.Fields() {
			if found, index, _ := types.LookupFieldOrMethod(t, true, field.Pkg(), field.Name()); found == field {
				members = append(members, member{field, len(index) > 1})
			}
		}
	}
	for method := range methodsOf(t).Methods() {
		members = append(members, member{method.Obj(), len(method.Index()) > 1})
	}
	return members
}

// member returns the declaration of a field or method of the type that d declares.
func (b *build) member(ctx context.Context, d *declaration, name string) *declaration {
	for _, own := range d.file.declarations() {
		if own.owner == d.name.Name && own.name.Name == name {
			return own // the common case needs no type checking
		}
	}
	if object := b.object(ctx, d); object != nil {
		for _, m := range membersOf(object.Type()) {
			if m.Name() == name {
				return b.anyFileAt(m.Pos()).declarationAt(m.Pos())
			}
		}
	}
	return nil
}

// spell writes a type as code in package from would.
func spell(t types.Type, from *types.Package) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p == from {
			return ""
		}
		return p.Name()
	})
}

func (b *build) signature(ctx context.Context, d *declaration) []model.Result {
	r := d.describe()
	if d.funcType() != nil {
		return []model.Result{r}
	}
	object := b.object(ctx, d)
	if object == nil {
		return nil
	}
	function, ok := object.Type().Underlying().(*types.Signature)
	if !ok {
		return nil
	}
	for i := range function.Params().Len() {
		v := function.Params().At(i)
		p := model.Parameter{Name: v.Name(), Type: spell(v.Type(), object.Pkg())}
		if p.Rest = function.Variadic() && i == function.Params().Len()-1; p.Rest {
			p.Type = strings.TrimPrefix(p.Type, "[]")
		}
		r.Parameters = append(r.Parameters, p)
	}
	if results := function.Results(); results.Len() == 1 {
		r.ReturnType = spell(results.At(0).Type(), object.Pkg())
	} else if results.Len() > 1 {
		r.ReturnType = spell(results, object.Pkg())
	}
	return []model.Result{r}
}

// resolve lists the members that the source declares. Those of an embedded type
// from elsewhere are another package's to describe.
func (b *build) resolve(ctx context.Context, d *declaration) model.Answer {
	r := d.describe()
	object := b.object(ctx, d)
	if object == nil {
		return model.Answer{Results: []model.Result{r}}
	}
	for _, m := range membersOf(object.Type()) {
		if b.fileAt(m.Pos()) == nil {
			continue
		}
		p := model.Property{Name: m.Name(), Type: spell(m.Type(), object.Pkg())}
		if declared := b.declarationAt(m.Pos()); declared != nil {
			p.Doc = model.Summary(declared.doc.Text())
			if declared.owner != d.name.Name {
				p.From = declared.owner
			}
		}
		r.Properties = append(r.Properties, p)
	}
	r.Implements = implemented(object)
	var foreign []string
	for _, part := range embeds(pointee(object.Type())) {
		if named, ok := part.(*types.Named); ok && b.fileAt(named.Obj().Pos()) == nil {
			foreign = append(foreign, named.String())
		}
	}
	return model.Answer{Results: []model.Result{r}, Warnings: model.Warn(model.WarnNotListed, foreign)}
}

// implemented names the interfaces of its own package that a type implements.
func implemented(object types.Object) []string {
	if _, isType := object.(*types.TypeName); !isType || types.IsInterface(object.Type()) {
		return nil
	}
	var names []string
	scope := object.Pkg().Scope()
	for _, name := range scope.Names() {
		if other, isType := scope.Lookup(name).(*types.TypeName); isType && implements(object.Type(), other.Type()) {
			names = append(names, name)
		}
	}
	return names
}
