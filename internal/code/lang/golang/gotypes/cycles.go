package gotypes

import "go/ast"

// breakGenericCycles gives a name to each embedded field by which a generic type
// embeds itself. With growing type arguments, as in
//
//	type G[A any] struct{ *G[[]A] }
//
// go/types would search for promoted members for ever, and cannot be stopped.
func breakGenericCycles(files []*file) {
	generic := map[string]*ast.TypeSpec{}
	for _, f := range files {
		for _, d := range f.declarations() {
			if spec, ok := d.node.(*ast.TypeSpec); ok && spec.TypeParams != nil {
				generic[spec.Name.Name] = spec
			}
		}
	}
	var closing []*ast.Field
	for name, spec := range generic {
		for _, field := range embeddedFields(spec) {
			if isUnqualified(field.Type) && reaches(generic, baseName(field.Type).Name, name) {
				closing = append(closing, field)
			}
		}
	}
	for _, field := range closing {
		name := *baseName(field.Type)
		field.Names = []*ast.Ident{&name}
	}
}

func embeddedFields(spec *ast.TypeSpec) []*ast.Field {
	var fields []*ast.Field
	if body, ok := spec.Type.(*ast.StructType); ok {
		for _, field := range body.Fields.List {
			if len(field.Names) == 0 {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

// isUnqualified tells *T[A] from pkg.T[A], which is another package's T.
func isUnqualified(embedded ast.Expr) bool {
	name := baseName(embedded)
	for n := range ast.Preorder(embedded) {
		if selector, ok := n.(*ast.SelectorExpr); ok && selector.Sel == name {
			return false
		}
	}
	return true
}

// reaches reports whether the type from is, embeds or is defined as the type to.
func reaches(generic map[string]*ast.TypeSpec, from, to string) bool {
	seen := map[string]bool{}
	for pending := []string{from}; len(pending) > 0; pending = pending[1:] {
		spec := generic[pending[0]]
		if spec == nil || seen[pending[0]] {
			continue
		}
		seen[pending[0]] = true
		pending = append(pending, baseName(spec.Type).Name)
		for _, field := range embeddedFields(spec) {
			pending = append(pending, baseName(field.Type).Name)
		}
	}
	return seen[to]
}
