package resolve

import (
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// java is Java.
type java struct{ namespaced }

func (java) module(q *query, _ Decl, from string) value { return q.inPath([]string{""}, from) }

func (java) global(q *query, at Decl, name string, w want) value {
	if decls := q.inTable(scopeName(model.Java, at.File.Package), "", name); len(decls) > 0 && w != aCallable {
		return valueOf(decls...)
	}
	if v := q.starred(at.File.whole(), name, w); v.known() {
		return v
	}
	return q.inSpaces([]string{""}, name, w)
}
