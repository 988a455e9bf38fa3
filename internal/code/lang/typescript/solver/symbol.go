package solver

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/cst"
)

// symbol is a name with all of its declarations. A variable or a parameter is
// declared by its identifier, a module by its file's root.
type symbol struct {
	name  string
	decls []cst.Node
	// foreign is the module that declares it, if that could not be read; failure says why not.
	foreign string
	failure error
	// owner is the value that it is a member of, if a module is that value as a whole.
	owner *symbol
	// statics and prototype hold the assignments X.a = … and X.prototype.a = ….
	statics, prototype []cst.Node
	exports            *exports
}

// home returns the first declaration, or no node.
func (y *symbol) home() cst.Node {
	if y == nil || len(y.decls) == 0 {
		return cst.Node{}
	}
	return y.decls[0]
}

// decl returns the first declaration that passes, or no node.
func (y *symbol) decl(pass func(cst.Node) bool) cst.Node {
	if y != nil {
		if i := slices.IndexFunc(y.decls, pass); i >= 0 {
			return y.decls[i]
		}
	}
	return cst.Node{}
}

// same reports whether two symbols share a declaration, as merged ones do.
func (y *symbol) same(other *symbol) bool {
	return y != nil && other != nil && (y == other || y.foreign == "" && overlap(y.decls, other.decls))
}

func overlap(a, b []cst.Node) bool {
	return slices.ContainsFunc(a, func(n cst.Node) bool { return slices.Contains(b, n) })
}

// meaning is the set of roles in which a name can be used.
type meaning uint8

const (
	asValue meaning = 1 << iota
	asType
	asNamespace
	asAnything = asValue | asType | asNamespace
)

func meaningOf(decl cst.Node) meaning {
	switch {
	case isClass(decl):
		return asValue | asType
	case isNamespace(decl):
		return asValue | asNamespace
	case is(decl, "interface_declaration", "type_alias_declaration", "type_parameter", "mapped_type_clause", "infer_type"):
		return asType
	case is(decl, "enum_declaration", "program") || isImport(decl) || is(decl, "export_statement") && decl.Has("namespace"):
		return asAnything
	}
	return asValue
}

func isImport(decl cst.Node) bool {
	return is(decl, "import_specifier", "namespace_import", "import_clause", "import_require_clause", "import_alias")
}

func (y *symbol) means(m meaning) bool {
	return y.decl(func(decl cst.Node) bool { return meaningOf(decl)&m != 0 }).Exists()
}
