package rust

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// maxMacroDepth bounds how often the same text is parsed again, inside nested macros.
const maxMacroDepth = 4

// macro visits an invocation. Braces that hold valid items or statements, as in
// a crate's own "cfg_feature! { ... }", are read as such; anything else as tokens.
func (w *walker) macro(n cst.Node) {
	w.path(n.Field("macro"), extract.Called(model.RefCall, 0))
	tokens := n.Child("token_tree")
	if strings.Contains(n.Field("macro").Text(), "quote") {
		return // code for another crate, whose names mean nothing here
	}
	if tokens.Head().Kind() == "{" && w.macroDepth < maxMacroDepth {
		if inner := w.reparse(tokens); inner.Exists() && !inner.HasError() {
			w.macroDepth++
			w.items(inner)
			w.macroDepth--
			return
		}
	}
	w.tokens(tokens)
}

// tokens notes the chains such as a.b().c and A::b in a macro's arguments.
func (w *walker) tokens(tree cst.Node) {
	value := model.Unknown
	for n := tree.Head(); n.Exists(); n = n.Next() {
		switch before, after := n.Prev().Text(), n.Next(); n.Kind() {
		case "identifier", "self", "crate", "super":
			how := extract.AsValue()
			if after.Head().Kind() == "(" {
				how = extract.Called(model.RefCall, 0)
			}
			switch {
			case before == "." || before == "::":
				value = w.UseMemberNode(value, n, how)
			case before == "#" || before == "'" || after.Text() == ":" || after.Text() == "=":
				value = model.Unknown
			default:
				value = w.expr(n, how)
			}
		case "token_tree":
			if before != "#" { // an attribute
				w.tokens(n)
			}
			if value = value.Call(); n.Head().Kind() != "(" {
				value = model.Unknown
			}
		default:
			if token := n.Text(); token != "." && token != "::" && token != "?" {
				value = model.Unknown
			}
		}
	}
}
