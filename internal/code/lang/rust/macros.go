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
	name, tokens := n.Field("macro").Text(), n.Child("token_tree")
	if len(tokens.Text()) == len("()") {
		w.expands(name + "!()")
	} else if name != "compile_error" {
		w.expands(name + "!")
	}
	w.guarded(func() {
		switch {
		case strings.Contains(name, "quote"): // code for another crate, whose names mean nothing here
		case strings.HasSuffix(name, "cfg_if"):
			for branch := range tokens.Children() {
				w.asItems(branch, w.items)
			}
		case !w.asItems(tokens, w.items):
			w.tokens(tokens)
		}
	})
}

// asItems visits what is in a macro's braces, and reports whether that is valid code.
func (w *walker) asItems(tokens cst.Node, visit func(cst.Node)) bool {
	if tokens.Head().Kind() != "{" || w.macroDepth >= maxMacroDepth {
		return false
	}
	inner := w.reparse(tokens)
	if !inner.Exists() || inner.HasError() {
		return false
	}
	w.macroDepth++
	visit(inner)
	w.macroDepth--
	return true
}

// macroDefinition declares a macro. One without parameters is given the re-exports in
// its body, which are then those of any module that invokes it.
func (w *walker) macroDefinition(n cst.Node) {
	id := w.declare(model.Declaration{Kind: model.Macro, Signature: "macro_rules! " + n.Field("name").Text()}, n.Field("name"), n)
	rule := n.Child("macro_rule")
	if rule.Field("left").Text() != "()" || !strings.Contains(rule.Text(), "pub use ") {
		return
	}
	defer w.Leave(w.Enter(id))
	w.asItems(rule.Field("right"), func(body cst.Node) {
		for item := range body.Children() {
			if item.Kind() == "use_declaration" {
				w.item(item)
			}
		}
	})
}

// tokens notes the chains such as a.b().c and A::b in a macro's arguments.
func (w *walker) tokens(tree cst.Node) {
	value := model.Unknown
	for n := tree.Head(); n.Exists(); n = n.Next() {
		switch before, after := n.Prev().Text(), n.Next(); n.Kind() {
		case "identifier", "self", "crate", "super":
			how := extract.AsValue()
			if after.Head().Kind() == "(" || after.Text() == "!" {
				how = extract.Called(model.RefCall, 0)
			}
			switch {
			case before == "." || before == "::":
				value = w.UseMemberNode(value, n, how)
			case before == "#" || before == "'" || after.Text() == ":" || after.Text() == "=":
				value = model.Unknown
			default:
				if value = w.expr(n, how); after.Text() == "." {
					value = w.asVariable(n, value)
				}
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
