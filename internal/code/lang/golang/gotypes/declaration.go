package gotypes

import (
	"cmp"
	"go/ast"
	"go/token"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// declaration is a package-level name, a method or a field, as written.
type declaration struct {
	file  *file
	name  *ast.Ident
	node  ast.Node // a FuncDecl, TypeSpec, ValueSpec or Field
	kind  string
	owner string
	doc   *ast.CommentGroup
}

func (f *file) declarations() []*declaration {
	if f.decls != nil {
		return f.decls
	}
	for _, decl := range f.syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			d := &declaration{file: f, name: decl.Name, node: decl, kind: "function", doc: decl.Doc}
			if decl.Recv.NumFields() > 0 {
				d.kind, d.owner = "method", baseName(decl.Recv.List[0].Type).Name
			}
			f.decls = append(f.decls, d)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				f.declareSpec(decl, spec)
			}
		}
	}
	return f.decls
}

func (f *file) declareSpec(group *ast.GenDecl, spec ast.Spec) {
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		kind := "variable"
		if group.Tok == token.CONST {
			kind = "constant"
		}
		for _, name := range spec.Names {
			f.decls = append(f.decls, &declaration{file: f, name: name, node: spec, kind: kind, doc: cmp.Or(spec.Doc, spec.Comment, group.Doc)})
		}
	case *ast.TypeSpec:
		d := &declaration{file: f, name: spec.Name, node: spec, kind: "type", doc: cmp.Or(spec.Doc, group.Doc, spec.Comment)}
		f.decls = append(f.decls, d)
		switch body := spec.Type.(type) {
		case *ast.StructType:
			d.kind = "struct"
			f.declareMembers(spec.Name.Name, "field", body.Fields)
		case *ast.InterfaceType:
			d.kind = "interface"
			f.declareMembers(spec.Name.Name, "method", body.Methods)
		}
	}
}

func (f *file) declareMembers(owner, kind string, members *ast.FieldList) {
	for _, field := range members.List {
		names := field.Names
		if len(names) == 0 && kind == "field" {
			names = []*ast.Ident{baseName(field.Type)}
		}
		for _, name := range names {
			f.decls = append(f.decls, &declaration{file: f, name: name, node: field, kind: kind, owner: owner, doc: cmp.Or(field.Doc, field.Comment)})
		}
	}
}

// baseName returns the T in *pkg.T[A], or a blank name for a type that has none.
func baseName(typ ast.Expr) *ast.Ident {
	if name := TypeName(typ); name != nil {
		return name
	}
	return &ast.Ident{NamePos: typ.Pos(), Name: "_"}
}

// declarationAt returns the source's declaration whose name is at pos, or nil.
func (c *Checker) declarationAt(pos token.Pos) *declaration { return c.fileAt(pos).declarationAt(pos) }

func (f *file) declarationAt(pos token.Pos) *declaration {
	if f != nil {
		for _, d := range f.declarations() {
			if d.name.Pos() == pos {
				return d
			}
		}
	}
	return nil
}

// declaredAt returns the declaration at a site of the source, or nil.
func (c *Checker) declaredAt(site model.Site) *declaration {
	if site.Source == c.source {
		for _, d := range c.file(site.File).declarations() {
			if d.site() == site {
				return d
			}
		}
	}
	return nil
}

func (d *declaration) site() model.Site { return d.file.site(d.name.Pos()) }

// embedded returns the types that a struct or an interface embeds.
func (d *declaration) embedded() []ast.Expr {
	members := &ast.FieldList{}
	if spec, ok := d.node.(*ast.TypeSpec); ok {
		switch body := spec.Type.(type) {
		case *ast.StructType:
			members = body.Fields
		case *ast.InterfaceType:
			members = body.Methods
		}
	}
	var parents []ast.Expr
	for _, field := range members.List {
		if len(field.Names) == 0 {
			parents = append(parents, field.Type)
		}
	}
	return parents
}

// funcType returns the signature that the declaration spells out, or nil.
func (d *declaration) funcType() *ast.FuncType {
	var expr ast.Expr
	switch node := d.node.(type) {
	case *ast.FuncDecl:
		expr = node.Type
	case *ast.Field:
		expr = node.Type
	case *ast.TypeSpec:
		expr = node.Type
	case *ast.ValueSpec:
		expr = node.Type
	}
	function, _ := expr.(*ast.FuncType)
	return function
}

func (d *declaration) describe() model.Result {
	r := model.Result{
		Name: d.name.Name, Kind: d.kind, Container: d.owner, Location: d.file.location(d.name.Pos(), d.node.End()),
		Signature: d.header(), Doc: strings.TrimSpace(d.doc.Text()), Package: d.passedOn(),
	}
	_, r.Deprecated = model.Deprecation(r.Doc)
	if function := d.funcType(); function != nil {
		r.Parameters = d.file.parameters(function.Params)
		if function.Results != nil {
			r.ReturnType = d.file.code(function.Results)
		}
	}
	for _, parent := range d.embedded() {
		r.Extends = append(r.Extends, strings.TrimPrefix(d.file.code(parent), "*"))
	}
	return r
}

// header returns the declaration without its body.
func (d *declaration) header() string {
	const longestValue = 160
	switch node := d.node.(type) {
	case *ast.FuncDecl:
		return d.file.code(node.Type)
	case *ast.TypeSpec:
		if d.kind != "type" {
			return "type " + model.OneLine(d.file.text(node.Pos(), node.Type.Pos())) + " " + d.kind
		}
		return "type " + d.file.code(node)
	case *ast.ValueSpec:
		keyword := "var "
		if d.kind == "constant" {
			keyword = "const "
		}
		return keyword + text.Clip(d.file.code(node), longestValue)
	}
	return d.file.code(d.node)
}

// passedOn returns the import that an alias, or a value set to another
// package's, stands for.
func (d *declaration) passedOn() string {
	var value ast.Expr
	if spec, ok := d.node.(*ast.TypeSpec); ok && spec.Assign.IsValid() {
		value = spec.Type
	} else if spec, ok := d.node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
		value = spec.Values[0]
	}
	if selector, ok := value.(*ast.SelectorExpr); ok {
		if qualifier, ok := selector.X.(*ast.Ident); ok {
			return d.file.imports()[qualifier.Name]
		}
	}
	return ""
}

func (f *file) parameters(list *ast.FieldList) []model.Parameter {
	var parameters []model.Parameter
	for _, field := range list.List {
		typ, rest := strings.CutPrefix(f.code(field.Type), "...")
		if len(field.Names) == 0 {
			parameters = append(parameters, model.Parameter{Type: typ, Rest: rest})
		}
		for _, name := range field.Names {
			parameters = append(parameters, model.Parameter{Name: name.Name, Type: typ, Rest: rest})
		}
	}
	return parameters
}
