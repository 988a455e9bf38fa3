package jsnode

import (
	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Import is one name that a statement or a require binds.
type Import struct {
	// Name is the name in the module, or [model.All] for the module itself, and Key
	// is where it is written, if it is.
	Name string
	// Local is the identifier that is bound, Decl the node that declares it, and
	// Source the string that names the module.
	Key, Local, Decl, Source cst.Node
}

// Export is one name that a module offers.
type Export struct {
	// Name is [model.All] for all that another module offers. Key is where it is written, if it is.
	Name string
	// Decl is the node that declares it. Value is what it stands for: an expression,
	// a method, or a name in this module or in Source. With a Source and no Value,
	// it is that module itself.
	Key, Decl, Value, Source cst.Node
	// Whole says that the module is this value, as after "export =".
	Whole bool
}

// Imports reads an import statement.
func Imports(statement cst.Node) (all []Import) {
	if clause := statement.Child("import_require_clause"); clause.Exists() {
		return []Import{{Name: model.All, Local: clause.First(), Decl: clause, Source: clause.Field("source")}}
	}
	clause := statement.Child("import_clause")
	for part := range clause.Children() {
		switch part.Kind() {
		case "identifier":
			all = append(all, ImportAt(clause))
		case "namespace_import":
			all = append(all, ImportAt(part))
		case "named_imports":
			for specifier := range part.Children() {
				all = append(all, ImportAt(specifier))
			}
		}
	}
	return all
}

// ImportAt returns the import whose Decl is decl, by a statement or a require. Its
// Source is no node if there is none.
func ImportAt(decl cst.Node) Import {
	parent := decl.Parent()
	switch decl.Kind() {
	case "import_clause":
		return Import{Name: model.Default, Local: decl.First(), Decl: decl, Source: parent.Field("source")}
	case "namespace_import":
		return Import{Name: model.All, Local: decl.First(), Decl: decl, Source: parent.Parent().Field("source")}
	case "import_specifier":
		key := decl.Field("name")
		return Import{Name: Name(key), Key: key, Local: decl.Field("alias").Or(key), Decl: decl, Source: parent.Parent().Parent().Field("source")}
	case "import_require_clause":
		return Imports(parent)[0]
	case "identifier", "shorthand_property_identifier_pattern":
		return requiredAt(decl)
	}
	return Import{}
}

// Exports reads an export statement that holds no declaration.
func Exports(statement cst.Node) (all []Export) {
	source := statement.Field("source")
	for specifier := range statement.Child("export_clause").Children() {
		key := specifier.Field("alias").Or(specifier.Field("name"))
		all = append(all, Export{Name: Name(key), Key: key, Decl: specifier, Value: specifier.Field("name"), Source: source})
	}
	switch namespace := statement.Child("namespace_export"); {
	case namespace.Exists():
		key := namespace.Last().Or(namespace.Child(model.Default))
		return []Export{{Name: Name(key), Key: key, Decl: namespace, Source: source}}
	case statement.Has("*"):
		return []Export{{Name: model.All, Decl: statement, Source: source}}
	case statement.Has("=") || statement.Has(model.Default):
		return []Export{{Name: model.Default, Decl: statement, Value: statement.Last(), Whole: statement.Has("=")}}
	}
	return all
}
