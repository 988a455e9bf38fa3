package resolve

import (
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// language holds the rules that differ between languages.
type language interface {
	// module returns what an import written in at names.
	module(q *query, at Decl, from string) value
	// global finds a name that nothing around at declares or imports.
	global(q *query, at Decl, name string, w want) value
	// inModule finds a name in a file, a package or a namespace.
	inModule(q *query, module value, name string, w want) value
	// offered lists the names that a file may export.
	offered(q *query, f *File) []string
	// exported returns what one of those names stands for.
	exported(q *query, f *File, name string) []Decl
}

// languages holds the rules of each language that has its own.
var languages = map[model.Language]language{
	model.TypeScript: script{},
	model.TSX:        script{},
	model.JavaScript: script{},
	model.Go:         golang{},
	model.Python:     python{},
	model.Rust:       rust{},
	model.Java:       java{},
	model.CSharp:     csharp{},
}

func languageOf(f *File) language {
	if rules, ok := languages[f.Language]; ok {
		return rules
	}
	return isolated{}
}

// isolated is any other language. Its names are resolved within their own file.
type isolated struct{}

func (isolated) module(_ *query, _ Decl, from string) value { return foreign(from, "") }

func (isolated) global(*query, Decl, string, want) value { return value{} }

func (isolated) inModule(q *query, module value, name string, w want) value {
	return q.bound(module.decls[0], name, w)
}

func (isolated) offered(_ *query, f *File) []string { return f.exportedNames() }

func (isolated) exported(_ *query, f *File, name string) []Decl { return f.declaredAtTop(name) }
